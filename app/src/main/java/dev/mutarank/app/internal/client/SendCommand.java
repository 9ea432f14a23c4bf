package dev.mutarank.app.internal.client;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.FileIdOption;
import dev.mutarank.app.internal.options.GraphOptions;
import dev.mutarank.app.internal.options.KafkaOptions;
import dev.mutarank.app.internal.options.TableOptions;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.bundle.BadRows;
import dev.mutarank.engine.bundle.internal.KindProvider;
import dev.mutarank.engine.bundle.internal.Kinds;
import dev.mutarank.engine.files.JsonLines;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.internal.Registries;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.streams.Feed;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "send",
    description =
        "Send inputs, labels, a challenger's answers or graph updates from files to a running pipeline.")
public final class SendCommand extends ConsoleCommand {

  @Option(
      names = "--inputs",
      paramLabel = "PATH",
      description =
          "A table, a folder of images or texts, an array, a list of node ids, or a graph folder for all of its nodes, edges or whole graphs.")
  private @Nullable Path inputs;

  @Option(
      names = "--labels",
      paramLabel = "FILE",
      description = "Labels, as id,label. Each takes its input out of the queue.")
  private @Nullable Path labels;

  @Option(names = "--author", paramLabel = "NAME", description = "Who made the labels.")
  private String author = "";

  @Option(
      names = "--graph",
      paramLabel = "FILE",
      description = "Added, changed and removed nodes and edges, as JSON Lines. They go first.")
  private @Nullable Path graph;

  @Option(
      names = "--model-version",
      paramLabel = "NAME",
      description = "The version of the model that answered the inputs.")
  private @Nullable String modelVersion;

  @Option(
      names = "--challenger",
      paramLabel = "FILE",
      description =
          "What another model answered for inputs that are sent too, before or after. Send it alone, and name it with --model-version.")
  private @Nullable Path challenger;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description =
          "What a graph folder's inputs are: graph for its nodes, edge or whole-graph. Default: what the pipeline serves.")
  private @Nullable String kind;

  @Mixin private GraphOptions graphFiles;
  @Mixin private TableOptions table;
  @Mixin private FileIdOption fileIds;
  @Mixin private KafkaOptions kafka;

  @Override
  protected void run(Terminal terminal) throws InterruptedException {
    Served served = new Served(kafka);
    if (challenger != null) {
      sendChallenger(challenger, served, terminal);
      return;
    }
    if (inputs == null && labels == null && graph == null) {
      throw new BadInputException(
          "there is nothing to send; give --inputs, --labels, --graph or --challenger");
    }

    TableFiles files = table.files(List.of());
    List<LabelRecord> records = new ArrayList<>();
    if (labels != null) {
      served
          .labels(labels, files)
          .forEach((id, label) -> records.add(new LabelRecord(id, label, false, author, 0L)));
    }
    EarlierIds.restore(records, kafka::deployment);
    // A first pass checks every input, so that a bad file sends nothing and a large one takes no
    // memory.
    AtomicLong count = new AtomicLong();
    Optional<KindProvider> kindOfFolder = kindOfFolder(served);
    Set<String> labeled = records.stream().map(LabelRecord::getId).collect(Collectors.toSet());
    Optional<InputFiles> source =
        Optional.ofNullable(inputs)
            .map(
                path ->
                    new InputFiles(
                        path,
                        table,
                        fileIds,
                        labeled,
                        served,
                        new InputFiles.GraphReading(kindOfFolder, graphFiles.files())));
    source.ifPresent(one -> one.forEach(terminal, input -> count.incrementAndGet()));
    if (kindOfFolder.filter(one -> !one.holdsInputs()).isPresent()) {
      terminal.note(
          "Sending inputs of the kind %s; the pipeline skips the ids that its bundle has labels for"
              .formatted(kindOfFolder.get().flag()));
    } else if (isGraphFolder()) {
      terminal.note(
          "Sending node ids only; workers score them on their own graph, which --graph changes, and skip those that the bundle has labels for");
    }
    if (graph != null) {
      sendUpdates(graph, terminal);
    }
    Feed.send(
        kafka.deployment(),
        action ->
            source.ifPresent(
                one -> one.forEach(Progress.SILENT, input -> action.accept(versioned(input)))),
        count.get(),
        records,
        terminal);
    terminal.print("Sent %,d inputs and %,d labels", count.get(), records.size());
  }

  private void sendChallenger(Path file, Served served, Terminal terminal) {
    if (inputs != null || labels != null || graph != null || table.predictions != null) {
      throw new BadInputException(
          "--challenger goes alone, so that --model-version names it; send the rest with another command");
    }
    BadRows badRows = new BadRows(table.skipBadRows, terminal);
    Served.Predictions logged =
        served.predictions(file, table.files(List.of()).withBadRowsTo(badRows), terminal);
    if (logged.lacksIds()) {
      terminal.warn(file + " has no id column, so its rows answer the inputs numbered from 0");
    }
    List<Input> answers = new ArrayList<>();
    logged
        .byId()
        .forEach(
            (id, prediction) -> {
              ObjectNode data =
                  JsonNodeFactory.instance
                      .objectNode()
                      .put(Envelopes.MODEL_ROLE, Envelopes.CHALLENGER);
              data.set(Prediction.FIELD, Json.object(prediction, "the prediction"));
              answers.add(versioned(new Input(id, data.toString())));
            });
    badRows.sumUp();
    Feed.send(kafka.deployment(), answers, List.of(), terminal);
    terminal.print("Sent %,d answers of a challenger", answers.size());
  }

  private boolean isGraphFolder() {
    return inputs != null && GraphOptions.isGraphFolder(inputs);
  }

  /** Any other inputs are sent as they stand, whatever their kind. */
  private Optional<KindProvider> kindOfFolder(Served served) {
    Optional<KindProvider> chosen =
        Optional.ofNullable(kind)
            .map(
                flag ->
                    Registries.find(
                        Kinds.ALL,
                        KindProvider::flag,
                        flag,
                        "there is no kind " + BadInputException.quote(flag)));
    return isGraphFolder() ? chosen.or(served::kind) : Optional.empty();
  }

  private Input versioned(Input input) {
    return modelVersion == null
        ? input
        : new Input(
            input.id(),
            Json.object(input.data(), "the input").put("modelVersion", modelVersion).toString());
  }

  private void sendUpdates(Path file, Terminal terminal) throws InterruptedException {
    List<String> updates = new ArrayList<>();
    JsonLines.forEach(file, line -> updates.add(Json.object(line, "the update").toString()));
    if (!Feed.sendUpdates(kafka.deployment(), updates, Duration.ofMinutes(1))) {
      terminal.warn("the topology has not read the updates yet; check that it is running");
    }
    terminal.print("Sent %,d graph updates", updates.size());
  }
}
