package dev.mutarank.engine.task.internal;

import static dev.mutarank.engine.BadInputException.quote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.internal.NestedCell;
import dev.mutarank.schemas.internal.Names;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads and spells a set of tags. */
final class TagList {
  /** The spelling of no tags, since an empty label is no label. */
  static final String NONE = "(none)";

  /** As for any label. */
  static final int LONGEST = 1024;

  private static final Pattern TUPLE = Pattern.compile("(?s)\\((['\"].*|[\\d, ]*)\\)");
  private static final Pattern LIKE_A_LIST = Pattern.compile("(?s)[\\[{].*|.*\\|.*");

  private TagList() {}

  /** Reads tags joined by "|", or a list as JSON writes it, or Python a list or a tuple. */
  static SortedSet<String> parse(String text) {
    String list = text.strip();
    if (TUPLE.matcher(list).matches()) {
      return parse("[" + list.substring(1, list.length() - 1).replaceFirst(",$", "") + "]");
    }
    if (list.startsWith("[") || list.startsWith("{")) {
      return of(NestedCell.of(list).orElseThrow(() -> malformed(list)));
    }
    return distinct(
        list.isEmpty() || list.equals(NONE) ? List.of() : List.of(list.split("\\|", -1)), list);
  }

  static SortedSet<String> of(JsonNode tags) {
    if (tags.isValueNode()) {
      return parse(tags.asText());
    }
    if (!tags.isArray()
        || !tags.valueStream().allMatch(tag -> tag.isTextual() || tag.isIntegralNumber())) {
      throw malformed(tags.toString());
    }
    return distinct(tags.valueStream().map(JsonNode::asText).toList(), tags.toString());
  }

  /** The tags of a stored answer or label, which is never refused. */
  static Set<String> ofStored(String text) {
    try {
      return parse(text);
    } catch (BadInputException e) {
      return Set.of(text);
    }
  }

  /** Sorted, so that equal sets are equal texts. */
  static String spell(Collection<String> tags) {
    return tags.isEmpty() ? NONE : tags.stream().sorted().collect(Collectors.joining("|"));
  }

  /** One tag in its one spelling. */
  static String tag(String name) {
    String tag = Names.of(name);
    if (tag.isEmpty() || tag.equals(NONE) || LIKE_A_LIST.matcher(tag).matches()) {
      throw new BadInputException(
          "%s cannot be a tag, since it is empty or %s, holds a | or starts with a bracket; correct it"
              .formatted(quote(name), NONE));
    }
    return tag;
  }

  private static SortedSet<String> distinct(List<String> names, String list) {
    if (names.stream().anyMatch(String::isBlank)) {
      throw malformed(list);
    }
    SortedSet<String> tags = new TreeSet<>();
    for (String name : names) {
      if (!tags.add(tag(name))) {
        throw new BadInputException(
            "%s has the tag %s twice; name each tag that applies once, and give no row of zeros and ones"
                .formatted(quote(list), quote(name)));
      }
    }
    if (spell(tags).length() > LONGEST) {
      throw new BadInputException(
          "the tags %s have over %d characters together; shorten their names"
              .formatted(quote(list), LONGEST));
    }
    return tags;
  }

  private static BadInputException malformed(String text) {
    return new BadInputException(
        "%s is no list of tags; write their names as a|b or [\"a\", \"b\"], and [] for none"
            .formatted(quote(text)));
  }
}
