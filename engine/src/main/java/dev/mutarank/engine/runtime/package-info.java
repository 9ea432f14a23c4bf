/** Runs users' ONNX and TorchScript models. */
package dev.mutarank.engine.runtime;
