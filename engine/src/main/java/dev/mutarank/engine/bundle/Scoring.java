package dev.mutarank.engine.bundle;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Judgement;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.PredictionFile;
import dev.mutarank.engine.kind.Shard;
import dev.mutarank.engine.node.NodeKind;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Featurizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs inputs through a bundle a batch at a time, so that their number costs no memory here. */
final class Scoring {
  /** A batch of large inputs is cut short at this many characters. */
  private static final int BATCH_DATA = 32 << 20;

  private static final String TASK = "Running mutants";

  private final Kind<?> kind;
  private final Featurizer featurizer;
  private final Selection selection;
  private final Consumer<Features> action;
  private final Progress progress;
  private final Map<String, Prediction> predictions;
  private final List<Input> batch = new ArrayList<>();
  private final List<Function<String, BadInputException>> faults = new ArrayList<>();

  private final BadRows badRows;
  private final boolean byPlace;
  private long batchData;

  Scoring(
      Kind<?> kind,
      Featurizer featurizer,
      Selection selection,
      Consumer<Features> action,
      Progress progress) {
    this.kind = kind;
    this.featurizer = featurizer;
    this.selection = selection;
    this.action = action;
    this.progress = progress;
    progress.note("Running mutants on " + kind.device());
    badRows = new BadRows(selection.skipBadRows(), progress);
    Optional<PredictionFile> file =
        selection.predictions().map(path -> PredictionFile.open(path, selection.table()));
    predictions =
        file.map(one -> one.read(featurizer.layout().classes(), badRows, progress))
            .orElse(Map.of());
    byPlace =
        file.filter(PredictionFile::lacksIds).isPresent() && !kind.name().equals(NodeKind.NAME);
  }

  /**
   * {@code fault} turns a problem into an error that says where the input stands; it is number
   * {@code place} of {@code total}.
   */
  void add(Input input, Function<String, BadInputException> fault, long place, long total) {
    if (byPlace && predictions.size() > total) {
      throw new BadInputException(
          "%s has no ids, and %d rows for %d inputs; add an id column to both files"
              .formatted(selection.predictions().orElseThrow(), predictions.size(), total));
    }
    Prediction logged = predictions.get(input.id());
    if (logged == null && selection.predictions().isPresent()) {
      badRows.accept(
          fault.apply(
              "id %s has no usable prediction in %s; add one"
                  .formatted(BadInputException.quote(input.id()), selection.predictions().get())));
      return;
    }
    batch.add(logged == null ? input : logged.attachTo(input, featurizer.layout().classes()));
    faults.add(fault);
    batchData += input.data().length();
    if (batch.size() >= kind.batchSize() || batchData >= BATCH_DATA) {
      flush();
      progress.advance(TASK, place, total);
    }
  }

  /** Takes an input that could not even be read. */
  void refuse(BadInputException fault) {
    badRows.accept(fault);
  }

  void finish(long total) {
    flush();
    progress.advance(TASK, total, total);
    badRows.sumUp();
  }

  private void flush() {
    List<Judgement> judgements = Judgement.of(kind, batch, Shard.ALL);
    for (int i = 0; i < batch.size(); i++) {
      if (judgements.get(i) instanceof Judgement.Judged judged) {
        action.accept(featurizer.of(batch.get(i).id(), judged.outcomes()));
      } else {
        badRows.accept(faults.get(i).apply(((Judgement.Refused) judgements.get(i)).cause()));
      }
    }
    batch.clear();
    batchData = 0;
    faults.clear();
  }
}
