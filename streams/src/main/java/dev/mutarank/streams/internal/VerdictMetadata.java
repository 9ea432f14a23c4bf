package dev.mutarank.streams.internal;

import dev.mutarank.engine.kind.Signature;
import dev.mutarank.schemas.avro.OutcomeRecord;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/**
 * What a worker says of an input besides its outcomes. On the verdicts topic it is a header.
 *
 * @param signature the number that the input shares with its duplicates
 * @param graphOffset the graph log had been applied up to, but not including, this offset
 */
public record VerdictMetadata(long signature, long graphOffset) {
  public static final VerdictMetadata NONE = new VerdictMetadata(Signature.NONE, 0);

  private static final String HEADER = "mutarank.remarks";
  private static final int BYTES = 2 * Long.BYTES;

  public static Optional<VerdictMetadata> fromHeaders(Headers headers) {
    return Optional.ofNullable(headers.lastHeader(HEADER))
        .map(Header::value)
        .filter(value -> value.length == BYTES)
        .map(value -> read(ByteBuffer.wrap(value)));
  }

  /** Release 0.1.0 wrote the header's bytes as the four votes of an outcome named "@remarks". */
  public static Optional<VerdictMetadata> fromLegacyOutcome(OutcomeRecord outcome) {
    List<Integer> votes = outcome.getVotes();
    if (!outcome.getGroup().equals("@remarks") || votes.size() != BYTES / Integer.BYTES) {
      return Optional.empty();
    }
    ByteBuffer bytes = ByteBuffer.allocate(BYTES);
    votes.forEach(bytes::putInt);
    return Optional.of(read(bytes.flip()));
  }

  public Headers toHeaders() {
    byte[] value = ByteBuffer.allocate(BYTES).putLong(signature).putLong(graphOffset).array();
    return new RecordHeaders().add(HEADER, value);
  }

  /** Picks the one that saw less of the graph, since an input is as stale as its stalest shard. */
  public VerdictMetadata stalest(VerdictMetadata other) {
    return graphOffset <= other.graphOffset ? this : other;
  }

  private static VerdictMetadata read(ByteBuffer bytes) {
    return new VerdictMetadata(bytes.getLong(), bytes.getLong());
  }
}
