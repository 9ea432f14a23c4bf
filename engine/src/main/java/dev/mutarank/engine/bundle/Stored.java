package dev.mutarank.engine.bundle;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.deep.DeepKind;
import dev.mutarank.engine.deep.DeepParts;
import dev.mutarank.engine.deep.Medium;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.image.ImageMedium;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Surroundings;
import dev.mutarank.engine.node.NodeKind;
import dev.mutarank.engine.node.NodeParts;
import dev.mutarank.engine.node.NodeSelection;
import dev.mutarank.engine.node.NodeSurroundings;
import dev.mutarank.engine.sequence.SequenceMedium;
import dev.mutarank.engine.source.Source;
import dev.mutarank.engine.table.Related;
import dev.mutarank.engine.table.TableKind;
import dev.mutarank.engine.table.TableParts;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.text.TextMedium;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** What a bundle needs of each kind of input that it may hold. */
sealed interface Stored {
  static Stored of(String kind, ArchiveReader archive) {
    return switch (kind) {
      case NodeKind.NAME -> new Nodes(archive);
      case TableKind.NAME -> new Table(archive);
      case ImageMedium.NAME -> new Deep(archive, ImageMedium::read);
      case TextMedium.NAME -> new Deep(archive, TextMedium::read);
      case SequenceMedium.NAME -> new Deep(archive, SequenceMedium::read);
      default ->
          throw new BadInputException(
              "the bundle is for inputs of the kind "
                  + BadInputException.quote(kind)
                  + "; upgrade mutarank");
    };
  }

  Kind<?> kind(Compute compute);

  Surroundings surroundings();

  /** Tells whether the mutants were trained on an input, or the graph has it. */
  Predicate<String> holds();

  /** Hands over the selected inputs, if they have a content of their own. */
  default void forEachInput(Selection selection, Consumer<Input> action) {}

  /** Hands the selected inputs to the scoring that {@code start} makes for their kind. */
  void score(
      Selection selection, Compute compute, Function<Kind<?>, Scoring> start, Progress progress);

  /** Nodes of the bundle's graph, or of a changed one. */
  record Nodes(ArchiveReader archive) implements Stored {
    @Override
    public Kind<?> kind(Compute compute) {
      return new NodeKind(NodeParts.read(archive), compute);
    }

    @Override
    public Surroundings surroundings() {
      return new NodeSurroundings(archive);
    }

    @Override
    public Predicate<String> holds() {
      return surroundings()::startedWith;
    }

    @Override
    public void score(
        Selection selection, Compute compute, Function<Kind<?>, Scoring> start, Progress progress) {
      NodeSelection nodes =
          NodeSelection.of(
              NodeParts.read(archive), selection.inputs(), selection.graph(), compute, progress);
      List<Input> inputs =
          nodes.inputs().stream().filter(input -> selection.wanted().test(input.id())).toList();
      Scoring scoring = start.apply(nodes.kind());
      for (int i = 0; i < inputs.size(); i++) {
        scoring.add(inputs.get(i), BadInputException::new, i, inputs.size());
      }
      scoring.finish(inputs.size());
    }
  }

  /** Rows of a table. */
  record Table(ArchiveReader archive) implements Stored {
    @Override
    public Kind<?> kind(Compute compute) {
      return Related.read(new TableKind(TableParts.read(archive), List.of(), compute), archive);
    }

    @Override
    public void forEachInput(Selection selection, Consumer<Input> action) {
      TableFiles.Table table =
          TableParts.read(archive)
              .columns()
              .open(selection.inputs().orElseThrow(), selection.table(), Progress.SILENT);
      table.forEach(
          (id, row) -> {
            if (selection.wanted().test(id)) {
              action.accept(new Input(id, table.fields(row).toString()));
            }
          });
    }

    @Override
    public Surroundings surroundings() {
      return Surroundings.NONE;
    }

    @Override
    public Predicate<String> holds() {
      return Set.copyOf(TableParts.readIds(archive))::contains;
    }

    @Override
    public void score(
        Selection selection, Compute compute, Function<Kind<?>, Scoring> start, Progress progress) {
      Path file =
          selection
              .inputs()
              .orElseThrow(
                  () ->
                      new BadInputException(
                          "the bundle is for table rows; name their file with --inputs"));
      TableKind kind = new TableKind(TableParts.read(archive), List.of(), compute);
      TableFiles.Table table = kind.columns().open(file, selection.table(), progress);
      Scoring scoring = start.apply(Related.read(kind, archive));
      AtomicLong rows = new AtomicLong();
      table.file().forEach(row -> rows.incrementAndGet());
      AtomicLong done = new AtomicLong();
      table.forEach(
          (id, row) -> {
            long place = done.getAndIncrement();
            if (selection.wanted().test(id)) {
              scoring.add(
                  new Input(id, table.fields(row).toString()), row::fault, place, rows.get());
            }
          });
      scoring.finish(rows.get());
    }
  }

  /** Images, texts or sequences. */
  record Deep(ArchiveReader archive, BiFunction<ArchiveReader, Compute, Medium<?>> medium)
      implements Stored {
    @Override
    public Kind<?> kind(Compute compute) {
      return new DeepKind<>(medium.apply(archive, compute), DeepParts.read(archive), compute);
    }

    @Override
    public Surroundings surroundings() {
      return Surroundings.NONE;
    }

    @Override
    public Predicate<String> holds() {
      return Set.copyOf(DeepParts.readIds(archive))::contains;
    }

    @Override
    public void score(
        Selection selection, Compute compute, Function<Kind<?>, Scoring> start, Progress progress) {
      Source source = open(selection);
      Scoring scoring = start.apply(kind(compute));
      source.warnOfLeftOut(progress);
      long total = source.count();
      AtomicLong done = new AtomicLong();
      source.forEach(
          entry -> {
            long place = done.getAndIncrement();
            if (selection.wanted().test(entry.id())) {
              entry
                  .read(Function.identity(), scoring::refuse)
                  .ifPresent(input -> scoring.add(input, entry.fault(), place, total));
            }
          });
      scoring.finish(total);
    }

    @Override
    public void forEachInput(Selection selection, Consumer<Input> action) {
      open(selection)
          .forEach(
              entry -> {
                if (selection.wanted().test(entry.id())) {
                  action.accept(new Input(entry.id(), entry.data().get()));
                }
              });
    }

    private Source open(Selection selection) {
      DeepParts.Naming naming = DeepParts.readSettings(archive).naming();
      return naming.open(
          selection
              .inputs()
              .orElseThrow(
                  () ->
                      new BadInputException(
                          "name the folder, array or table of inputs with --inputs")),
          selection.table());
    }
  }
}
