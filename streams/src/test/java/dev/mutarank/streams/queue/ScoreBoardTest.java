package dev.mutarank.streams.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.rank.Ranked;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ScoreBoardTest {
  @Property(tries = 100, seed = "1")
  void aShortHeadGivesTheSameOrderAsAFullSort(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 9) int head) {
    Random random = new Random(seed);
    ScoreBoard<Ranked> board = new ScoreBoard<>(Ranked::id, Ranked.ORDER, head);
    Map<String, Ranked> all = new HashMap<>();
    for (int step = 0; step < 200; step++) {
      Ranked item = new Ranked("i" + random.nextInt(30), random.nextInt(8), "", "");
      if (random.nextInt(3) == 0) {
        board.remove(item.id());
        all.remove(item.id());
      } else {
        board.put(item);
        all.put(item.id(), item);
      }
      if (step % 7 == 0) {
        assertThat(board.stream())
            .containsExactlyElementsOf(all.values().stream().sorted(Ranked.ORDER).toList());
      }
    }
  }
}
