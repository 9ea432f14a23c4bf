package dev.mutarank.app.internal.settings;

import java.util.Comparator;
import java.util.Optional;
import java.util.Set;

/** Finds the flag that a misspelt one was meant to be. */
final class Spelling {
  /** In a shorter flag two slips make another word: host is not meant by home. */
  private static final int LONG_FLAG = 10;

  private Spelling() {}

  static Optional<String> meant(String flag, Set<String> flags) {
    return flags.stream()
        .filter(known -> slips(flag, known) <= (known.length() < LONG_FLAG ? 1 : 2))
        .min(
            Comparator.comparingInt((String known) -> slips(flag, known))
                .thenComparing(known -> known));
  }

  /** How many letters are added, dropped, changed or swapped with their neighbour. */
  private static int slips(String one, String other) {
    int[][] table = new int[one.length() + 1][other.length() + 1];
    for (int i = 0; i <= one.length(); i++) {
      for (int j = 0; j <= other.length(); j++) {
        if (i == 0 || j == 0) {
          table[i][j] = i + j;
          continue;
        }
        int changed = table[i - 1][j - 1] + (one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1);
        table[i][j] = Math.min(changed, 1 + Math.min(table[i - 1][j], table[i][j - 1]));
        if (i > 1
            && j > 1
            && one.charAt(i - 1) == other.charAt(j - 2)
            && one.charAt(i - 2) == other.charAt(j - 1)) {
          table[i][j] = Math.min(table[i][j], table[i - 2][j - 2] + 1);
        }
      }
    }
    return table[one.length()][other.length()];
  }
}
