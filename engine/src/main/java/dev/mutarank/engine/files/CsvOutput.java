package dev.mutarank.engine.files;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Writes CSV files that a spreadsheet shows as text and never runs as a formula. */
public final class CsvOutput {
  private static final String FORMULA_STARTS = "=+-@\t\r";

  private CsvOutput() {}

  public static void write(Path file, List<String> header, Stream<List<String>> rows) {
    AtomicFile.write(
        file,
        out -> {
          CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
          Stream.concat(Stream.of(header), rows)
              .forEachOrdered(row -> csv.writeRecord(row.stream().map(CsvOutput::escape).toList()));
          csv.flush();
        });
  }

  /** Undoes the escape, so that ids in a file of ours can be read back. */
  static String unescape(String cell) {
    return cell.startsWith("'") && isFormula(cell.substring(1)) ? cell.substring(1) : cell;
  }

  private static String escape(String cell) {
    return isFormula(cell) ? "'" + cell : cell;
  }

  private static boolean isFormula(String cell) {
    return !cell.isEmpty() && FORMULA_STARTS.indexOf(cell.charAt(0)) >= 0 && !Numbers.isPlain(cell);
  }
}
