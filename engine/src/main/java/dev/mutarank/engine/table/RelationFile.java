package dev.mutarank.engine.table;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.Numbers;
import dev.mutarank.engine.files.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads relations, one sentence a line. */
public final class RelationFile {
  private static final int MOST = 100;
  private static final int LARGEST = 1 << 20;
  private static final double ROUNDING = 1e-4;
  private static final String SCORE = "(?:the (?:score|probability) (?:of|for) )?";
  private static final Pattern TOLERANT =
      Pattern.compile("(?i)(.*?)(?: by more than (0?[.,]\\d+))?\\.?");
  private static final Pattern MONOTONE =
      Pattern.compile("(?i)(raising|lowering) (.+) never (raises|lowers) " + SCORE + "(.+)");
  private static final Pattern INVARIANT =
      Pattern.compile("(?i)(swapping|permutative over) (.+?)(?: changes nothing)?");
  private static final Pattern OVER_LIST =
      Pattern.compile(
          "(?i)(additive|multiplicative|invertive|inclusive|exclusive) over (.+) for "
              + SCORE
              + "(.+)");
  private static final List<String> EXAMPLES =
      List.of(
          "raising income never lowers approve",
          "lowering debt never lowers approve by more than 0.01",
          "swapping sex changes nothing",
          "permutative over q1, q2, q3",
          "additive over q1, q2, q3 for approve");

  private final Columns columns;
  private final List<String> classes;

  private RelationFile(Columns columns, List<String> classes) {
    this.columns = columns;
    this.classes = classes;
  }

  /** Blank lines, and those that start with #, are passed over. */
  public static List<Relation> read(Path file, Columns columns, List<String> classes) {
    List<String> lines = lines(file);
    Map<String, Relation> relations = new LinkedHashMap<>();
    for (int i = 0; i < lines.size(); i++) {
      String line =
          lines.get(i).replaceAll("[\\s\\p{Z}]+", " ").replaceFirst(" #( .*)?$", "").strip();
      try {
        if (!line.isEmpty() && !line.startsWith("#")) {
          relations.put(line, new RelationFile(columns, classes).parse(line));
        }
      } catch (BadInputException e) {
        throw new BadInputException(file + " line " + (i + 1) + ": " + e.getMessage(), e.example());
      }
    }
    if (relations.isEmpty() || relations.size() > MOST) {
      throw new BadInputException(
          file
              + " has "
              + relations.size()
              + " relations; write 1 to "
              + MOST
              + ", one a line, as below",
          EXAMPLES);
    }
    return List.copyOf(relations.values());
  }

  private static List<String> lines(Path file) {
    try {
      return TextFile.read(file, LARGEST)
          .orElseThrow(
              () ->
                  new BadInputException(file + " is larger than 1 MiB; name the file of relations"))
          .lines()
          .toList();
    } catch (IOException e) {
      throw BadInputException.cannot("read", file, e);
    }
  }

  private Relation parse(String line) {
    Matcher tolerant = TOLERANT.matcher(line);
    String sentence = tolerant.matches() ? tolerant.group(1) : line;
    double tolerance =
        tolerant.matches() && tolerant.group(2) != null
            ? Double.parseDouble(tolerant.group(2).replace(',', '.'))
            : ROUNDING;
    Matcher words =
        Stream.of(MONOTONE, INVARIANT, OVER_LIST)
            .map(form -> form.matcher(sentence))
            .filter(Matcher::matches)
            .findFirst()
            .orElseThrow(
                () ->
                    new BadInputException(
                        quote(line) + " is no relation; write it as one of these", EXAMPLES));
    Relation.Change change =
        Relation.Change.valueOf(words.group(1).replaceFirst(" .*", "").toUpperCase(Locale.ROOT));
    List<Integer> named = columnsOf(words.group(2));
    boolean monotone = words.pattern().equals(MONOTONE);
    Relation relation =
        new Relation(
            line,
            change,
            named,
            words.groupCount() > 2 ? classOf(words.group(words.groupCount())) : -1,
            monotone ? (words.group(3).equalsIgnoreCase("lowers") ? 1 : -1) : change.direction,
            tolerance);
    if ((monotone || change == Relation.Change.SWAPPING) && named.size() > 1) {
      throw new BadInputException(
          "name one column a line; for several together, use 'additive over' or 'permutative over'");
    }
    if (change == Relation.Change.PERMUTATIVE && named.size() < 2) {
      throw new BadInputException("name two or more columns to permute");
    }
    named.forEach(column -> checkType(columns.get(column), relation.change()));
    return relation;
  }

  private List<Integer> columnsOf(String names) {
    List<String> read = columns.names().subList(0, columns.required());
    return (Columns.find(bare(names), read).isPresent()
            ? Stream.of(names)
            : Pattern.compile(", ?(?:and )?| and ").splitAsStream(names))
        .map(
            name ->
                Columns.find(bare(name), read)
                    .orElseThrow(
                        () ->
                            new BadInputException(
                                "the model reads no column %s; use one of %s"
                                    .formatted(quote(bare(name)), String.join(", ", read)))))
        .map(read::indexOf)
        .distinct()
        .toList();
  }

  private int classOf(String name) {
    int found = Math.max(classes.indexOf(name), classes.indexOf(Numbers.wholeForm(bare(name))));
    if (found < 0) {
      throw new BadInputException(
          "the model has no class %s; use one of %s"
              .formatted(quote(bare(name)), String.join(", ", classes)));
    }
    return found;
  }

  private static void checkType(Column column, Relation.Change change) {
    if (column.type() == Column.Type.TEXT
        || (column.type() == Column.Type.CATEGORY && change != Relation.Change.SWAPPING)) {
      throw new BadInputException(
          "column "
              + quote(column.name())
              + " holds no numbers; a category can only be swapped, and free text not even that");
    }
  }

  /** Without the quotes or stars that people put around a name. */
  private static String bare(String name) {
    return name.strip().replaceAll("^[\"'`*“‘]+|[\"'`*”’]+$", "");
  }
}
