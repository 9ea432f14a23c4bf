// Says what each plot of the results shows.

import { dotPlot, MARKS } from "./chart.js";
import { kinds, SPEED_AIMS } from "./figures.js";
import { mean, table } from "./tables.js";

const { ring, diamond, dot, bar } = MARKS;
const capital = (word) => word[0].toUpperCase() + word.slice(1);

const byKind = (page) =>
  dotPlot({
    title: "How early the mistakes come (APFD; a random order gives 0.5)",
    series: { Confidence: ring, "Published method": diamond, mutarank: dot },
    rows: kinds(page).map((one) => [one.label, one.confidence, one.published ?? null, one.ours]),
    ticks: [0.5, 0.6, 0.7, 0.8, 0.9, 1],
    format: (tick) => tick.toFixed(1),
  });

function underDrift(page) {
  const drift = table(page, "drift");
  const share = (row, column) => (100 * drift.at(row, column)) / drift.at(row, "Labels");
  return dotPlot({
    title: "Labels that found a mistake, on streams that drift",
    series: { Confidence: ring, "mutarank, frozen": diamond, "mutarank, learning": dot },
    rows: drift.names.map((row) => [
      capital(row.replace("no reference labels", "no labels at first")),
      ...["Confidence", "Frozen", "Learning"].map((column) => share(row, column)),
    ]),
    ticks: [0, 20, 40, 60, 80, 100],
    format: (tick) => `${tick}%`,
  });
}

function byLabels(page) {
  const gain = (name, row, ours, confidence) =>
    table(page, name).at(row, ours) - table(page, name).at(row, confidence);
  const few = (name, row) => gain(name, row, "Default recipe", "Least confidence");
  const nodes = (models) => [100, 300].map((size) => few("few-labels", `${size}, ${models}`));
  const deepTable = table(page, "few-deep-labels");
  const deep = (start) =>
    ["Gain with 100 labels", "With 300"].map((column) =>
      mean(deepTable.column(column).filter((_, i) => deepTable.names[i].startsWith(start))),
    );
  const withFew = {
    "Nodes, 8 weak models": nodes("published"),
    "Nodes, 8 converged models": nodes("converged"),
    "Table rows, 15 models": [few("tables-100", "Mean"), few("tables-300", "Mean")],
    Images: deep("images"),
    "Long texts, 4 models": deep("long texts"),
    "Sequences, LSTM": deep("sequences, lstm"),
  };
  return dotPlot({
    title: "Gain in APFD over confidence, by the number of labels to learn from",
    series: { "100 labels": ring, "300 labels": diamond, "All labels": dot },
    rows: kinds(page)
      .filter(({ label }) => label in withFew)
      .map(({ label, ours, confidence }) => [label, ...withFew[label], ours - confidence]),
    ticks: [-0.025, 0, 0.025, 0.05, 0.075, 0.1, 0.125, 0.15],
  });
}

const bySpeed = (page) =>
  dotPlot({
    title: "The stream's rate against the first release's, in one run",
    series: { Aim: bar, Measured: dot },
    rows: Object.entries(SPEED_AIMS).map(([kind, aim]) => [
      `${capital(kind)}s`,
      aim,
      table(page, "release").at(kind, "Ratio"),
    ]),
    ticks: [0, 0.5, 1, 1.5, 2],
    format: (tick) => `${tick}×`,
  });

/** Each plot's file, and the function that draws it from the page. */
export const PLOTS = {
  "kinds.svg": byKind,
  "drift.svg": underDrift,
  "labels.svg": byLabels,
  "speed.svg": bySpeed,
};
