package dev.mutarank.engine.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.deep.Medium;
import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.engine.kind.View;
import dev.mutarank.engine.net.Descent;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.net.Scaling;
import dev.mutarank.engine.net.Stack;
import dev.mutarank.engine.runtime.Batch;
import dev.mutarank.engine.runtime.Classifier;
import dev.mutarank.engine.source.Content;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Texts, short or long. A model is optional: mutants learn from a sentence encoder's embeddings and
 * from the words.
 */
public final class TextMedium implements Medium<String> {
  public static final String NAME = "text";

  private static final String MODEL = "text/model.bin";
  private static final String TOKENIZER = "text/tokenizer.json";
  private static final int MODEL_PIECES = 512;
  private static final Pattern VISIBLE = Pattern.compile("[^\\p{Z}\\p{C}]");

  private final Encoder encoder;
  private final Optional<ModelFile> file;
  private final Optional<ModelFile> tokenizerFile;
  private final Optional<Function<String, float[]>> model;

  /** A model reads the text itself, or the word pieces of {@code tokenizerFile}. */
  public TextMedium(Optional<ModelFile> file, Optional<ModelFile> tokenizerFile, Compute compute) {
    this.file = file;
    this.tokenizerFile = tokenizerFile;
    model = file.map(one -> open(one, tokenizerFile, compute));
    encoder = new Encoder(compute);
  }

  public static TextMedium read(ArchiveReader archive, Compute compute) {
    return new TextMedium(
        ModelFile.read(archive, MODEL), ModelFile.read(archive, TOKENIZER), compute);
  }

  public Encoder encoder() {
    return encoder;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String decode(JsonNode content) {
    if (content.isContainerNode()) {
      throw new BadInputException("the text is a list or an object; send it as one string");
    }
    String text = content.asText();
    if (text.length() > Content.LONGEST_TEXT
        || text.getBytes(UTF_8).length > Content.LONGEST_TEXT) {
      throw Content.textTooLong();
    }
    if (!VISIBLE.matcher(text).find()) {
      throw new BadInputException("the text is empty, so there is nothing to classify; fill it in");
    }
    return text.replace("\r\n", "\n").strip();
  }

  /** Duplicates differ at most in case and white space. */
  @Override
  public long signature(String text) {
    return new Signature().add(text.toLowerCase(Locale.ROOT).replaceAll("\\s+", " ")).value();
  }

  @Override
  public int batchSize() {
    return 64;
  }

  @Override
  public boolean hasModel() {
    return model.isPresent();
  }

  @Override
  public boolean embedsWithModel() {
    return false;
  }

  @Override
  public List<Reading> read(List<String> texts) {
    return Parallel.map(
        texts,
        text ->
            new Reading(
                model.map(one -> one.apply(text)).orElse(new float[0]),
                encoder.embedWhole(text),
                new float[] {(float) Math.log(text.length())}));
  }

  @Override
  public List<String> measures() {
    return List.of("text.length");
  }

  @Override
  public List<float[]> outputs(List<String> texts) {
    return Parallel.map(texts, model.orElseThrow());
  }

  /** A model that reads only the start of a text may say otherwise of its second half. */
  @Override
  public List<Change<String>> changes() {
    return List.of(
        new Change<>("excerpt", text -> text.substring(0, Math.max(1, middle(text)))),
        new Change<>("excerpt", text -> text.substring(middle(text))));
  }

  @Override
  public float[] sketch(String text) {
    return Words.of(text).dense();
  }

  @Override
  public Function<SplittableRandom, float[]> lesson(String text) {
    Words words = Words.of(text);
    return unused -> words.dense();
  }

  @Override
  public Student student(
      List<Stack.Example> examples, int members, int classes, SplittableRandom random) {
    return new Student(
        "words",
        new Stack(
            new int[] {Words.WIDTH},
            Scaling.NONE,
            Layers.dense(members, random, Words.WIDTH, classes)),
        Descent.of(examples.size(), 15, 64, 150, 2_000, 0.1f, 0.01f / examples.size()));
  }

  @Override
  public Function<List<String>, List<float[]>> load(Stack students, Compute compute) {
    return texts -> texts.stream().map(text -> Words.of(text).logProbabilities(students)).toList();
  }

  @Override
  public float[] traits(String text, Reading reading) {
    return reading.embedding();
  }

  @Override
  public View view(String text, Map<Integer, String> classes) {
    return new View(text, List.of());
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    ModelFile.save(file, archive, MODEL);
    ModelFile.save(tokenizerFile, archive, TOKENIZER);
  }

  private static int middle(String text) {
    int space = text.indexOf(' ', text.length() / 2);
    return space > 0 ? space : text.length() / 2;
  }

  private static Function<String, float[]> open(
      ModelFile file, Optional<ModelFile> tokenizerFile, Compute compute) {
    Classifier model = Classifier.open(file.bytes(), file.name(), compute);
    if (model.readsText()) {
      return text -> model.run(new Batch.Text(text)).get(0).outputs();
    }
    int[] shape = model.inputShape();
    Tokenizer tokenizer =
        new Tokenizer(
            tokenizerFile.orElseThrow(
                () ->
                    new BadInputException(
                        file.name()
                            + " reads numbers, not text; give its tokenizer.json with --tokenizer, or its --predictions in place of --model")),
            shape.length == 1 && shape[0] > 0 ? shape[0] : MODEL_PIECES,
            compute);
    return text -> model.run(new Batch.Tokens(tokenizer.split(text))).get(0).outputs();
  }
}
