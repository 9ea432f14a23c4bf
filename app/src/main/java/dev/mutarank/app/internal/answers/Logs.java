package dev.mutarank.app.internal.answers;

import dev.mutarank.app.internal.options.PolicyOptions;
import dev.mutarank.app.internal.options.TaskOptions;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.BadRows;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.kind.PredictionFile;
import dev.mutarank.engine.task.internal.AnswerFile;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.task.internal.MultiLabel;
import dev.mutarank.engine.task.internal.TargetTask;
import dev.mutarank.engine.task.internal.TaskChoice;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some models' logs of the same inputs, with the labels that they were read against. */
record Logs(List<Log> each, GivenLabels labels) {
  /** A file of predictions. Its threshold may be its own, or else is that of the policy. */
  record Source(Path path, @Nullable String threshold) {}

  /** The flags that say how logs are read. {@code named} are the values of --classes. */
  record Flags(
      TableFiles files,
      boolean skipBadRows,
      List<String> named,
      TaskOptions task,
      PolicyOptions policy) {}

  static Logs read(List<Source> sources, LabelOptions given, Flags flags, Progress progress) {
    BadRows badRows = new BadRows(flags.skipBadRows, progress);
    TableFiles files = flags.files.withBadRowsTo(badRows);
    Logs logs =
        flags
            .task
            .choice(flags.named, flags.policy)
            .map(choice -> ofTargets(sources, given, choice, files, progress))
            .orElseGet(() -> ofClasses(sources, given, flags, badRows, progress));
    badRows.sumUp();
    return logs;
  }

  private static Logs ofClasses(
      List<Source> sources, LabelOptions given, Flags flags, BadRows badRows, Progress progress) {
    TableFiles files = flags.files.withBadRowsTo(badRows);
    List<PredictionFile> opened =
        sources.stream().map(source -> PredictionFile.open(source.path, files)).toList();
    GivenLabels written =
        given.read(path -> classLabels(LabelFile.read(path, files), flags.named, opened.get(0)));
    List<String> classes = ClassLog.classesOf(opened.get(0), flags.named, written);
    GivenLabels labels = written.spelledAs(classes);
    labels.check(Classification.of(classes), progress);
    return new Logs(
        IntStream.range(0, sources.size())
            .<Log>mapToObj(
                i ->
                    ClassLog.read(
                        opened.get(i),
                        classes,
                        flags.named.isEmpty(),
                        labels,
                        start -> flags.policy.over(start, classes, sources.get(i).threshold),
                        badRows,
                        progress))
            .toList(),
        labels);
  }

  /** Classes that the user or the log names may look like numbers or lists. */
  private static Map<String, String> classLabels(
      LabelFile labels, List<String> named, PredictionFile log) {
    boolean areNamed =
        !named.isEmpty() || Set.copyOf(log.namedClasses()).containsAll(labels.byId().values());
    return (areNamed ? labels : labels.requireClasses()).byId();
  }

  private static Logs ofTargets(
      List<Source> sources,
      LabelOptions given,
      TaskChoice choice,
      TableFiles files,
      Progress progress) {
    List<AnswerFile> opened =
        sources.stream().map(source -> choice.open(source.path, files)).toList();
    GivenLabels labels =
        given.read(path -> LabelFile.read(path, files.readingLabels(choice::checked)).byId());
    TargetTask task = choice.of(labels.byId().values(), opened);
    labels.check(task, progress);
    return new Logs(
        IntStream.range(0, sources.size())
            .<Log>mapToObj(
                i ->
                    TargetLog.read(
                        opened.get(i), withThreshold(task, sources.get(i).threshold), progress))
            .toList(),
        labels);
  }

  private static TargetTask withThreshold(TargetTask task, @Nullable String own) {
    if (own != null && task instanceof MultiLabel multi) {
      return new MultiLabel(multi.tags(), TaskOptions.tagThreshold(own));
    } else if (own != null) {
      throw new BadInputException("a threshold means nothing for --task regression; leave it out");
    }
    return task;
  }
}
