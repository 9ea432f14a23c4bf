package dev.mutarank.engine.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import ai.djl.huggingface.tokenizers.HuggingFaceTokenizer;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.internal.MissingLibrary;
import dev.mutarank.engine.tensor.Compute;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Map;

/** Splits texts into the word pieces of a Hugging Face tokenizer.json. Thread-safe. */
final class Tokenizer {
  private final HuggingFaceTokenizer pieces;
  private final boolean marked;

  /**
   * With a {@code limit}, texts are cut to it and get the model's start and end marks; with 0,
   * neither.
   */
  Tokenizer(ModelFile file, int limit, Compute compute) {
    marked = limit > 0;
    try {
      pieces =
          compute.own(
              HuggingFaceTokenizer.newInstance(
                  new ByteArrayInputStream(file.bytes()),
                  marked
                      ? Map.of(
                          "padding",
                          "false",
                          "truncation",
                          "true",
                          "maxLength",
                          String.valueOf(limit),
                          "modelMaxLength",
                          String.valueOf(limit))
                      : Map.of("padding", "false", "truncation", "false")));
    } catch (NoClassDefFoundError e) {
      if (MissingLibrary.explains(e)) {
        throw MissingLibrary.error("Hugging Face's tokenizers");
      }
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new BadInputException(
          file.name()
              + " does not load as a tokenizer ("
              + e.getMessage()
              + "); give the tokenizer.json that save_pretrained writes",
          e);
    }
  }

  /** Half a surrogate pair would not reach the native library as text. */
  long[] split(String text) {
    return pieces
        .encode(new String(text.getBytes(UTF_8), UTF_8).replace('\0', ' '), marked, false)
        .getIds();
  }
}
