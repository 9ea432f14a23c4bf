// Picks the figures that both the summary and the plots show.

import { mean, table } from "./tables.js";

export const OTHER_KINDS = "whole-graphs-edges-numbers-and-tags";
const LOGS = "mixed-rows-logs-and-embeddings";

/** The aim for the stream's rate, as a multiple of the first release's. */
export const SPEED_AIMS = { row: 1.5, node: 1, image: 1, sequence: 1, text: 1.5 };

/** Each kind of input with its APFD: ours, confidence's and, if there is one, a published method's. */
export function kinds(page) {
  const at = (name, row, column) => table(page, name).at(row, column);
  const kind = (label, anchor, name, row, ours, confidence) => ({
    label,
    anchor,
    ours: at(name, row, ours),
    confidence: at(name, row, confidence),
  });
  const means = (label, anchor, name) =>
    kind(label, anchor, name, "Mean", "Default recipe", "Best confidence");
  const other = (label, row, aim) => ({
    ...kind(label, OTHER_KINDS, "kinds-and-tasks", row, "Default", "Least confidence"),
    aim,
  });
  const meanOf = (name, column) => mean(table(page, name).column(column));

  return [
    {
      ...means("Nodes, 8 weak models", "the-noderank-authors-models", "published"),
      method: "NodeRank's paper",
      published: at("published", "Mean", "Published"),
    },
    means("Nodes, 8 converged models", "converged-models", "converged"),
    {
      ...means("Table rows, 15 models", "tables", "tables"),
      method: "our run of MLPrior",
      published: at("tables", "Mean", "Our paper recipe"),
    },
    {
      label: "Images",
      anchor: "images",
      ours: at("images", "default", "Clean"),
      confidence: at("images", "best confidence score", "Clean"),
      method: "our run of Demir's meta-model",
      published: at("images", "meta-model", "Clean"),
    },
    kind("Intents, from logs", LOGS, "tasks", "Banking77", "Default", "Least confidence"),
    {
      label: "Long texts, 4 models",
      anchor: "texts",
      ours: meanOf("long-texts", "Default"),
      confidence: meanOf("long-texts", "Confidence"),
      method: "our run of LongTest",
      published: meanOf("long-texts", "LongTest"),
    },
    kind("Sequences, LSTM", "sequences", "sequences", "lstm", "Default", "Confidence"),
    other("Whole graphs", "Mutagenicity, logged", 0.77),
    other("Edges", "Bitcoin OTC", 0.83),
  ];
}
