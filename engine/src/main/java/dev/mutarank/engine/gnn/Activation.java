package dev.mutarank.engine.gnn;

import ai.djl.ndarray.NDArray;

/** The function between layers, with PyTorch's default constants. */
public enum Activation {
  RELU,
  ELU,
  LEAKY_RELU,
  GELU,
  TANH,
  SIGMOID,
  NONE,
  SILU,
  SELU,
  MISH,
  SOFTPLUS;

  NDArray apply(NDArray input) {
    return switch (this) {
      case RELU -> ai.djl.nn.Activation.relu(input);
      case ELU -> ai.djl.nn.Activation.elu(input, 1f);
      case LEAKY_RELU -> ai.djl.nn.Activation.leakyRelu(input, 0.01f);
      case GELU -> ai.djl.nn.Activation.gelu(input);
      case TANH -> input.tanh();
      case SIGMOID -> ai.djl.nn.Activation.sigmoid(input);
      case SILU -> ai.djl.nn.Activation.sigmoid(input).mul(input);
      case SELU -> ai.djl.nn.Activation.selu(input); // DJL's own mish takes a logarithm to base 2.
      case MISH -> ai.djl.nn.Activation.softPlus(input).tanh().mul(input);
      case SOFTPLUS -> ai.djl.nn.Activation.softPlus(input);
      case NONE -> input;
    };
  }
}
