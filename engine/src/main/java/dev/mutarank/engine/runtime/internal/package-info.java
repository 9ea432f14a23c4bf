/** Feeds ONNX models. Unstable: it may change in any release. */
package dev.mutarank.engine.runtime.internal;
