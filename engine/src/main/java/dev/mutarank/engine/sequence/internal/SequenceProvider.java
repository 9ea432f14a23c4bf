package dev.mutarank.engine.sequence.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.bundle.internal.PrepareRequest;
import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.deep.Study;
import dev.mutarank.engine.deep.internal.DeepProvider;
import dev.mutarank.engine.deep.internal.DeepSources;
import dev.mutarank.engine.files.NumberArray;
import dev.mutarank.engine.sequence.Readout;
import dev.mutarank.engine.sequence.SequenceMedium;
import dev.mutarank.engine.source.Content;
import dev.mutarank.engine.tensor.Compute;
import java.util.Optional;

/** Sequences, as an array that comes with the weights of an LSTM or GRU. */
public final class SequenceProvider extends DeepProvider {
  /** A neuron counts as active above {@code threshold}. */
  public record Options(Readout readout, float threshold) {}

  @Override
  public String name() {
    return SequenceMedium.NAME;
  }

  @Override
  protected boolean claims(Content content, boolean weights) {
    return content == Content.ARRAY && weights;
  }

  @Override
  protected SequenceMedium medium(
      PrepareRequest request, Study.Sources sources, Compute compute, Progress progress) {
    Optional<ModelFile> model = modelFile(request);
    Options options = request.options(Options.class);
    JsonNode first = DeepSources.first(sources, NumberArray::of);
    return SequenceMedium.of(model, options.readout, options.threshold, first, compute, progress);
  }

  @Override
  protected SequenceMedium medium(ArchiveReader bundle, Compute compute) {
    return SequenceMedium.read(bundle, compute);
  }
}
