package dev.mutarank.streams.topology;

import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.avro.InputRecord;
import dev.mutarank.schemas.avro.internal.ChallengerAnswer;
import dev.mutarank.schemas.avro.internal.Counted;
import dev.mutarank.schemas.avro.internal.EarlyChallengers;
import dev.mutarank.schemas.avro.internal.StoredInput;
import dev.mutarank.streams.internal.Observations;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Puts challengers' answers beside the first answer for the same input, whichever comes first. */
final class Challengers {
  private static final int MOST_PER_INPUT = 3;

  /** Labelers take the earliest first, so later ones would only fill the readers' memory. */
  private static final int ENOUGH_DISAGREEMENTS = 5_000;

  /** The verdicts' own keys start with a digit. */
  private static final String EARLY = " challenger/";

  private final Partition partition;
  private final Tallies tallies;
  private final Observer observer;
  private final Function<ParsedInput, Optional<Answer>> reader;

  /** Spares a pipeline without challengers a lookup for every input. */
  private boolean anyCameEarly;

  Challengers(Partition partition, Tallies tallies, Observer observer) {
    this.partition = partition;
    this.tallies = tallies;
    this.observer = observer;
    reader = partition.bundle().answerReader();
    anyCameEarly = partition.stores().challengers().hasKeyBetween(EARLY, "!");
  }

  /**
   * Takes an answer. While its input {@code awaitsScore}, any stored features are of an earlier
   * answer.
   */
  void onAnswer(InputRecord record, boolean awaitsScore, String label) {
    String id = record.getId();
    ChallengerAnswer answer = read(record);
    PartitionStores stores = partition.stores();
    AvroStore<StoredInput> store =
        stores.features().find(id).isPresent() ? stores.features() : stores.retired();
    StoredInput stored = awaitsScore ? null : store.find(id).orElse(null);
    List<Counted> counts = stored == null ? List.of() : Observations.countsOf(stored);
    boolean wasDrawn = counts.stream().anyMatch(Observations::isDrawn);
    partition.count("challenged");
    if (stored == null || counts.isEmpty()) {
      keep(id, answer);
    } else if (attach(id, counts.get(counts.size() - 1), answer)) {
      stored.setObservation(Observations.toStore(counts));
      store.put(id, stored);
      if (!observer.publish(id, counts, stored.getVector(), label) && wasDrawn) {
        observer.retract(id);
      }
    }
  }

  /**
   * Attaches the answers that came before the input was scored, and says whether there were any.
   */
  boolean attachEarly(String id, Counted input) {
    List<ChallengerAnswer> answers = early(id);
    answers.forEach(answer -> attach(id, input, answer));
    forget(id);
    return !answers.isEmpty();
  }

  void forget(String id) {
    if (anyCameEarly) {
      partition.stores().challengers().remove(EARLY + id);
    }
  }

  private ChallengerAnswer read(InputRecord record) {
    Answer answer =
        reader
            .apply(new ParsedInput(new Input(record.getId(), record.getData())))
            .orElseThrow(
                () ->
                    new BadRecordException(
                        "the challenger's record has no \""
                            + Prediction.FIELD
                            + "\"; add what it answered"));
    String version = Envelopes.modelVersion(record);
    return new ChallengerAnswer(
        version.isEmpty() ? Envelopes.CHALLENGER : version,
        /* pairedAt= */ 0L,
        /* disputed= */ false,
        answer.text(),
        Observations.probabilitiesOf(answer));
  }

  private List<ChallengerAnswer> early(String id) {
    return anyCameEarly
        ? partition
            .stores()
            .challengers()
            .find(EARLY + id)
            .map(EarlyChallengers::getAnswers)
            .orElse(List.of())
        : List.of();
  }

  private void keep(String id, ChallengerAnswer answer) {
    List<ChallengerAnswer> answers = with(early(id), answer);
    if (answers.size() > MOST_PER_INPUT) {
      partition.count("challenger-ignored");
    } else {
      anyCameEarly = true;
      partition.stores().challengers().put(EARLY + id, new EarlyChallengers(answers));
    }
  }

  /** A second answer of the same challenger replaces its first, unless it only repeats it. */
  private boolean attach(String id, Counted input, ChallengerAnswer answer) {
    Optional<ChallengerAnswer> old =
        input.getChallengers().stream().filter(other -> isSameModel(other, answer)).findAny();
    if (old.filter(other -> other.getPredicted().equals(answer.getPredicted())).isPresent()) {
      return false;
    }
    List<ChallengerAnswer> answers = with(input.getChallengers(), answer);
    if (answers.size() > MOST_PER_INPUT || !tallies.count(input, answer, 1)) {
      partition.count("challenger-ignored");
      return false;
    }
    old.ifPresent(other -> tallies.count(input, other, -1));
    answer.setPairedAt(partition.now());
    answer.setDisputed(
        !answer.getPredicted().equals(input.getPredicted())
            && tallies.differingBefore(input.getCohort(), answer.getModelVersion())
                < ENOUGH_DISAGREEMENTS
            && observer.disputes(id, input, answer.getModelVersion()));
    input.setChallengers(answers);
    return true;
  }

  private static List<ChallengerAnswer> with(
      List<ChallengerAnswer> answers, ChallengerAnswer answer) {
    return Stream.concat(
            answers.stream().filter(other -> !isSameModel(other, answer)), Stream.of(answer))
        .toList();
  }

  private static boolean isSameModel(ChallengerAnswer one, ChallengerAnswer other) {
    return one.getModelVersion().equals(other.getModelVersion());
  }
}
