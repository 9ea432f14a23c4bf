package dev.mutarank.streams.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.FeatureRecord;
import java.util.Optional;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/**
 * What a labeler needs to see of a claimed input. It travels in the headers of the grant.
 *
 * @param data the input's content as JSON
 */
public record Detail(String data, FeatureRecord features) {
  private static final String DATA = "mutarank.data";
  private static final String FEATURES = "mutarank.features";

  public Headers toHeaders() {
    return new RecordHeaders()
        .add(DATA, data.getBytes(UTF_8))
        .add(FEATURES, AvroCodec.FEATURES.encode(features));
  }

  static Optional<Detail> of(Headers headers) {
    return Optional.ofNullable(headers.lastHeader(DATA))
        .filter(any -> headers.lastHeader(FEATURES) != null)
        .map(
            data ->
                new Detail(
                    new String(data.value(), UTF_8),
                    AvroCodec.FEATURES.decode(headers.lastHeader(FEATURES).value())));
  }
}
