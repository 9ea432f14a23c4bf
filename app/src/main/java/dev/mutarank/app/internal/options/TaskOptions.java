package dev.mutarank.app.internal.options;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.Numbers;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.task.internal.MultiLabel;
import dev.mutarank.engine.task.internal.Regression;
import dev.mutarank.engine.task.internal.TaskChoice;
import dev.mutarank.engine.task.internal.Tolerance;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The options that say what a model's answers are, unless each is one class. */
public final class TaskOptions {
  @Option(
      names = "--task",
      paramLabel = "TASK",
      converter = Names.class,
      completionCandidates = Names.class,
      description =
          "One of ${COMPLETION-CANDIDATES}: whether the model gives a class, a number or tags. Default: classification.")
  private String task = Classification.NAME;

  @Option(
      names = "--tolerance",
      paramLabel = "T|T%",
      description = "For regression: an answer is wrong if it is further than this from its label.")
  private @Nullable String tolerance;

  /** Lists and reads the values of {@code --task}. */
  static final class Names implements Iterable<String>, ITypeConverter<String> {
    private static final List<String> ALL =
        List.of(Classification.NAME, Regression.NAME, MultiLabel.NAME);

    @Override
    public Iterator<String> iterator() {
      return ALL.iterator();
    }

    @Override
    public String convert(String text) {
      return Choices.among(ALL, name -> name, text);
    }
  }

  /** Empty for classes. {@code named} are the values of --classes. */
  public Optional<TaskChoice> choice(List<String> named, PolicyOptions policy) {
    if (task.equals(Regression.NAME) != (tolerance != null)) {
      throw new BadInputException(
          "--task regression and --tolerance go together; give both, as in --task regression --tolerance 2.5 or --tolerance 10%");
    }
    if (task.equals(Classification.NAME)) {
      return Optional.empty();
    }
    policy.refuseClassFlags(task);
    if (tolerance == null) {
      return Optional.of(
          new TaskChoice.OfTags(
              named, policy.threshold().map(TaskOptions::tagThreshold).orElse(0.5)));
    }
    if (!named.isEmpty() || policy.threshold().isPresent()) {
      throw new BadInputException(
          "--classes and --threshold mean nothing for --task regression; leave them out");
    }
    return Optional.of(new TaskChoice.OfNumbers(Tolerance.parse(tolerance)));
  }

  public static double tagThreshold(String text) {
    double threshold = Numbers.parse(text.strip());
    if (!(threshold > 0 && threshold < 1)) {
      throw new BadInputException(
          "the threshold is %s; give one probability between 0 and 1, for all tags"
              .formatted(quote(text)));
    }
    return threshold;
  }
}
