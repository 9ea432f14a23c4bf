package dev.mutarank.engine.task.internal;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.ClassNames;
import dev.mutarank.engine.files.TableFiles;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What {@code --task} and its flags ask for, before any file is read. */
public sealed interface TaskChoice {
  /** The task, once its labels and predictions are known. */
  TargetTask of(Collection<String> labels, List<AnswerFile> logs);

  default AnswerFile open(Path predictions, TableFiles files) {
    return AnswerFile.open(predictions, files, this instanceof OfTags);
  }

  /** A label in the task's spelling, which needs no more than the choice. */
  String checked(String label);

  record OfNumbers(Tolerance tolerance) implements TaskChoice {
    @Override
    public TargetTask of(Collection<String> labels, List<AnswerFile> logs) {
      return new Regression(tolerance);
    }

    @Override
    public String checked(String label) {
      return new Regression(tolerance).checked(label);
    }
  }

  /** Unless the user has {@code named} the tags, they are those of the files. */
  record OfTags(List<String> named, double threshold) implements TaskChoice {
    @Override
    public TargetTask of(Collection<String> labels, List<AnswerFile> logs) {
      Set<String> labeled = new TreeSet<>();
      labels.forEach(label -> labeled.addAll(TagList.parse(label)));
      if (named.isEmpty()) {
        requireBars(labeled);
      }
      Set<String> tags = new TreeSet<>();
      named.forEach(name -> tags.add(TagList.tag(name)));
      for (AnswerFile log : named.isEmpty() ? logs : List.<AnswerFile>of()) {
        Set<String> own = log.tags(labeled);
        requireBars(own);
        if (!labeled.isEmpty() && Collections.disjoint(own, labeled)) {
          throw new BadInputException(
              "%s names none of the labels' tags, such as %s; name each column after its tag, or list the tags in a column named predicted"
                  .formatted(log.path(), quote(labeled.iterator().next())));
        }
        tags.addAll(own);
        tags.addAll(log.hasLists() ? labeled : Set.of());
      }
      if (tags.isEmpty() || tags.size() > MultiLabel.MOST_TAGS) {
        throw new BadInputException(
            "found %s different tags, and there must be 1 to %s; check the labels and predictions, or merge rare tags"
                .formatted(tags.size(), MultiLabel.MOST_TAGS));
      }
      return new MultiLabel(ClassNames.sorted(tags), threshold);
    }

    @Override
    public String checked(String label) {
      return TagList.spell(TagList.parse(label));
    }

    /** A list with another separator would silently become one more tag. */
    private static void requireBars(Set<String> tags) {
      for (String tag : tags) {
        List<String> parts = Stream.of(tag.split("[,;]")).map(String::strip).toList();
        List<String> words = List.of(tag.split(" +"));
        if ((parts.size() > 1 && parts.stream().anyMatch(tags::contains))
            || (words.size() > 1 && tags.containsAll(words))) {
          throw new BadInputException(
              "%s seems to be several tags; join them as a|b, or write a JSON list. If it is one tag, name all tags with --classes"
                  .formatted(quote(tag)));
        }
      }
    }
  }
}
