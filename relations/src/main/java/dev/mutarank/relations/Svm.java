package dev.mutarank.relations;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import libsvm.svm;
import libsvm.svm_model;
import libsvm.svm_node;
import libsvm.svm_parameter;
import libsvm.svm_problem;

/** A binary support vector machine on a precomputed kernel. */
final class Svm {
  static {
    svm.svm_set_print_string_function(text -> {});
  }

  private Svm() {}

  /** Trains on some rows of the kernel, and gives any row's signed distance from the boundary. */
  static IntToDoubleFunction fit(
      double[][] kernel, List<Integer> rows, IntPredicate holds, double cost) {
    long positive = rows.stream().filter(holds::test).count();
    if (positive == 0 || positive == rows.size()) {
      return row -> positive == 0 ? -1 : 1;
    }
    svm_problem problem = new svm_problem();
    problem.l = rows.size();
    problem.y = rows.stream().mapToDouble(row -> holds.test(row) ? 1 : -1).toArray();
    problem.x = rows.stream().map(row -> nodes(kernel, row)).toArray(svm_node[][]::new);
    svm_parameter settings = new svm_parameter();
    settings.kernel_type = svm_parameter.PRECOMPUTED;
    settings.C = cost;
    settings.eps = 1e-3;
    settings.cache_size = 1;
    // Each side weighs the same, however rare it is.
    settings.nr_weight = 2;
    settings.weight_label = new int[] {1, -1};
    settings.weight =
        new double[] {
          rows.size() / (2.0 * positive), rows.size() / (2.0 * (rows.size() - positive))
        };
    svm_model model = svm.svm_train(problem, settings);
    return row -> {
      double[] distance = new double[1];
      svm.svm_predict_values(model, nodes(kernel, row), distance);
      return model.label[0] * distance[0];
    };
  }

  /** LIBSVM's form: the row's number from 1, then its kernel values. */
  private static svm_node[] nodes(double[][] kernel, int row) {
    svm_node[] nodes = new svm_node[kernel[row].length + 1];
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = new svm_node();
      nodes[i].index = i;
      nodes[i].value = i == 0 ? row + 1 : kernel[row][i - 1];
    }
    return nodes;
  }
}
