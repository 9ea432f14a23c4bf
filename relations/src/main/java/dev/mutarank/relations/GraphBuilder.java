package dev.mutarank.relations;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Makes a function's {@link CodeGraph}. Library functions often just pass their array on, so a call
 * that takes one is replaced by its body.
 */
final class GraphBuilder {
  private static final int DEEPEST = 4;
  private static final int MOST_INLINED_NODES = 120;
  private static final Pattern PASSES_ARRAY = Pattern.compile("\\([^)]*\\[[DFIJ].*\\)[DFIJ]");

  private final Jar jar;
  private final List<String> labels = new ArrayList<>(List.of("start", "exit"));
  private final Set<List<Integer>> flow = new LinkedHashSet<>();
  private final Set<List<Integer>> data = new LinkedHashSet<>();

  /** Where an instruction or a body begins, and where it ends with its value. */
  private record Span(List<Integer> entries, List<Integer> exits) {}

  private GraphBuilder(Jar jar) {
    this.jar = jar;
  }

  static CodeGraph of(NumericFunction function, Jar jar) {
    GraphBuilder builder = new GraphBuilder(jar);
    Span body = builder.add(function.code(), 0);
    join(List.of(0), body.entries(), builder.flow);
    join(body.exits(), List.of(1), builder.flow);
    return new CodeGraph(builder.labels, List.copyOf(builder.flow), List.copyOf(builder.data));
  }

  private Span add(Jar.Code code, int depth) {
    InsnList instructions = code.method().instructions;
    Map<Integer, Span> spans = new TreeMap<>();
    List<Integer> returns = new ArrayList<>();
    for (int i = 0; i < instructions.size(); i++) {
      AbstractInsnNode instruction = instructions.get(i);
      String label = Operations.label(instruction).orElse(null);
      if (label != null) {
        Span span = inlined(instruction, depth).orElseGet(() -> node(label));
        spans.put(i, span);
        returns.addAll(label.equals(Operations.RETURN) ? span.exits() : List.of());
      }
    }
    Flows flows = new Flows(code);
    spans.forEach(
        (place, span) -> {
          for (int later : flows.after(place, spans::containsKey)) {
            join(span.exits(), requireNonNull(spans.get(later)).entries(), flow);
          }
          for (int source : flows.sources(place, spans::containsKey)) {
            join(requireNonNull(spans.get(source)).exits(), span.entries(), data);
          }
        });
    return new Span(
        flows.first(spans::containsKey).stream()
            .flatMap(first -> requireNonNull(spans.get(first)).entries().stream())
            .toList(),
        returns);
  }

  /** Adds the body of a call that passes an array on, while the graph is small enough. */
  private Optional<Span> inlined(AbstractInsnNode instruction, int depth) {
    return instruction instanceof MethodInsnNode call
            && PASSES_ARRAY.matcher(call.desc).matches()
            && depth < DEEPEST
            && labels.size() < MOST_INLINED_NODES
        ? jar.body(call.owner, call.name, call.desc).map(body -> add(body, depth + 1))
        : Optional.empty();
  }

  private Span node(String label) {
    labels.add(label);
    return new Span(List.of(labels.size() - 1), List.of(labels.size() - 1));
  }

  private static void join(List<Integer> from, List<Integer> to, Set<List<Integer>> edges) {
    from.forEach(a -> to.forEach(b -> edges.add(List.of(a, b))));
  }
}
