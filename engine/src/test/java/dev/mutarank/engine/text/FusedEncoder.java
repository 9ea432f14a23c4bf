package dev.mutarank.engine.text;

import ai.onnx.proto.OnnxMl.ModelProto;
import java.io.IOException;

/** The graph that the encoder really runs, for the tests of other packages. */
public final class FusedEncoder {
  public static final String OUTPUT = EncoderGraph.OUTPUT;

  private FusedEncoder() {}

  public static ModelProto of(ModelProto published) throws IOException {
    return ModelProto.parseFrom(EncoderGraph.of(published));
  }
}
