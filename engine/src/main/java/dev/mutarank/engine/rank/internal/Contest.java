package dev.mutarank.engine.rank.internal;

import dev.mutarank.engine.rank.Ranker;
import java.util.Optional;

/**
 * What came of trying the recipes on some live labels.
 *
 * @param winner the best recipe, fitted on all labels; empty if none beat the first ranker
 * @param verdict why, in one line
 */
public record Contest(Optional<Ranker> winner, String verdict) {}
