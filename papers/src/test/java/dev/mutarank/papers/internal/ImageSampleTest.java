package dev.mutarank.papers.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class ImageSampleTest {
  @Property(tries = 100, seed = "1")
  void aClassFallsBehindOnlyWhenItRunsOut(
      @ForAll @Size(min = 1, max = 60) List<@IntRange(max = 4) Integer> classes,
      @ForAll @IntRange(min = 1, max = 70) int size,
      @ForAll long seed) {
    Map<String, String> labels = new LinkedHashMap<>();
    classes.forEach(label -> labels.put("i" + labels.size(), label.toString()));

    Map<String, String> drawn = ImageSample.balanced(labels, size, seed);

    assertThat(drawn).hasSize(Math.min(size, labels.size()));
    assertThat(labels).containsAllEntriesOf(drawn);
    int most =
        labels.values().stream()
            .mapToInt(label -> Collections.frequency(drawn.values(), label))
            .max()
            .orElseThrow();
    for (String label : labels.values()) {
      assertThat(Collections.frequency(drawn.values(), label))
          .isGreaterThanOrEqualTo(
              Math.min(most - 1, Collections.frequency(labels.values(), label)));
    }
  }
}
