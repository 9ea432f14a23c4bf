package dev.mutarank.app.internal.serve;

import dev.mutarank.app.http.internal.ConsoleSettings;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.streams.PipelineSettings;
import dev.mutarank.streams.kafka.Deployment;
import java.util.function.Supplier;

/**
 * One model to serve.
 *
 * @param bundle opens it anew for each start
 * @param kserve whether it receives KServe's logger
 */
public record ModelSettings(
    Supplier<Bundle> bundle,
    Deployment deployment,
    boolean kserve,
    ConsoleSettings console,
    PipelineSettings pipeline,
    ServedModel.Extras extras) {}
