package dev.mutarank.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The commands on data as teams have it. In these made-up payments, fraud follows the hour, the
 * merchant and the memo, which the model never saw.
 */
class RealLogsTest {
  private static final int LABELED = 600;
  private static final int ALL = 900;
  private static final List<Payment> PAYMENTS = payments();

  @TempDir static Path folder;
  private static Path train;
  private static Path inputs;
  private static Path logged;
  private static Path bundle;
  private static Path ranked;

  private record Payment(int id, List<String> cells, boolean fraud, double score) {
    String label() {
      return fraud ? "fraud" : "ok";
    }

    String answer() {
      return score > 0.5 ? "fraud" : "ok";
    }
  }

  @BeforeAll
  static void prepare() {
    SampleTable.assumeXgboost();
    train =
        write(
            "train.csv",
            "id,amount,time,merchant,memo,label",
            0,
            LABELED,
            one -> Stream.concat(one.cells.stream(), Stream.of(one.label())).toList());
    inputs = write("new.csv", "id,amount,time,merchant,memo", LABELED, ALL, Payment::cells);
    logged =
        write(
            "logged.csv",
            "id,ok,fraud",
            0,
            ALL,
            one -> List.of("" + (1 - one.score), "" + one.score));
    bundle = folder.resolve("payments.bundle");
    ranked = folder.resolve("ranked.csv");
    assertThat(Cli.ok("prepare", "--data", train, "--predictions", logged, "--out", bundle).err())
        .contains("number: amount", "time: time", "id: merchant", "text: memo");
  }

  @Test
  void timesIdsAndWordsFindWhatConfidenceMisses() {
    rank(logged, "--method", Methods.CONFIDENCE);
    double confidence = apfd();
    rank(logged);

    assertThat(apfd()).isGreaterThan(confidence + 0.08);
    assertThat(Cli.ranked(ranked))
        .filteredOn(line -> line.reason().contains("unlike"))
        .hasSizeLessThan(15);
  }

  @Test
  void scanEqualsPrepareAndRankInEitherOrderOfTheColumns() throws IOException {
    rank(logged);
    String expected = Files.readString(ranked);
    Path swapped =
        write(
            "swapped.csv",
            "id,fraud,ok",
            0,
            ALL,
            one -> List.of("" + one.score, "" + (1 - one.score)));

    scan(swapped);

    assertThat(ranked).hasContent(expected);
  }

  @Test
  void numbersWithoutNamesFollowTheColumnsThatPrepareWasGiven() {
    rank(
        write(
            "lists.csv",
            "id,probabilities",
            LABELED,
            ALL,
            one -> List.of(List.of(1 - one.score, one.score).toString())));
    assertRightAnswers();
    rank(scores("lone.csv", LABELED, one -> one.score));
    assertRightAnswers();
  }

  @Test
  void theLabelsSettleWhichClassALoneScoreIsAbout() {
    Cli result = scan(scores("first.csv", 0, one -> one.score));

    assertThat(result.err()).contains("the scores are about 'fraud'");
    assertRightAnswers();
  }

  @Test
  void aThresholdIsAboutTheClassThatALoneScoreIsNamedAfter() {
    Path named = write("named.csv", "id,p_fraud", 0, ALL, one -> List.of("" + one.score));

    scan(named, "--threshold=0.3");

    assertThat(Cli.ranked(ranked))
        .filteredOn(line -> line.predicted().equals("fraud"))
        .hasSize((int) PAYMENTS.stream().skip(LABELED).filter(one -> one.score >= 0.3).count());
  }

  @Test
  void invertedScoresStopWithoutAnyLabelsAndAFlagMendsThem() {
    Path inverted = scores("inverted.csv", LABELED, one -> 1 - one.score);

    Cli.run(
            "rank",
            "--bundle",
            bundle,
            "--inputs",
            inputs,
            "--predictions",
            inverted,
            "--out",
            ranked)
        .assertFailed(2, "inverted.csv", "opposite", "--positive-class");
    rank(inverted, "--trust-answers");
    rank(inverted, "--positive-class", "ok");
    assertRightAnswers();
  }

  @Test
  void anAccuracyFarBelowChanceStopsPrepare() {
    Path misnamed =
        write(
            "misnamed.csv",
            "id,fraud,ok",
            0,
            ALL,
            one -> List.of("" + (1 - one.score), "" + one.score));

    Cli.run("prepare", "--data", train, "--predictions", misnamed, "--out", folder.resolve("x"))
        .assertFailed(2, "misnamed.csv", "right on only", "other names");
  }

  @Test
  void idsThatDoNotJoinStopEvenWhenBadRowsAreSkipped() {
    Cli.run(
            "rank",
            "--bundle",
            bundle,
            "--inputs",
            inputs,
            "--predictions",
            write("others.csv", "id,score", 0, LABELED, one -> List.of("0.1")),
            "--skip-bad-rows",
            "--out",
            ranked)
        .assertFailed(2, "others.csv", "no input has a prediction", "'600'");
  }

  @Test
  void predictionsByPlaceDoNotMeetShuffledIds() {
    List<Payment> fresh = PAYMENTS.subList(LABELED, ALL);
    int[] ids = Seeds.permutation(fresh.size(), Seeds.stream(0, "ids"));
    Path shuffled = folder.resolve("shuffled.csv");
    Path bare = folder.resolve("bare.csv");
    CsvOutput.write(
        shuffled,
        List.of("id", "amount", "time", "merchant", "memo"),
        fresh.stream()
            .map(
                one ->
                    Stream.concat(Stream.of("" + ids[one.id - LABELED]), one.cells.stream())
                        .toList()));
    CsvOutput.write(bare, List.of("score"), fresh.stream().map(one -> List.of("" + one.score)));

    Cli.run(
            "rank",
            "--bundle",
            bundle,
            "--inputs",
            shuffled,
            "--predictions",
            bare,
            "--out",
            ranked)
        .assertFailed(2, "bare.csv", "add an id column");
  }

  @Test
  void anAnswerThatIsNoClassRanksFirstAndCountsAsAMistake() {
    Path answers =
        write(
            "answers.csv",
            "id,predicted,logprob",
            LABELED,
            ALL,
            one ->
                List.of(
                    one.id == 700 ? "=I cannot say" : one.answer().toUpperCase(Locale.ROOT),
                    "" + Math.log(Math.max(one.score, 1 - one.score))));
    Path truth = write("truth.csv", "id,label", LABELED, ALL, one -> List.of(one.label()));
    long wrong =
        PAYMENTS.stream()
            .skip(LABELED)
            .filter(one -> one.id == 700 || !one.answer().equals(one.label()))
            .count();

    assertThat(rank(answers).err()).contains("1 of the 300 answers");
    assertThat(Cli.ranked(ranked).get(0))
        .extracting(Ranked::id, Ranked::score, Ranked::predicted)
        .containsExactly("700", 1f, "'=I cannot say");
    assertThat(
            Cli.ok(
                    "evaluate",
                    "--bundle",
                    bundle,
                    "--inputs",
                    inputs,
                    "--predictions",
                    answers,
                    "--labels",
                    truth,
                    "--methods",
                    "default",
                    "--goals",
                    "mistakes")
                .out())
        .contains("wrong on " + wrong + " of 300");
  }

  @Test
  void theRankedFileSuggestsAClassAndCarriesColumns() {
    rank(logged, "--carry-columns", "Memo,id");
    CsvFile file = CsvFile.open(ranked, List.of("id"));

    assertThat(file.header()).endsWith("reason", "suggested", "memo", "input.id");
    assertThat(file.head(ALL))
        .hasSize(ALL - LABELED)
        .allSatisfy(
            row -> {
              assertThat(List.of(row.text(3), row.text(5)))
                  .containsExactlyInAnyOrder("ok", "fraud");
              assertThat(row.text(6))
                  .isEqualTo(PAYMENTS.get(Integer.parseInt(row.text(1))).cells.get(3));
            });
  }

  @Test
  void aFlagOverridesAColumnsRole() {
    assertThat(
            Cli.ok(
                    "prepare",
                    "--data",
                    train,
                    "--predictions",
                    logged,
                    "--column",
                    "memo=id",
                    "--column",
                    "merchant=shown",
                    "--time-field",
                    "time",
                    "--out",
                    folder.resolve("x"))
                .err())
        .contains("id: memo", "time: time")
        .doesNotContain("merchant");
    Cli.run(
            "prepare",
            "--data",
            train,
            "--predictions",
            logged,
            "--column",
            "note=text",
            "--out",
            folder.resolve("x"))
        .assertFailed(2, "'note'", "--column");
  }

  @Test
  void embeddingsAreFoundBesideAColumnThatIsOnlyShown() {
    Random random = new Random(0);
    Function<Payment, List<String>> cells =
        one ->
            List.of(
                IntStream.range(0, 16)
                    .mapToObj(i -> random.nextGaussian() + (one.fraud ? 1 : 0))
                    .toList()
                    .toString(),
                "img/" + one.id + ".png",
                one.label());
    Path data = write("vectors.csv", "id,clip,path,label", 0, LABELED, cells);
    Path fresh = write("fresh.csv", "id,clip,path,label", LABELED, ALL, cells);
    rank(logged, "--method", Methods.CONFIDENCE);
    double confidence = apfd();

    assertThat(
            Cli.ok(
                    "scan",
                    "--data",
                    data,
                    "--inputs",
                    fresh,
                    "--predictions",
                    logged,
                    "--out",
                    ranked)
                .err())
        .contains("embeddings", "16 numbers");
    assertThat(apfd()).isGreaterThan(confidence + 0.1);
  }

  @Test
  void aFailedCheckFindsTheNumberThatXgboostTookForAGap() {
    List<Object> command =
        List.of(
            "prepare",
            "--model",
            SampleTable.FOLDER.resolve("codes.json"),
            "--data",
            SampleTable.FOLDER.resolve("codes.csv"),
            "--check",
            SampleTable.FOLDER.resolve("codes.probabilities.csv"),
            "--out",
            folder.resolve("x"));

    Cli.run(command.toArray()).assertFailed(2, "give --missing=-999");
    assertThat(Cli.ok(Stream.concat(command.stream(), Stream.of("--missing=-999")).toArray()).err())
        .contains("700 of 700");
  }

  private static Cli rank(Path predictions, Object... more) {
    return Cli.ok(
        Stream.concat(
                Stream.of(
                    "rank",
                    "--bundle",
                    bundle,
                    "--inputs",
                    inputs,
                    "--predictions",
                    predictions,
                    "--out",
                    ranked),
                Stream.of(more))
            .toArray());
  }

  private static double apfd() {
    return SampleGraph.apfd(
        Cli.ranked(ranked),
        write("labels.csv", "id,label", LABELED, ALL, one -> List.of(one.label())));
  }

  private static Cli scan(Path predictions, Object... more) {
    Stream<Object> own =
        Stream.of(
            "scan",
            "--data",
            train,
            "--inputs",
            inputs,
            "--predictions",
            predictions,
            "--out",
            ranked);
    return Cli.ok(Stream.concat(own, Stream.of(more)).toArray());
  }

  private static void assertRightAnswers() {
    assertThat(Cli.ranked(ranked))
        .hasSize(ALL - LABELED)
        .allMatch(
            line -> line.predicted().equals(PAYMENTS.get(Integer.parseInt(line.id())).answer()));
  }

  private static Path scores(String name, int from, ToDoubleFunction<Payment> score) {
    return write(name, "id,score", from, ALL, one -> List.of("" + score.applyAsDouble(one)));
  }

  private static Path write(
      String name, String header, int from, int to, Function<Payment, List<String>> cells) {
    CsvOutput.write(
        folder.resolve(name),
        List.of(header.split(",")),
        PAYMENTS.subList(from, to).stream()
            .map(one -> Stream.concat(Stream.of("" + one.id), cells.apply(one).stream()).toList()));
    return folder.resolve(name);
  }

  private static List<Payment> payments() {
    Random random = new Random(16);
    return IntStream.range(0, ALL)
        .mapToObj(
            id -> {
              double amount = random.nextGaussian();
              LocalDateTime time = LocalDateTime.of(2026, 1, 1, 0, 0).plusMinutes(97L * id);
              int merchant = random.nextInt(70);
              boolean urgent = random.nextInt(6) == 0;
              double hidden =
                  (time.getHour() < 5 ? 4 : 0) + (merchant % 7 == 0 ? 4 : 0) + (urgent ? 4 : 0);
              return new Payment(
                  id,
                  List.of(
                      "" + amount,
                      time.toString(),
                      "m" + merchant,
                      (urgent ? "urgent gift " : "lunch ref ") + random.nextInt(500)),
                  2 * amount + hidden - 3.5 + random.nextGaussian() / 2 > 0,
                  1 / (1 + Math.exp(1 - 1.2 * amount)));
            })
        .toList();
  }
}
