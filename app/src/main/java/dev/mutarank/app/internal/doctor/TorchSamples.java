package dev.mutarank.app.internal.doctor;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.convolutional.Conv2d;
import dev.mutarank.engine.tensor.Adam;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.SparseMatrix;
import dev.mutarank.engine.tensor.Tensor;
import java.util.List;
import java.util.SplittableRandom;

/** Small, seeded cases of each sort of work that mutarank gives to PyTorch. */
final class TorchSamples {
  static final List<Parity> ALL =
      List.of(
          new Parity("dense", 1e-4, TorchSamples::dense),
          new Parity("sparse", 1e-4, TorchSamples::sparse),
          // cuDNN may round a convolution's factors to 10 bits.
          new Parity("convolution", 5e-3, TorchSamples::convolution),
          new Parity("gradient", 1e-4, TorchSamples::gradient));

  private static final int NODES = 200;
  private static final int EDGES = 2000;
  private static final int WIDTH = 32;

  private TorchSamples() {}

  private static Tensor dense(Compute compute) {
    NDArray stack = random(compute, 1, 4, NODES, WIDTH);
    return Tensor.of(stack.batchMatMul(random(compute, 2, 4, WIDTH, 8)).logSoftmax(2));
  }

  private static Tensor sparse(Compute compute) {
    return Tensor.of(edges(compute).times(random(compute, 3, NODES, WIDTH)));
  }

  private static Tensor convolution(Compute compute) {
    NDArray images = random(compute, 4, 4, 3, 16, 16);
    NDArray filters = random(compute, 5, 8, 3, 3, 3);
    return Tensor.of(Conv2d.conv2d(images, filters, random(compute, 6, 8), new Shape(2, 2)).head());
  }

  /** Back through a graph network's layer. */
  private static Tensor gradient(Compute compute) {
    NDArray features = random(compute, 7, NODES, WIDTH);
    NDArray weights = random(compute, 8, WIDTH, 8);
    NDArray targets = random(compute, 9, NODES, 8);
    SparseMatrix edges = edges(compute);
    weights.setRequiresGradient(true);
    Adam.differentiate(
        () -> edges.times(features.matMul(weights).tanh()).logSoftmax(1).mul(targets).sum());
    return Tensor.of(weights.getGradient());
  }

  /** In no order, and some of them twice. */
  private static SparseMatrix edges(Compute compute) {
    SplittableRandom random = new SplittableRandom(0);
    SparseMatrix.Builder edges = new SparseMatrix.Builder(EDGES);
    for (int edge = 0; edge < EDGES; edge++) {
      edges.add(random.nextInt(NODES), random.nextInt(NODES), random.nextFloat());
    }
    return edges.build(compute, NODES, NODES);
  }

  private static NDArray random(Compute compute, long seed, int... shape) {
    return compute.upload(Tensor.gaussian(new SplittableRandom(seed), 0.5, shape));
  }
}
