package dev.mutarank.engine.task.internal;

import static dev.mutarank.engine.BadInputException.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.internal.NestedCell;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.internal.ListedScores;
import dev.mutarank.engine.kind.internal.Scale;
import dev.mutarank.engine.kind.internal.ScoreNames;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Any number of tags per input. An answer is wrong if any tag differs, and each wrong tag costs 1.
 *
 * @param threshold the probability from which the model gives a tag, where it logged no list
 */
public record MultiLabel(List<String> tags, double threshold) implements TargetTask {
  public static final String NAME = "multi-label";
  public static final int MOST_TAGS = 500;

  /** The keys under which a prediction may list its tags. */
  private static final List<String> LIST_KEYS = List.of("tags", "class");

  private static final int MOST_NAMED = 3;
  private static final double WORTH_NAMING = 0.25;

  /** The features of an answer, given the chance that it is wrong about each tag. */
  public float[] features(Answer answer, double[] chances) {
    double[] given = indicators(answer.text());
    return Tensor.vector(
            featureCount(), i -> i < given.length ? given[i] : chances[i - given.length])
        .data();
  }

  /** Per tag, 1 if the list has it and else 0. */
  public double[] indicators(String list) {
    Set<String> given = TagList.ofStored(list);
    return tags.stream().mapToDouble(tag -> given.contains(tag) ? 1 : 0).toArray();
  }

  @Override
  public String flag() {
    return NAME;
  }

  @Override
  public List<String> features() {
    return Stream.of("answer.", "wrong.")
        .flatMap(prefix -> tags.stream().map(tag -> prefix + tag))
        .toList();
  }

  @Override
  public List<String> choices() {
    return tags;
  }

  @Override
  public int featureCount() {
    return 2 * tags.size();
  }

  /** A list of tags, an object with each tag's probability, or an object with both. */
  @Override
  public Answer read(JsonNode logged) {
    JsonNode whole = NestedCell.opened(logged);
    if (!whole.isObject()) {
      return known(TagList.of(whole), new float[0]);
    }
    if (tags.stream().allMatch(whole::has)) {
      return of(Optional.empty(), probabilities(whole, Scale.PROBABILITIES));
    }
    Optional<JsonNode> list =
        LIST_KEYS.stream().filter(whole::hasNonNull).findFirst().map(whole::get);
    return Stream.of(Scale.values())
        .filter(scale -> whole.has(scale.key()))
        .findFirst()
        .map(scale -> of(list, probabilities(whole.get(scale.key()), scale)))
        .or(() -> list.map(this::read))
        .orElseGet(() -> of(list, probabilities(whole, Scale.PROBABILITIES)));
  }

  @Override
  public String checked(String label) {
    return label.isBlank() ? label : TagList.spell(TagList.parse(label));
  }

  @Override
  public boolean takesLists() {
    return true;
  }

  @Override
  public Answer answer(Features scored) {
    float[] own = featuresOf(scored);
    return Answer.bare(TagList.spell(those(tag -> own[tag] > 0)));
  }

  /** The answer with each tag turned that is likelier wrong than right, and at least one. */
  @Override
  public String rival(Features scored) {
    float[] own = featuresOf(scored);
    int worst = Outcome.largest(own, tags.size(), tags.size());
    String list =
        TagList.spell(
            those(tag -> (own[tag] > 0) != (tag == worst || own[tags.size() + tag] > 0.5)));
    return list.length() <= TagList.LONGEST ? list : "";
  }

  @Override
  public String reason(Features scored) {
    float[] own = featuresOf(scored);
    return IntStream.range(0, tags.size())
        .boxed()
        .filter(tag -> own[tags.size() + tag] >= WORTH_NAMING)
        .sorted(Comparator.comparingDouble(tag -> -own[tags.size() + tag]))
        .limit(MOST_NAMED)
        .map(
            tag ->
                "%s is %s%% likely to be %s"
                    .formatted(
                        tags.get(tag),
                        Math.round(100 * own[tags.size() + tag]),
                        own[tag] > 0 ? "wrong" : "missing"))
        .collect(Collectors.joining("; "));
  }

  @Override
  public boolean isWrong(Answer answer, String label) {
    return cost(answer, label) > 0;
  }

  @Override
  public boolean isStray(String label) {
    return !tags.containsAll(TagList.ofStored(label));
  }

  @Override
  public String strayInWords() {
    return "have a tag that the model lacks";
  }

  @Override
  public double cost(Answer answer, String label) {
    Set<String> said = TagList.ofStored(answer.text());
    Set<String> truth = TagList.ofStored(label);
    return Math.min(
        largestCost(),
        said.size() + truth.size() - 2.0 * said.stream().filter(truth::contains).count());
  }

  /**
   * The tags that the mutants expect to be wrong, scaled as a later ranker has scaled their doubt.
   */
  @Override
  public float expectedCost(Features scored, double score) {
    float[] own = featuresOf(scored);
    double wrong = IntStream.range(tags.size(), own.length).mapToDouble(i -> own[i]).sum();
    return (float)
        Math.max(
            Float.MIN_NORMAL,
            score * Math.min(largestCost(), Math.max(1, wrong / scored.pooled())));
  }

  @Override
  public boolean hasCosts() {
    return true;
  }

  @Override
  public double largestCost() {
    return tags.size();
  }

  @Override
  public double stake(Answer one, Answer other) {
    return cost(one, other.text());
  }

  @Override
  public Measures measure(List<Checked> checked) {
    return checked.isEmpty() ? Measures.NONE : TagMeasures.of(checked);
  }

  private Answer of(Optional<JsonNode> list, float[] probabilities) {
    return known(
        TagList.of(
            list.orElseGet(
                () ->
                    new TextNode(
                        TagList.spell(those(tag -> probabilities[tag] >= (float) threshold))))),
        probabilities);
  }

  private Answer known(Set<String> given, float[] probabilities) {
    for (String tag : given) {
      if (!tags.contains(tag)) {
        throw new BadInputException(
            "the predicted tag %s is none of %s; correct it, or name all tags with --classes"
                .formatted(quote(tag), quote(String.join(", ", tags))));
      }
    }
    return new Answer(TagList.spell(given), probabilities);
  }

  private float[] probabilities(JsonNode scores, Scale scale) {
    ListedScores listed = ListedScores.of(scores);
    Map<String, Double> byName = new HashMap<>();
    IntStream.range(0, listed.values().length)
        .forEach(i -> byName.put(listed.names().get(i), listed.values()[i]));
    IntStream.range(0, listed.values().length)
        .forEach(
            i -> byName.putIfAbsent(ScoreNames.bare(listed.names().get(i)), listed.values()[i]));
    return Tensor.vector(
            tags.size(),
            tag -> {
              double probability =
                  scale.probability(byName.getOrDefault(tags.get(tag), Double.NaN));
              if (!(probability >= 0 && probability <= 1)) {
                throw new BadInputException(
                    "the prediction has no probability from 0 to 1 for the tag %s; log one under each tag's name, or a list of tags"
                        .formatted(quote(tags.get(tag))));
              }
              return probability;
            })
        .data();
  }

  private List<String> those(IntPredicate wanted) {
    return IntStream.range(0, tags.size()).filter(wanted).mapToObj(tags::get).toList();
  }
}
