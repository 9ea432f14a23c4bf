/** Tensors, their files, and the device that owns their memory. */
package dev.mutarank.engine.tensor;
