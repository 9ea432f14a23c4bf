package dev.mutarank.engine.image;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.deep.Medium;
import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.files.NumberArray;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.engine.kind.View;
import dev.mutarank.engine.net.Descent;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.net.Stack;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.picture.Figures;
import dev.mutarank.engine.picture.Geometry;
import dev.mutarank.engine.picture.Picture;
import dev.mutarank.engine.picture.PictureCodec;
import dev.mutarank.engine.runtime.Batch;
import dev.mutarank.engine.runtime.Classifier;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;

/** Images: PNG or JPEG files, or arrays. */
public final class ImageMedium implements Medium<Picture> {
  public static final String NAME = "image";

  private static final String FORMAT = "image/format.json";
  private static final String MODEL = "image/model.bin";
  private static final int BATCH_VALUES = 8 << 20;
  private static final int CALL_VALUES = 64 << 10;
  private static final int UNSIZED_SIDE = 224;
  private static final int THUMBNAIL = 8;

  private final ImageFormat format;
  private final Optional<ModelFile> file;
  private final Optional<Classifier> model;
  private final Sketches sketches;
  private final boolean embeds;
  private final boolean wantsVae;
  private final Compute compute;

  private ImageMedium(
      ImageFormat format,
      Optional<ModelFile> file,
      Optional<Classifier> model,
      boolean wantsVae,
      Compute compute) {
    this.format = format;
    this.file = file;
    this.model = model;
    this.wantsVae = wantsVae;
    this.compute = compute;
    sketches = Sketches.of(format);
    Picture black =
        new Picture(format.channels(), format.height(), format.width(), new float[values()]);
    embeds = read(List.of(black)).get(0).embedding().length > 0;
  }

  /**
   * For {@code prepare}. {@code first} is one of the images; with {@code vae}, that detector
   * replaces the usual one.
   */
  public static ImageMedium of(
      Optional<ModelFile> file,
      ImageFormat.Wishes wishes,
      JsonNode first,
      boolean vae,
      Compute compute,
      Progress progress) {
    Optional<Classifier> model = open(file, compute);
    Picture sample = picture(first, new int[0]);
    ImageFormat format =
        ImageFormat.of(
            model.map(Classifier::inputShape).orElse(new int[0]),
            wishes,
            model.isPresent() ? sample : Geometry.within(sample, UNSIZED_SIDE));
    model.ifPresent(any -> progress.note(format.describe()));
    ImageMedium medium = new ImageMedium(format, file, model, vae, compute);
    if (model.isPresent() && !medium.embeds) {
      progress.note(
          "The model's last hidden layer cannot be seen, so there are no mutant heads or surprise scores; docs/reference/images.md says how to show it");
    }
    return medium;
  }

  public static ImageMedium read(ArchiveReader archive, Compute compute) {
    Optional<ModelFile> file = ModelFile.read(archive, MODEL);
    return new ImageMedium(
        archive.readJson(FORMAT, ImageFormat.class), file, open(file, compute), false, compute);
  }

  /** Whether the bundle is one that {@link #read} can read. */
  public static boolean isIn(ArchiveReader archive) {
    return archive.has(FORMAT);
  }

  /** Refuses content that is no image at all. */
  public static void check(JsonNode content) {
    picture(content, new int[0]);
  }

  public ImageFormat format() {
    return format;
  }

  /** The user's model, unless there are only its logged predictions. */
  public Optional<ModelFile> modelFile() {
    return file;
  }

  public Sketches sketches() {
    return sketches;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Picture decode(JsonNode content) {
    return format.fit(
        picture(content, new int[] {format.channels(), format.height(), format.width()}));
  }

  /** Duplicates have the same pixels, to 8 bits, at the model's size. */
  @Override
  public long signature(Picture picture) {
    long hash = 0;
    for (float value : picture.pixels()) {
      hash = hash * 0x9E3779B97F4A7C15L + Math.round(255 * value) + 1;
    }
    return new Signature().add(hash).value();
  }

  @Override
  public int batchSize() {
    return Math.max(1, Math.min(512, BATCH_VALUES / values()));
  }

  @Override
  public boolean hasModel() {
    return model.isPresent();
  }

  @Override
  public boolean embedsWithModel() {
    return embeds;
  }

  @Override
  public List<Reading> read(List<Picture> pictures) {
    float[] none = new float[0];
    return model
        .map(
            one ->
                Parallel.map(
                        Batches.of(pictures, Math.max(1, CALL_VALUES / values())),
                        batch -> one.run(new Batch.Numbers(format.batch(batch))))
                    .stream()
                    .flatMap(List::stream)
                    .map(answer -> new Reading(answer.outputs(), answer.hidden(), none))
                    .toList())
        .orElseGet(() -> Collections.nCopies(pictures.size(), new Reading(none, none, none)));
  }

  @Override
  public List<float[]> outputs(List<Picture> pictures) {
    return read(pictures).stream().map(Reading::outputs).toList();
  }

  @Override
  public List<Change<Picture>> changes() {
    return List.of(
        change(Transform.BLUR, 0.25, 0), change(Transform.BLUR, 0.5, 0),
        change(Transform.BRIGHTNESS, -1, 0), change(Transform.BRIGHTNESS, 1, 0),
        change(Transform.SHIFT, -0.2, 0.2), change(Transform.SHIFT, 0.2, -0.2),
        change(Transform.ROTATION, -0.2, 0), change(Transform.ROTATION, 0.2, 0));
  }

  @Override
  public float[] sketch(Picture picture) {
    return sketches.sketch(picture);
  }

  @Override
  public Function<SplittableRandom, float[]> lesson(Picture picture) {
    return sketches.lesson(picture);
  }

  @Override
  public Student student(
      List<Stack.Example> examples, int members, int classes, SplittableRandom random) {
    return new Student(
        "pixels",
        new Stack(
            sketches.shape(),
            Stack.scalingOf(examples, format.channels()),
            Layers.convolutional(
                members, random, sketches.shape(), 4, new int[] {16, 32}, 96, classes)),
        Descent.of(examples.size(), 30, 64, 60, 5_000, 0.004f, 1f / examples.size()));
  }

  /** A hidden layer drops what its classes do not need, so a thumbnail goes with it. */
  @Override
  public float[] traits(Picture picture, Reading reading) {
    return Vectors.joined(
        List.of(
            Vectors.folded(reading.embedding(), 192),
            Geometry.resize(picture, THUMBNAIL, THUMBNAIL).pixels()));
  }

  @Override
  public void trainDetector(
      List<Stack.Example> examples, Map<String, Tensor> learned, long seed, Progress progress) {
    if (wantsVae) {
      Vae.train(examples, learned, Seeds.stream(seed, "vae"), compute, progress);
    }
  }

  @Override
  public Optional<Function<List<Picture>, List<float[]>>> detector(Map<String, Tensor> learned) {
    return Vae.load(learned, compute)
        .map(vae -> pictures -> vae.strangeness(pictures.stream().map(this::sketch).toList()));
  }

  @Override
  public View view(Picture picture, Map<Integer, String> classes) {
    List<View.Figure> figures = new ArrayList<>(List.of(Figures.of("The image", picture)));
    model
        .map(one -> new ActivationMaps(one, format, picture))
        .ifPresent(
            maps ->
                classes.forEach(
                    (c, name) ->
                        maps.of(c)
                            .forEach(
                                (method, heat) ->
                                    figures.add(
                                        Figures.of(
                                            method + " for " + name,
                                            Figures.overlay(picture, heat))))));
    return new View("", figures);
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    archive.addJson(FORMAT, format);
    ModelFile.save(file, archive, MODEL);
  }

  private int values() {
    return format.channels() * format.height() * format.width();
  }

  private static Change<Picture> change(Transform transform, double strength, double second) {
    return new Change<>(transform.family(), picture -> transform.apply(picture, strength, second));
  }

  private static Optional<Classifier> open(Optional<ModelFile> file, Compute compute) {
    return file.map(one -> Classifier.open(one.bytes(), one.name(), compute));
  }

  private static Picture picture(JsonNode content, int[] flat) {
    if (!content.isTextual() || content.asText().startsWith("[")) {
      return Picture.of(NumberArray.of(content), flat);
    }
    byte[] bytes = NumberArray.base64(content.asText());
    return NumberArray.isOne(bytes)
        ? Picture.of(NumberArray.of(bytes), flat)
        : PictureCodec.decode(bytes);
  }
}
