package dev.mutarank.streams.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.schemas.Priority;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class QueueViewTest {
  @Property(tries = 200, seed = "1")
  void showsTheOldestOfEachUnlabeledGroupWhateverTheOrderOfEvents(@ForAll long seed) {
    Random random = new Random(seed);
    QueueView view = new QueueView();
    Map<String, Priority> pending = new HashMap<>();
    Map<String, String> labeled = new HashMap<>();
    for (int step = 0; step < 60; step++) {
      String id = "i" + random.nextInt(12);
      String signature = List.of("", "a", "b", "c").get(random.nextInt(4));
      int event = random.nextInt(10);
      if (event < 6) {
        pending.put(
            id,
            new Priority(
                1,
                id,
                random.nextFloat(),
                "",
                "",
                "",
                1,
                random.nextInt(3),
                "",
                0,
                "",
                signature,
                event == 0,
                0,
                0));
        view.record(id, pending.get(id).encode());
      } else if (event < 8) {
        pending.remove(id);
        view.record(id, null);
      } else {
        String value = signature.isEmpty() || event == 8 ? null : signature;
        labeled.put(id, value);
        view.settle(id, value == null ? null : value.getBytes(UTF_8));
      }
    }

    List<Priority> expected = new ArrayList<>();
    pending.values().stream()
        .sorted(Comparator.comparingLong(Priority::admittedAt).thenComparing(Priority::id))
        .collect(
            Collectors.groupingBy(
                item -> item.audit() || item.signature().isEmpty() ? item.id() : item.signature()))
        .forEach(
            (group, items) -> {
              if (!labeled.containsValue(group)) {
                expected.add(items.get(0).representing(items.size() - 1));
              }
            });
    assertThat(view.top(99)).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(view.topUncollapsed(99)).containsExactlyInAnyOrderElementsOf(pending.values());
    assertThat(view.audits(99))
        .containsExactlyInAnyOrderElementsOf(
            pending.values().stream().filter(Priority::audit).toList());
  }
}
