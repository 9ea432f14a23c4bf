package dev.mutarank.engine.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.ClassNames;
import dev.mutarank.engine.files.Numbers;
import dev.mutarank.engine.rank.Xgboost;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.XGBoost;
import ml.dmlc.xgboost4j.java.XGBoostError;

/**
 * A user's XGBoost classifier.
 *
 * @param categories per feature, its categories in the order of their codes, where the file has
 *     them
 * @param cellsAreCodes whether a feature without named categories takes their codes themselves
 * @param missing the numbers that stand for a missing cell, which the file does not say
 */
public record XgboostModel(
    Forest forest,
    List<Port> ports,
    List<List<String>> categories,
    @JsonSetter(nulls = Nulls.AS_EMPTY) boolean cellsAreCodes,
    @JsonSetter(nulls = Nulls.AS_EMPTY) List<Float> missing)
    implements TableModel {
  private static final Set<String> FROM_PROBABILITY = Set.of("binary:logistic", "reg:logistic");
  private static final Set<String> FROM_MARGIN =
      Set.of("binary:logitraw", "multi:softprob", "multi:softmax");

  public XgboostModel(Forest forest, List<Port> ports, List<List<String>> categories) {
    this(forest, ports, categories, false, List.of());
  }

  /** Reads JSON or UBJ. */
  static XgboostModel read(Path file, byte[] bytes, Progress progress) {
    JsonNode learner = learner(file, bytes);
    JsonNode booster = learner.path("gradient_booster");
    JsonNode model = (booster.has("gbtree") ? booster.path("gbtree") : booster).path("model");
    String objective = learner.at("/objective/name").asText();
    if (!FROM_PROBABILITY.contains(objective) && !FROM_MARGIN.contains(objective)) {
      throw new BadInputException(
          file
              + " has the objective "
              + objective
              + ", which gives no class probabilities; use binary:logistic or multi:softprob");
    }
    if (!model.has("trees")
        || learner.at("/learner_model_param/num_target").asInt() > 1
        || model.at("/trees/0/tree_param/size_leaf_vector").asInt() > 1) {
      throw new BadInputException(
          file
              + " is a linear, multi-label or multi-output booster, which cannot be run here; give its --predictions in place of --model");
    }
    int trees = model.path("trees").size();
    if (learner.path("attributes").has("best_iteration")) {
      int rounds = learner.at("/attributes/best_iteration").asInt() + 1;
      trees = model.path("iteration_indptr").path(rounds).asInt(trees);
      progress.note(
          "Using the "
              + rounds
              + " rounds up to the best iteration, as XGBClassifier.predict_proba does");
    }
    JsonNode weights =
        booster.has("weight_drop") ? booster.path("weight_drop") : model.path("weight_drop");
    int features = learner.at("/learner_model_param/num_feature").asInt();
    List<Port> ports =
        IntStream.range(0, features)
            .mapToObj(
                i ->
                    new Port(
                        learner.path("feature_names").path(i).asText(""),
                        learner.path("feature_types").path(i).asText().equals("c"),
                        1))
            .toList();
    return new XgboostModel(
        Forest.of(model, trees, weights, base(learner)),
        ports,
        IntStream.range(0, features).mapToObj(i -> categories(model.at("/cats/enc/" + i))).toList(),
        ports.stream().allMatch(port -> port.name().isEmpty()) || recordsCategories(bytes),
        List.of());
  }

  /**
   * From 3.1 on, XGBoost saves the categories of a data frame, so where it saved none it was given
   * codes. Loading adds that key to any model.
   */
  private static boolean recordsCategories(byte[] file) {
    String text = new String(file, StandardCharsets.ISO_8859_1);
    return text.contains("feature_segments");
  }

  @Override
  public boolean givesMargins() {
    return true;
  }

  @Override
  public TableModel takingAsMissing(double number) {
    return new XgboostModel(forest, ports, categories, cellsAreCodes, List.of((float) number));
  }

  @Override
  public List<String> classes() {
    return List.of();
  }

  @Override
  public boolean isDear() {
    return false;
  }

  @Override
  public Runner open(Columns columns, Compute compute) {
    List<Map<String, Integer>> codes =
        IntStream.range(0, ports.size()).mapToObj(i -> codes(i, columns.get(i))).toList();
    return new Runner() {
      @Override
      public List<double[]> run(List<TableRow> rows) {
        return forest.sums(
            new RowBatch(rows.stream().map(row -> encode(row, columns, codes)).toList()));
      }

      @Override
      public List<List<double[]>> runNear(
          List<TableRow> rows, List<List<TableRow>> variants, int[] changed) {
        if (!missing.isEmpty()) {
          return Runner.super.runNear(rows, variants, changed);
        }
        List<float[]> encoded = rows.stream().map(row -> encode(row, columns, codes)).toList();
        List<List<float[]>> near =
            IntStream.range(0, changed.length)
                .mapToObj(i -> replace(encoded, variants.get(i), changed[i]))
                .toList();
        return forest.sumsNear(encoded, near, changed);
      }
    };
  }

  private static List<float[]> replace(List<float[]> encoded, List<TableRow> variant, int column) {
    List<float[]> rows = encoded.stream().map(float[]::clone).toList();
    IntStream.range(0, rows.size())
        .forEach(row -> rows.get(row)[column] = (float) variant.get(row).values()[column]);
    return rows;
  }

  /** A category that the model has not seen counts as missing. */
  private float[] encode(TableRow row, Columns columns, List<Map<String, Integer>> codes) {
    float[] values = row.floats();
    for (int i = 0; i < ports.size(); i++) {
      if (takesCodes(i)) {
        values[i] = (float) Numbers.parse(row.text(i, columns.get(i)));
      } else if (ports.get(i).text()) {
        Integer code = codes.get(i).get(row.text(i, columns.get(i)));
        values[i] = code == null ? Float.NaN : code;
        continue;
      }
      values[i] = orGap(values[i]);
    }
    return values;
  }

  private float orGap(float value) {
    return !missing.isEmpty() && value == missing.get(0) ? Float.NaN : value;
  }

  private boolean takesCodes(int feature) {
    return cellsAreCodes && ports.get(feature).text() && categories.get(feature).isEmpty();
  }

  /** Files from before XGBoost 3.1 name no categories; pandas numbers them in sorted order. */
  private Map<String, Integer> codes(int feature, Column column) {
    if (takesCodes(feature)
        && column.categories().stream()
            .anyMatch(name -> !Column.isMissing(name) && Double.isNaN(Numbers.parse(name)))) {
      throw new BadInputException(
          "the model takes the codes of column "
              + BadInputException.quote(column.name())
              + ", but it holds words; encode it as for training, or give the model's --predictions");
    }
    if (ports.get(feature).text()
        && !takesCodes(feature)
        && column.type() == Column.Type.TEXT
        && categories.get(feature).isEmpty()) {
      throw new BadInputException(
          "the model does not name the many categories of column "
              + BadInputException.quote(column.name())
              + "; save it with XGBoost 3.1 or later, or give its --predictions");
    }
    List<String> names =
        categories.get(feature).isEmpty()
            ? ClassNames.sorted(
                column.categories().stream().filter(name -> !name.isEmpty()).toList())
            : categories.get(feature);
    Map<String, Integer> codes = new HashMap<>();
    IntStream.range(0, names.size())
        .forEach(code -> codes.put(Numbers.wholeForm(names.get(code).strip()), code));
    return codes;
  }

  private static JsonNode learner(Path file, byte[] bytes) {
    if (!Xgboost.isAvailable()) {
      throw new BadInputException(Xgboost.HOW_TO_INSTALL);
    }
    try {
      return learner(XGBoost.loadModel(bytes));
    } catch (XGBoostError | IOException e) {
      throw new BadInputException(
          file
              + " is not a whole XGBoost model; write it with save_model(\"model.json\"), not dump_model",
          e);
    }
  }

  /**
   * Disposes of the booster, and returns all that it knew. Older versions wrote NaN for a
   * categorical split.
   */
  static JsonNode learner(Booster booster) throws XGBoostError, IOException {
    try {
      return JsonMapper.builder()
          .enable(com.fasterxml.jackson.core.json.JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build()
          .readTree(booster.toByteArray("json"))
          .path("learner");
    } finally {
      booster.dispose();
    }
  }

  /** Where each output's sum starts. */
  static float[] base(JsonNode learner) {
    JsonNode parameters = learner.path("learner_model_param");
    boolean fromProbability = FROM_PROBABILITY.contains(learner.at("/objective/name").asText());
    String[] scores =
        parameters.path("base_score").asText().replaceAll("[\\[\\]]", "").split(",", -1);
    float[] base = new float[Math.max(1, parameters.path("num_class").asInt())];
    for (int output = 0; output < base.length; output++) {
      double score = Double.parseDouble(scores[output % scores.length]);
      base[output] = (float) (fromProbability ? Math.log(score / (1 - score)) : score);
    }
    return base;
  }

  /** Texts are stored as offsets into one list of bytes, and numbers as they are. */
  private static List<String> categories(JsonNode encoding) {
    JsonNode values = encoding.path("values");
    JsonNode offsets = encoding.path("offsets");
    if (offsets.isMissingNode()) {
      return values.valueStream().map(JsonNode::asText).toList();
    }
    byte[] bytes = new byte[values.size()];
    IntStream.range(0, bytes.length).forEach(i -> bytes[i] = (byte) values.path(i).asInt());
    return IntStream.range(1, offsets.size())
        .mapToObj(
            i ->
                new String(
                    bytes,
                    offsets.path(i - 1).asInt(),
                    offsets.path(i).asInt() - offsets.path(i - 1).asInt(),
                    UTF_8))
        .toList();
  }
}
