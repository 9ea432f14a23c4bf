package dev.mutarank.streams;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.schemas.Priority;
import dev.mutarank.streams.graph.GraphLog;
import dev.mutarank.streams.graph.GraphWatch;
import dev.mutarank.streams.internal.BundleNotes;
import dev.mutarank.streams.internal.Findings;
import dev.mutarank.streams.internal.ServedNote;
import dev.mutarank.streams.internal.SliceScout;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Requirements;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.kafka.TopicSetup;
import dev.mutarank.streams.kafka.TopicWriter;
import dev.mutarank.streams.kafka.internal.TopicState;
import dev.mutarank.streams.log.internal.ModelScope;
import dev.mutarank.streams.log.internal.RunLog;
import dev.mutarank.streams.quality.QualityMonitor;
import dev.mutarank.streams.quality.QualityReport;
import dev.mutarank.streams.queue.Desk;
import dev.mutarank.streams.queue.Harvest;
import dev.mutarank.streams.queue.QueueFollower;
import dev.mutarank.streams.queue.QueueView;
import dev.mutarank.streams.ranker.ActiveRanker;
import dev.mutarank.streams.ranker.RankerTopic;
import dev.mutarank.streams.ranker.Trainer;
import dev.mutarank.streams.review.internal.HistoryView;
import dev.mutarank.streams.review.internal.LabelHistory;
import dev.mutarank.streams.review.internal.SimilarInputs;
import dev.mutarank.streams.topology.Limits;
import dev.mutarank.streams.topology.RankingTopology;
import dev.mutarank.streams.worker.TaskRunner;
import dev.mutarank.streams.worker.Worker;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.ThreadMetadata;
import org.jspecify.annotations.Nullable;

/** The roles of one process, running. */
public final class Pipeline implements AutoCloseable {
  private final Deployment deployment;
  private final Bundle bundle;
  private final PipelineSettings settings;
  private final Instance instance;
  private final MeterRegistry metrics;
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private final Loops loops = new Loops(failure);
  private final QueueView queue = new QueueView();
  private final Harvest harvest;
  private final HistoryView histories = new HistoryView();
  private final SimilarInputs similar;
  private final StallWatch stalls = new StallWatch();
  private final TopicState topics;
  private final RunLog runLog;
  private @Nullable KafkaStreams streams;
  private volatile @Nullable Worker worker;
  private @Nullable Desk desk;
  private @Nullable QualityMonitor quality;
  private @Nullable BacklogWatch backlog;

  private Pipeline(
      Deployment deployment,
      Bundle bundle,
      PipelineSettings settings,
      Instance instance,
      MeterRegistry metrics) {
    this.instance = instance;
    this.deployment = deployment;
    this.bundle = bundle;
    this.settings = settings;
    this.metrics = metrics;
    runLog = RunLog.of(deployment.prefix(), bundle, settings.roles());
    harvest = new Harvest(bundle.task());
    similar = new SimilarInputs(bundle);
    List<String> stores = RankingTopology.stores();
    int partitions =
        settings.createTopics()
            ? TopicSetup.ensure(deployment, settings.queue().partitions(), stores)
            : Requirements.check(deployment, stores);
    topics = TopicState.of(deployment, partitions, stores);
  }

  /** Creates missing topics and starts the roles. The bundle must stay open until this closes. */
  public static Pipeline start(
      Deployment deployment,
      Bundle bundle,
      PipelineSettings settings,
      Instance instance,
      MeterRegistry metrics,
      Progress progress) {
    Pipeline pipeline = new Pipeline(deployment, bundle, settings, instance, metrics);
    try {
      ModelScope.run(deployment.prefix(), () -> pipeline.startRoles(progress));
      pipeline.runLog.started();
      return pipeline;
    } catch (RuntimeException e) {
      pipeline.close();
      throw e instanceof KafkaException ? deployment.explain(e) : e;
    } catch (Error e) {
      pipeline.close();
      throw e;
    }
  }

  /** The live queue; it stays empty without the {@link Role#API} role. */
  public QueueView queue() {
    return queue;
  }

  /** Where labelers claim and label; only the {@link Role#API} role has one. */
  public Optional<Desk> desk() {
    return Optional.ofNullable(desk);
  }

  /**
   * When a pending or labeled input came last; 0 for any other id, or without the {@link Role#API}
   * role.
   */
  public long admittedAt(String id) {
    return queue.find(id).map(Priority::admittedAt).orElseGet(() -> harvest.admittedAt(id));
  }

  /** What the labels have found; it stays empty without the {@link Role#API} role. */
  public Harvest harvest() {
    return harvest;
  }

  /** Who labeled what; it stays empty without the {@link Role#API} role. The type is internal. */
  public HistoryView histories() {
    return histories;
  }

  /** Likewise, the labeled inputs by what they are like. */
  public SimilarInputs similar() {
    return similar;
  }

  /**
   * Repeats {@code step} on a thread that ends with the pipeline, and then closes {@code resource}.
   */
  public void alongside(String name, AutoCloseable resource, Runnable step) {
    ModelScope.run(deployment.prefix(), () -> loops.start(name, resource, step::run));
  }

  /** How good the model is; only the {@link Role#API} role knows. */
  public Optional<QualityReport> quality() {
    return Optional.ofNullable(quality).map(QualityMonitor::report);
  }

  /**
   * What else the labels and scores say; only the {@link Role#API} role knows. The type is
   * internal.
   */
  public Optional<Findings> findings() {
    return Optional.ofNullable(quality).map(QualityMonitor::findings);
  }

  /** What its topics are like. The type is internal. */
  public TopicState topics() {
    return topics;
  }

  /**
   * Whether inputs wait and are not scored: this process's worker cannot score them, or its
   * topology sees none that does.
   */
  public boolean isStalled() {
    Worker own = worker;
    return stalls.isStalled() || (own != null && own.isStalled());
  }

  /**
   * Whether scoring goes on, and the topology, if this process runs it, has its partitions and is
   * working on them.
   */
  public boolean isReady() {
    return !failure.isDone()
        && !isStalled()
        && (backlog == null || backlog.isKafkaReachable())
        && (streams == null || isServing(streams));
  }

  /**
   * The client stays RUNNING while a thread that replaces a dead one is CREATED, and waits for its
   * partitions.
   */
  private static boolean isServing(KafkaStreams streams) {
    Set<ThreadMetadata> threads = streams.metadataForLocalThreads();
    return streams.state() == KafkaStreams.State.RUNNING
        && !threads.isEmpty()
        && threads.stream().allMatch(thread -> thread.threadState().equals("RUNNING"));
  }

  /** Completes with the cause if a role dies. */
  public CompletableFuture<Throwable> failure() {
    return failure;
  }

  private void startRoles(Progress progress) {
    Gauge.builder("mutarank.ready", () -> isReady() ? 1 : 0).register(metrics);
    Gauge.builder("mutarank.scoring.stalled", () -> isStalled() ? 1 : 0).register(metrics);
    if (settings.roles().contains(Role.TOPOLOGY)) {
      checkBundle(progress);
      publishTask(progress);
    }
    if (settings.roles().contains(Role.TRAINER) || settings.method().isPresent()) {
      publishFirstRanker(progress);
    }
    if (settings.roles().contains(Role.TRAINER)) {
      startTrainer(progress);
    }
    if (settings.roles().contains(Role.TOPOLOGY)) {
      startTopology(progress);
    }
    if (settings.roles().contains(Role.WORKER)) {
      startWorker(progress);
    }
    if (settings.roles().contains(Role.API)) {
      followQueue();
    }
  }

  private void checkBundle(Progress progress) {
    BundleFit fit = new BundleFit(deployment, bundle);
    fit.requireClassesFit(topics.sizes());
    fit.requireInputsFit(settings.forceBundle(), progress);
  }

  /** Readers of the reports have no bundle, and learn its classes and costs from here. */
  private void publishTask(Progress progress) {
    try (TopicWriter writer = new TopicWriter(deployment)) {
      writer.store(
          Topic.RANKERS,
          BundleNotes.taskKey(bundle.id()),
          BundleNotes.encode(bundle.task()),
          new RecordHeaders());
      writer.store(Topic.RANKERS, ServedNote.KEY, ServedNote.encode(bundle), new RecordHeaders());
    } catch (KafkaUnavailableException e) {
      progress.warn(
          "reports will lack this bundle's costs, ROC AUC and calibration: " + e.getMessage());
    }
  }

  private void publishFirstRanker(Progress progress) {
    try (RankerTopic rankers = new RankerTopic(deployment, bundle.id())) {
      if (settings.method().isPresent() || rankers.versions().isEmpty()) {
        Ranker ranker =
            settings
                .method()
                .map(method -> bundle.ranker(method, progress))
                .orElseGet(bundle::ranker);
        String note =
            ranker.method().equals(Methods.CONFIDENCE)
                ? "the model's own confidence"
                : "fitted on the bundle's labels";
        int version = rankers.publish(ranker, 0, note, settings.method().isPresent());
        progress.note(
            "Published the %s ranker as version %d: %s%s"
                .formatted(
                    ranker.method(),
                    version,
                    note,
                    settings.method().isPresent() ? "" : ", until live labels teach a better one"));
      }
    }
  }

  private void startTrainer(Progress progress) {
    Trainer trainer = new Trainer(deployment, bundle, settings.promoteEvery(), progress);
    loops.start("trainer", trainer, trainer::step);
    if (topics.observes()) {
      SliceScout scout = new SliceScout(deployment, bundle, trainer::isElected);
      loops.start("slices", scout, scout::step);
    }
  }

  private void startTopology(Progress progress) {
    backlog = new BacklogWatch(deployment, stalls, metrics);
    loops.start("backlog", backlog, backlog::step);
    ActiveRanker ranker = new ActiveRanker(bundle, metrics);
    Gauge.builder("mutarank.ranker.version", () -> ranker.current().version()).register(metrics);
    GraphWatch graph = new GraphWatch(bundle.surroundings());
    GraphLog log = loops.hold(new GraphLog(deployment));
    log.catchUp(graph);
    loops.start("graph", log, () -> log.poll(graph));
    Limits limits = settings.queue().limits(topics);
    RankingTopology topology =
        new RankingTopology(deployment, bundle, ranker, limits, backlog, metrics, graph);
    ProcessId.seed(deployment, instance);
    streams = topology.open(instance, topics.partitions());
    streams.setUncaughtExceptionHandler(
        new ThreadFailures(failure, progress, metrics.counter("mutarank.transactions.lost")));
    streams.start();
  }

  private void startWorker(Progress progress) {
    Compute compute = loops.hold(new Compute(settings.device()));
    Kind<?> kind = bundle.kind(compute);
    progress.note("Running mutants on " + kind.device());
    runLog.runsOn(kind.device());
    Gauge.builder("mutarank.worker.device", () -> 1)
        .tag("device", kind.device())
        .strongReference(true)
        .register(metrics);
    Worker started =
        new Worker(
            deployment,
            instance.name(),
            new TaskRunner(bundle.id(), kind, topics.sizes()),
            metrics);
    worker = started;
    loops.release(compute);
    loops.start(
        "worker",
        () -> {
          try (compute) {
            started.close();
          }
        },
        started::step);
  }

  private void followQueue() {
    QueueFollower follower = new QueueFollower(deployment, queue);
    Gauge.builder("mutarank.queue.depth", queue::size).register(metrics);
    Gauge.builder("mutarank.queue.collapsed", queue::collapsed).register(metrics);
    loops.start("queue", follower, follower::step);
    Gauge.builder("mutarank.queue.age", () -> queue.age(System.currentTimeMillis()) / 1e3)
        .baseUnit("seconds")
        .register(metrics);
    TopicReader labels = TopicReader.following(deployment, Topic.FEEDBACK);
    loops.start(
        "harvest",
        labels,
        () ->
            labels.pollRecords(
                record -> {
                  harvest.record(record.key(), record.value());
                  similar.read(record);
                }));
    TopicReader decided =
        loops.hold(TopicReader.ofStore(deployment, LabelHistory.STORE, topics.partitions()));
    decided.catchUp(histories);
    loops.start("histories", decided, () -> decided.poll(histories));
    Gauge.builder("mutarank.hit.rate", () -> harvest.curve().hitRate()).register(metrics);
    quality = new QualityMonitor(deployment, metrics, queue::ask);
    loops.start("quality", quality, quality::step);
    desk = new Desk(deployment, queue, topics.hasDesk() ? Topic.DESK : Topic.EVENTS);
    loops.start("desk", desk, desk::step);
  }

  @Override
  public void close() {
    loops.stop();
    if (streams != null) {
      streams.close(Duration.ofSeconds(20));
    }
    loops.close();
    runLog.stopped(failure);
  }
}
