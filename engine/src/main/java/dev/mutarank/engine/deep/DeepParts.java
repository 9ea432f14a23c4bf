package dev.mutarank.engine.deep;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.source.Content;
import dev.mutarank.engine.source.FileIds;
import dev.mutarank.engine.source.Source;
import dev.mutarank.engine.tensor.Safetensors;
import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a bundle of images, texts or sequences stores beside its {@link Medium}.
 *
 * @param learned the mutants' weights, and the landmarks
 */
public record DeepParts(Settings settings, Map<String, Tensor> learned) {
  private static final String SETTINGS = "deep/settings.json";
  private static final String LEARNED = "deep/learned.safetensors";
  static final String IDS = "deep/ids.json";

  /**
   * The part that is no tensor.
   *
   * @param logits whether the model gives logits, which need a softmax to become probabilities
   */
  public record Settings(String recipe, List<String> classes, boolean logits, Naming naming) {
    float[] logProbabilities(float[] outputs) {
      return Scores.logProbabilities(Scores.doubles(outputs), logits);
    }

    int topClass(Medium.Reading reading) {
      float[] logs = logProbabilities(reading.outputs());
      return Outcome.largest(logs, 0, logs.length);
    }
  }

  /**
   * Where an input is found in a user's files.
   *
   * @param fields the columns of a table, and the fields of a record, that may hold it; the
   *     medium's own name is last
   */
  public record Naming(List<String> fields, FileIds fileIds) {
    public Source open(Path path, TableFiles files) {
      return Source.open(path, fields, files).named(fileIds);
    }

    /** The first of the fields that the input has. Having none is a {@link BadInputException}. */
    public JsonNode content(Input input) {
      return content(new ParsedInput(input).fields());
    }

    JsonNode content(ObjectNode data) {
      return Stream.concat(fields.stream(), Stream.of(Content.ARRAY.field()))
          .filter(data::hasNonNull)
          .findFirst()
          .map(data::get)
          .orElseThrow(
              () ->
                  new BadInputException(
                      "the input has no \""
                          + fields.get(0)
                          + "\"; the bundle is for such inputs alone"));
    }
  }

  public static Settings readSettings(ArchiveReader archive) {
    return archive.readJson(SETTINGS, Settings.class);
  }

  public static DeepParts read(ArchiveReader archive) {
    return new DeepParts(
        readSettings(archive),
        archive.read(LEARNED, in -> Safetensors.read(in.readAllBytes(), LEARNED)));
  }

  /** The ids of the inputs that the mutants were trained on, where they are the user's own. */
  public static List<String> readIds(ArchiveReader archive) {
    return List.of(archive.readJson(IDS, String[].class));
  }

  void write(ArchiveWriter archive) throws IOException {
    archive.addJson(SETTINGS, settings);
    archive.add(LEARNED, out -> Safetensors.write(learned, out));
  }
}
