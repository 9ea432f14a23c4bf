package dev.mutarank.benchmarks;

import dev.mutarank.engine.kind.Input;
import dev.mutarank.streams.kafka.Topic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the fault suite sends: inputs, among them poisonous ones, and labels before and after
 * theirs.
 */
final class Traffic {
  private static final int ONE_POISONOUS_IN = 500;
  private static final int ONE_LABELED_IN = 50;
  private static final int LABEL_DELAY = 1_000;

  private final Workload workload;
  private final int variant;
  private final Map<String, String> labels = new HashMap<>();

  /** Each {@code variant} gives the same ids other rows and labels. */
  Traffic(Workload workload, int variant) {
    this.workload = workload;
    this.variant = variant;
  }

  static boolean isPoisonous(int number) {
    return number % ONE_POISONOUS_IN == 7;
  }

  Input input(int number) {
    Input sound =
        new Input(String.valueOf(number), workload.inputs().apply(number + variant).data());
    List<String> poisons =
        List.of(
            sound.data().substring(0, 20),
            "[]",
            sound.data().replaceFirst("\"age\":[^,]*", "\"age\":\"old\""));
    return isPoisonous(number)
        ? new Input(sound.id(), poisons.get(number / ONE_POISONOUS_IN % poisons.size()))
        : sound;
  }

  /** Sends the labels that are due before the sender's next input. */
  void label(Sender sender) {
    int number = sender.sent();
    if (number % ONE_LABELED_IN == 0) {
      boolean overtakes = number % (5 * ONE_LABELED_IN) == 0 || number < LABEL_DELAY;
      String id = String.valueOf(overtakes ? number : number - LABEL_DELAY);
      labels.putIfAbsent(id, number % 3 == variant ? "yes" : "no");
      sender.write(Topic.LABELS, id, "{\"label\":\"" + labels.get(id) + "\"}");
    }
  }

  Map<String, String> labels() {
    return labels;
  }
}
