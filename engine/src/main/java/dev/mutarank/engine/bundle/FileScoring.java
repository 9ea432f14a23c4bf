package dev.mutarank.engine.bundle;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.internal.InputSource;
import dev.mutarank.engine.kind.Judgement;
import dev.mutarank.engine.kind.Shard;
import dev.mutarank.engine.kind.internal.BatchScorer;
import dev.mutarank.engine.kind.internal.ParsedInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** Scores a user's files a batch at a time, so that their size costs no memory here. */
final class FileScoring {
  /** A batch of large inputs is cut short at this many characters. */
  private static final int BATCH_DATA = 32 << 20;

  private static final String TASK = "Running mutants";

  private final BatchScorer<?> scorer;
  private final Selection selection;
  private final BiConsumer<String, Judgement.Judged> action;
  private final Progress progress;
  private final Consumer<BadInputException> badRows;
  private final Optional<PredictionJoin<?>> join;
  private final List<ParsedInput> batch = new ArrayList<>();
  private final List<Function<String, BadInputException>> faults = new ArrayList<>();
  private long batchData;
  private long seen;

  /** {@code action} gets each input's id and judgement. */
  FileScoring(
      BatchScorer<?> scorer,
      Selection selection,
      Optional<PredictionJoin<?>> join,
      BiConsumer<String, Judgement.Judged> action,
      Progress progress) {
    this.scorer = scorer;
    this.selection = selection;
    this.action = action;
    this.progress = progress;
    badRows = selection.table().onBadRow();
    this.join = join;
  }

  void run(InputSource source) {
    progress.note("Running mutants on " + scorer.device());
    long total = source.count().getAsLong();
    join.filter(any -> source.ids() != InputSource.Ids.OF_A_WHOLE)
        .ifPresent(one -> one.requireAtMost(total));
    source.forEach(
        entry -> {
          seen++;
          if (selection.wanted().test(entry.id())) {
            add(entry);
          }
          if (batch.size() >= scorer.batchSize() || batchData >= BATCH_DATA) {
            flush();
            progress.advance(TASK, seen - 1, total);
          }
        });
    flush();
    progress.advance(TASK, total, total);
    join.ifPresent(one -> one.conclude(source.ids(), progress));
  }

  private void add(InputSource.Entry entry) {
    try {
      ParsedInput input = entry.input().get();
      batch.add(join.map(one -> one.answer(input, seen - 1)).orElse(input));
      faults.add(entry.fault());
      batchData += input.size();
    } catch (BadInputException e) {
      badRows.accept(entry.fault().apply(String.valueOf(e.getMessage())));
    }
  }

  private void flush() {
    List<Judgement> judgements = scorer.judge(batch, Shard.ALL);
    for (int i = 0; i < batch.size(); i++) {
      if (judgements.get(i) instanceof Judgement.Judged judged) {
        join.ifPresent(one -> one.compare(judged));
        action.accept(batch.get(i).id(), judged);
      } else {
        badRows.accept(faults.get(i).apply(((Judgement.Refused) judgements.get(i)).cause()));
      }
    }
    batch.clear();
    batchData = 0;
    faults.clear();
  }
}
