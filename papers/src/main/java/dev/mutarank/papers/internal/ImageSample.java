package dev.mutarank.papers.internal;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.picture.Picture;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The clean images of a generated set: a random draw that takes the classes in turn. */
public final class ImageSample {
  /** How many the thesis draws. */
  public static final int USUAL_SIZE = 2_000;

  private final ImageBundle bundle;
  private final Map<String, String> drawn;
  private final Map<String, Picture> found = new HashMap<>();

  record Image(String id, String label, Picture picture) {}

  /** Draws up to {@code size} of the labels that are classes of the bundle. */
  public ImageSample(ImageBundle bundle, Map<String, String> labels, int size, long seed) {
    this.bundle = bundle;
    Map<String, String> usable = new LinkedHashMap<>(labels);
    usable.values().retainAll(Set.copyOf(bundle.settings().classes()));
    drawn = balanced(usable, size, seed);
  }

  /** In random order. A class that runs out leaves its turns to the others. */
  static Map<String, String> balanced(Map<String, String> labels, int size, long seed) {
    Map<String, String> shuffled = new LinkedHashMap<>();
    Map<String, Integer> met = new HashMap<>();
    Map<String, Integer> turns = new HashMap<>();
    for (Map.Entry<String, String> label :
        Seeds.sample(List.copyOf(labels.entrySet()), labels.size(), Seeds.stream(seed, "sets"))) {
      shuffled.put(label.getKey(), label.getValue());
      turns.put(label.getKey(), met.merge(label.getValue(), 1, Integer::sum));
    }
    Set<String> first =
        shuffled.keySet().stream()
            .sorted(Comparator.comparingInt(id -> requireNonNull(turns.get(id))))
            .limit(size)
            .collect(Collectors.toSet());
    shuffled.keySet().retainAll(first);
    return shuffled;
  }

  /** The ids whose inputs it waits for. */
  public Set<String> ids() {
    return Set.copyOf(drawn.keySet());
  }

  /** Takes one of those inputs, or refuses it by its id. */
  public void add(Input input) {
    try {
      found.put(input.id(), bundle.decode(input));
    } catch (BadInputException e) {
      throw new BadInputException(
          "image " + BadInputException.quote(input.id()) + ": " + e.getMessage(), e);
    }
  }

  /** How many images it has been given. */
  public int size() {
    return found.size();
  }

  ImageBundle bundle() {
    return bundle;
  }

  List<Image> images() {
    return drawn.entrySet().stream()
        .filter(one -> found.containsKey(one.getKey()))
        .map(
            one -> new Image(one.getKey(), one.getValue(), requireNonNull(found.get(one.getKey()))))
        .toList();
  }
}
