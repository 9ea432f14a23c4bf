package dev.mutarank.engine.bundle.internal;

import dev.mutarank.engine.kind.Prediction;
import java.util.Collection;
import java.util.Map;

/**
 * The predictions that {@code prepare} is given.
 *
 * @param byId those whose ids may mean inputs of the data
 * @param all these and any others, which still show how sure the model is
 */
public record LoggedAnswers(Map<String, Prediction> byId, Collection<Prediction> all) {}
