package dev.mutarank.app.internal.client;

import dev.mutarank.app.internal.options.KafkaOptions;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.internal.KindProvider;
import dev.mutarank.engine.bundle.internal.Kinds;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.kind.PredictionFile;
import dev.mutarank.engine.task.internal.AnswerFile;
import dev.mutarank.engine.task.internal.TargetTask;
import dev.mutarank.streams.internal.ServedNote;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a sender's files as the running pipeline needs them. It asks the pipeline at most once. */
final class Served {
  private final KafkaOptions kafka;
  private @Nullable List<ServedNote> note;

  /** Each id's prediction, as the JSON of an input's field. */
  record Predictions(Map<String, String> byId, boolean lacksIds) {}

  Served(KafkaOptions kafka) {
    this.kafka = kafka;
  }

  Optional<KindProvider> kind() {
    return note().map(ServedNote::kind).map(Kinds::named);
  }

  /** A file that holds no labels at all is refused before the pipeline is asked. */
  Map<String, String> labels(Path file, TableFiles files) {
    LabelFile plain = LabelFile.read(file, files);
    return task()
        .map(task -> LabelFile.read(file, files.readingLabels(task::checked)))
        .orElse(plain)
        .byId();
  }

  Predictions predictions(Path file, TableFiles files, Progress progress) {
    Optional<TargetTask> task = task();
    if (task.isPresent()) {
      AnswerFile answers = AnswerFile.open(file, files, task.get().takesLists());
      return new Predictions(answers.fields(task.get(), progress), answers.lacksIds());
    }
    PredictionFile classes = PredictionFile.open(file, files);
    return new Predictions(classes.fields(), classes.lacksIds());
  }

  private Optional<TargetTask> task() {
    return note().flatMap(ServedNote::task);
  }

  private Optional<ServedNote> note() {
    if (note == null) {
      note = ServedNote.read(kafka.deployment()).stream().toList();
    }
    return note.stream().findFirst();
  }
}
