package dev.mutarank.relations;

import java.util.List;

/**
 * A function's operations, and the edges between them as pairs of their numbers. Node 0 is the
 * start and node 1 the exit.
 *
 * @param flow where the second can run straight after the first
 * @param data where the second reads what the first gave
 */
record CodeGraph(List<String> labels, List<List<Integer>> flow, List<List<Integer>> data) {
  /** 1 for equal operations, 0.5 for two of one group, and else 0. */
  static double likeness(String one, String other) {
    return one.equals(other) ? 1 : group(one).equals(group(other)) ? 0.5 : 0;
  }

  /**
   * The paper's two groups of arithmetic, and the variants of one operation, such as "if.less" and
   * "if.equal".
   */
  static String group(String label) {
    return switch (label) {
      case "add", "mul" -> "commutative";
      case "sub", "div" -> "ordered";
      default -> label.indexOf('.') < 0 ? label : label.substring(0, label.indexOf('.'));
    };
  }

  List<Integer> after(int node) {
    return flow.stream().filter(edge -> edge.get(0) == node).map(edge -> edge.get(1)).toList();
  }

  CodeGraph reversed() {
    return new CodeGraph(
        labels, flow.stream().map(edge -> List.of(edge.get(1), edge.get(0))).toList(), List.of());
  }
}
