package dev.mutarank.streams.topology;

import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.streams.ranker.ActiveRanker;

/** What a ranker says of an input. The audit and the queue share it, so that it is said once. */
record Appraisal(Features features, ActiveRanker.Loaded ranker, Ranked line) {}
