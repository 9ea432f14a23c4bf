package dev.mutarank.engine.task.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.compare.internal.ModelComparison;
import dev.mutarank.engine.compare.internal.Paired;
import dev.mutarank.engine.rank.Features;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TargetTasksTest {
  private static final Regression WITHIN_3 = new Regression(Tolerance.parse("3"));
  private static final MultiLabel TAGS = new MultiLabel(List.of("a", "b", "c"), 0.5);

  private static JsonNode json(String text) {
    return Json.object("{\"v\":" + text.replace('\'', '"') + "}", "the test").get("v");
  }

  private static Features holding(float[] values) {
    return new Features("id", 0, new float[2], new BitSet(), values, 1, 0);
  }

  @ParameterizedTest
  @CsvSource({
    "3,12.3,9.3,false",
    "3,12.31,9.3,true",
    "10%,110,100,false",
    "10%,100,111.2,true",
    "10%,-90,-100,false",
    "10%,0.01,0,true",
    "10%,0,0,false"
  })
  void aNumberOnTheToleranceIsRight(String tolerance, String answer, String label, boolean wrong) {
    assertThat(new Regression(Tolerance.parse(tolerance)).isWrong(Answer.bare(answer), label))
        .isEqualTo(wrong);
  }

  @Property(seed = "1", tries = 300)
  void theRangeOfRightLabelsIsWhereTheAnswerIsRight(
      @ForAll @IntRange(min = -500, max = 500) int answer,
      @ForAll @IntRange(min = -500, max = 500) int label,
      @ForAll boolean percent) {
    Tolerance tolerance = new Tolerance(37.01, percent);
    assertThat(new Regression(tolerance).isWrong(Answer.bare("" + answer), "" + label))
        .isEqualTo(label < tolerance.lowest(answer) || label > tolerance.highest(answer));
  }

  @Property(seed = "2", tries = 500)
  void twelveDigitsOfAnAnswerSurviveAsFeatures(
      @ForAll @LongRange(min = -999_999_999_999L, max = 999_999_999_999L) long digits,
      @ForAll @IntRange(min = -15, max = 15) int scale) {
    BigDecimal number = BigDecimal.valueOf(digits, scale);
    Answer answer = WITHIN_3.read(new TextNode(number.toString()));

    assertThat(new BigDecimal(answer.text())).isEqualByComparingTo(number);
    assertThat(WITHIN_3.predicted(holding(Regression.features(answer, 0, 0, 0))))
        .isEqualTo(answer.text());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "12.5",
        "'12,5'",
        "' 1.25e1'",
        "[12.5]",
        "[[12.50]]",
        "{'value':12.5}",
        "'[12.5]'"
      })
  void aNumberIsReadAsServersWrapIt(String logged) {
    assertThat(WITHIN_3.read(json(logged)).text()).isEqualTo("12.5");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'high'",
        "''",
        "'NaN'",
        "1e31",
        "true",
        "[1,2]",
        "{}",
        "'1,234'",
        "'$5'",
        "{'confidence':0.4}"
      })
  void whatIsNoPlainNumberIsRefused(String logged) {
    assertThatThrownBy(() -> WITHIN_3.read(json(logged)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("the prediction");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "-1", "100%", "much", "1,000", ""})
  void aToleranceIsAPositiveAmount(String text) {
    assertThatThrownBy(() -> Tolerance.parse(text)).hasMessageContaining("--tolerance");
  }

  @Test
  void errorsAreWeighted() {
    assertThat(
            WITHIN_3
                .measure(
                    List.of(
                        new Checked(Answer.bare("14"), "10", 1),
                        new Checked(Answer.bare("1"), "3", 3)))
                .figures())
        .containsEntry("meanAbsoluteError", 2.5)
        .containsEntry("rootMeanSquaredError", Math.sqrt(7))
        .containsEntry("bias", -0.5);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'c|a'",
        "' a | c '",
        "['c','a']",
        "{'tags':['a','c']}",
        "{'a':0.5,'b':0.49,'c':1}",
        "{'probabilities':{'p_a':'0.9','p_b':'0','p_c':'70%'}}",
        "{'logits':{'a':2,'b':-2,'c':0.1}}",
        "{'class':'a|c','probabilities':{'a':0,'b':1,'c':0}}"
      })
  void everyFormOfTagsGivesOneAnswer(String logged) {
    assertThat(TAGS.read(json(logged)).text()).isEqualTo("a|c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      value = {
        "'a||b'#no list of tags",
        "'[a,'#no list of tags",
        "[0.2,0.9,0.1]#no list of tags",
        "[0,1,1]#twice",
        "['a|b']#cannot be a tag",
        "'a|z'#'z' is none of",
        "{'a':0.9,'b':0.1}#for the tag 'c'",
        "{'a':1.5,'b':0,'c':0}#for the tag 'a'"
      })
  void malformedTagsAreRefusedWithTheirCause(String logged, String cause) {
    assertThatThrownBy(() -> TAGS.read(json(logged)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @Property(seed = "3", tries = 100)
  void aMistakeCostsItsWrongTags(
      @ForAll @IntRange(max = 7) int said, @ForAll @IntRange(max = 7) int truth) {
    IntFunction<String> list =
        bits ->
            TagList.spell(
                IntStream.range(0, 3)
                    .filter(i -> (bits >> i & 1) == 1)
                    .mapToObj(TAGS.tags()::get)
                    .toList());
    Answer answer =
        TAGS.answer(holding(TAGS.features(Answer.bare(list.apply(said)), new double[3])));

    assertThat(TAGS.cost(answer, TAGS.checked(list.apply(truth))))
        .isEqualTo(Integer.bitCount(said ^ truth));
  }

  @Test
  void tuplesAreListsAndOtherSeparatorsAreRefused() {
    assertThat(Stream.of("('b', 'a')", "('a',)", "()", "(old)").map(TAGS::checked))
        .containsExactly("a|b", "a", TagList.NONE, "(old)");
    for (String list : List.of("a b", "a,c", "a; c")) {
      assertThatThrownBy(
              () -> new TaskChoice.OfTags(List.of(), 0.5).of(List.of("a", "b", list), List.of()))
          .hasMessageContaining("seems to be several tags");
    }
  }

  @Test
  void aChallengerThatMendsOneOfManyTagsWins() {
    MultiLabel many = new MultiLabel(IntStream.range(0, 200).mapToObj(i -> "t" + i).toList(), 0.5);
    List<Paired> pairs =
        IntStream.range(0, 30)
            .mapToObj(i -> new Paired("" + i, Answer.bare("t1"), Answer.bare("t1|t2"), "t1|t2"))
            .toList();

    assertThat(
            ModelComparison.of(
                    many,
                    "old",
                    "new",
                    new ModelComparison.Sample(1_000, 100, pairs, true, pairs, List.of()))
                .verdict())
        .isEqualTo("better");
  }

  @Test
  void eachTagHasItsF1() {
    Measures measures =
        TAGS.measure(
            List.of(
                new Checked(Answer.bare("a|b"), "a", 1),
                new Checked(Answer.bare(TagList.NONE), "a", 2),
                new Checked(Answer.bare("c"), "c", 1)));

    assertThat(measures.f1ByTag()).isEqualTo(Map.of("a", 0.5, "b", 0.0, "c", 1.0));
    assertThat(measures.figures())
        .isEqualTo(Map.of("microF1", 4 / 7.0, "macroF1", 0.5, "wrongTags", 0.75));
  }
}
