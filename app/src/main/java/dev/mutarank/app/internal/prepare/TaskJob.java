package dev.mutarank.app.internal.prepare;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Policy;
import dev.mutarank.engine.bundle.Preparation;
import dev.mutarank.engine.bundle.internal.KindProvider;
import dev.mutarank.engine.bundle.internal.PrepareRequest;
import dev.mutarank.engine.bundle.internal.TaskRequest;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.task.internal.TaskChoice;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.function.Predicate;

/** The steps of {@code prepare} that differ for a model of numbers or tags. */
final class TaskJob {
  private final KindProvider provider;
  private final TaskRequest request;
  private final Progress ofKind;

  TaskJob(
      TaskChoice choice,
      PrepareRequest given,
      KindProvider provider,
      Path predictions,
      Progress progress) {
    if (provider.ranksOwnData()) {
      throw new BadInputException(
          "--task serves rows, texts and images, but not the kind %s; leave it out"
              .formatted(provider.flag()));
    }
    this.provider = provider;
    request = TaskRequest.read(choice, given, predictions, progress);
    ofKind = new WithoutClasses(progress);
  }

  KindProvider.TrainingSet read(Compute compute) {
    return provider.read(request.graded(), compute, ofKind);
  }

  KindProvider.Trials trials(Compute compute) {
    return provider.trials(request.graded(), compute, ofKind);
  }

  void write(
      Trained trained,
      Predicate<String> meansData,
      Policy policy,
      ReferenceMode mode,
      Path out,
      Progress progress) {
    Preparation.write(
        request.training().pool(trained, meansData, mode, progress), trained, policy, out);
  }

  /** A kind lists its classes, which here are grades that mean nothing to the user. */
  private record WithoutClasses(Progress progress) implements Progress {
    @Override
    public void advance(String task, long done, long total) {
      progress.advance(task, done, total);
    }

    @Override
    public void note(String message) {
      if (!message.contains("(--classes)")) {
        progress.note(message);
      }
    }

    @Override
    public void warn(String message) {
      progress.warn(message);
    }
  }
}
