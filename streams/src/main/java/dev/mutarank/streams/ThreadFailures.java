package dev.mutarank.streams;

import dev.mutarank.engine.Progress;
import io.micrometer.core.instrument.Counter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.common.errors.TransactionAbortedException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler;

/**
 * What follows when a thread of the topology dies. When a broker fails, a transaction may be lost
 * in a way that Kafka Streams takes for fatal. Nothing of it was committed, so a new thread can do
 * its work again. Any other cause ends the pipeline.
 */
record ThreadFailures(
    CompletableFuture<Throwable> failure, Progress progress, Counter lostTransactions)
    implements StreamsUncaughtExceptionHandler {
  private static final List<Class<?>> LOST_TRANSACTION =
      List.of(
          InvalidTxnStateException.class,
          InvalidPidMappingException.class,
          InvalidProducerEpochException.class,
          ProducerFencedException.class,
          OutOfOrderSequenceException.class,
          TransactionAbortableException.class,
          TransactionAbortedException.class);

  @Override
  public StreamThreadExceptionResponse handle(Throwable thrown) {
    Optional<Throwable> lost =
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
            .filter(cause -> LOST_TRANSACTION.stream().anyMatch(type -> type.isInstance(cause)))
            .findFirst();
    if (lost.isEmpty()) {
      failure.complete(thrown);
      return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
    }
    lostTransactions.increment();
    progress.warn("Kafka lost a transaction, whose work is done again: " + lost.get().getMessage());
    return StreamThreadExceptionResponse.REPLACE_THREAD;
  }
}
