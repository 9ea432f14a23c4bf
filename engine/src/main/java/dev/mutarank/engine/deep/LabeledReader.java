package dev.mutarank.engine.deep;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.files.KnownLabels;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.source.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Reads a source a batch at a time, and keeps little of each input.
 *
 * @param <T> the medium's input
 */
final class LabeledReader<T> {
  private final Medium<T> medium;
  private final Study.Sources sources;
  private final Consumer<BadInputException> onBadInput;
  private final Progress progress;
  private final Map<String, Taken> taken = new HashMap<>();
  private final List<Waiting<T>> batch = new ArrayList<>();
  private final List<String> others = new ArrayList<>();
  private final NavigableMap<Integer, Input> kept = new TreeMap<>();
  private long keptCharacters;

  record Taken(
      long signature, Medium.Reading reading, Function<SplittableRandom, float[]> lesson) {}

  private record Waiting<T>(String id, T decoded) {}

  LabeledReader(
      Medium<T> medium,
      Study.Sources sources,
      Consumer<BadInputException> onBadInput,
      Progress progress) {
    this.onBadInput = onBadInput;
    this.medium = medium;
    this.sources = sources;
    this.progress = progress;
  }

  /**
   * The labeled inputs, of which there is at least one unless there are no labels. The first of
   * {@code reference} are also {@link #kept} whole, up to a size.
   */
  Map<String, Taken> labeled(KnownLabels labels, List<String> reference, long mostCharacters) {
    Map<String, Integer> places =
        IntStream.range(0, reference.size())
            .boxed()
            .collect(Collectors.toMap(reference::get, place -> place));
    Set<String> missing = new TreeSet<>(labels.byId().keySet());
    sources
        .data()
        .forEach(
            entry -> {
              if (missing.remove(entry.id())) {
                take(
                    entry,
                    (input, decoded) -> {
                      batch.add(new Waiting<>(input.id(), decoded));
                      Optional.ofNullable(places.get(input.id()))
                          .ifPresent(place -> keep(place, input, mostCharacters));
                    });
                if (batch.size() >= medium.batchSize()) {
                  flush(labels.byId().size());
                }
              } else if (!sources.labels().byId().containsKey(entry.id())) {
                others.add(entry.id());
              }
            });
    if (!missing.isEmpty()) {
      throw new BadInputException(
          "%s labels the id %s, which --data does not have; add that input, or remove its label"
              .formatted(labels.path(), BadInputException.quote(missing.iterator().next())));
    }
    flush(taken.size() + batch.size());
    if (taken.isEmpty() && !labels.byId().isEmpty()) {
      throw new BadInputException(
          labels.path() + " labels no input that can be read; add some labels");
    }
    return taken;
  }

  /** A sample of those that {@link #labeled} passed over. */
  List<Input> unlabeled(int count, long seed) {
    Set<String> sample = Set.copyOf(Seeds.sample(others, count, Seeds.stream(seed, "others")));
    List<Input> inputs = new ArrayList<>();
    if (!sample.isEmpty()) {
      sources
          .data()
          .forEach(
              entry -> {
                if (sample.contains(entry.id())) {
                  take(entry, (input, decoded) -> inputs.add(input));
                }
              });
    }
    return inputs;
  }

  Map<String, Input> kept() {
    return kept.values().stream().collect(Collectors.toMap(Input::id, input -> input));
  }

  /**
   * Files come sorted by class, so what must go is chosen by its place in the reference, and not by
   * its arrival.
   */
  private void keep(int place, Input input, long mostCharacters) {
    kept.put(place, input);
    keptCharacters += input.data().length();
    while (keptCharacters > mostCharacters) {
      keptCharacters -= requireNonNull(kept.pollLastEntry()).getValue().data().length();
    }
  }

  private void take(Entry entry, BiConsumer<Input, T> action) {
    entry
        .read(input -> Map.entry(input, medium.decode(sources.naming().content(input))), onBadInput)
        .ifPresent(read -> action.accept(read.getKey(), read.getValue()));
  }

  private void flush(int total) {
    if (!batch.isEmpty()) {
      Iterator<Medium.Reading> readings =
          medium.read(batch.stream().map(Waiting::decoded).toList()).iterator();
      batch.forEach(
          one ->
              taken.put(
                  one.id(),
                  new Taken(
                      medium.signature(one.decoded()),
                      readings.next(),
                      medium.lesson(one.decoded()))));
      batch.clear();
    }
    progress.advance("Reading the labeled inputs", taken.size(), total);
  }
}
