// Shows how accurate the model is, in all and over time.

import { legend } from "./charts.js";
import { figure, figures, html, link, note, table } from "./dom.js";
import { dotFor, ends, timePlot, windowsOf } from "./windows.js";
import { many, percent, range, whole } from "./words.js";

const MEASURES = { meanAbsoluteError: "mean absolute error", microF1: "F1 over all tags" };

/** Without enough audit labels it says how to get them. @param {any} total one of /quality's */
export function accuracyFigure(total) {
  if (!total) {
    return figure("–", "accuracy: no input has been scored");
  }
  const { accuracy, labelFreeAccuracy, standing, audits, labeled } = total;
  if (accuracy) {
    return figure(link(percent(accuracy.value), "insights"), `accurate (${range(accuracy)})`);
  }
  const needed = `an interval needs ${many(standing.labelsNeeded, "label")} on audit items`;
  return figure(
    labelFreeAccuracy == null ? "–" : `~${percent(labelFreeAccuracy)}`,
    `accurate by the scores; ${needed}. `,
    audits > labeled ? link("Label audit items", "label", { lane: "audits" }) : "More are drawn.",
  );
}

/** @param {any} quality as /quality gives it */
export function accuracyPanel(quality) {
  const totals = quality.totals.toSorted((a, b) => b.to - a.to);
  return totals.length
    ? totals.flatMap((total) => ofVersion(total, windowsOf(quality, total)))
    : [note("No input has been scored yet.")];
}

/** @param {any} total @param {any[]} windows */
function ofVersion(total, windows) {
  const { modelVersion, standing } = total;
  return [
    modelVersion && html("h3", {}, `Model ${modelVersion}`),
    figures(
      accuracyFigure(total),
      figure(
        link(whole(standing.labels), "review", { modelVersion, state: "with-label" }),
        `labels on ${many(total.inputs, "input")}, ${whole(total.labeled)} of them random`,
      ),
      ...Object.entries(standing.measures.figures).map(
        ([name, value]) =>
          name in MEASURES &&
          figure(
            value.toLocaleString("en", { maximumSignificantDigits: 3 }),
            `${MEASURES[name]}; ${standing.measures.about}`,
          ),
      ),
    ),
    total.fell && html("p", { class: "alarm" }, "Accuracy has fallen."),
    ...(windows.length ? overTime(windows) : []),
    standing.measures.f1ByTag && byTag(standing.measures.f1ByTag),
  ];
}

/** @param {Record<string, number>} scores */
function byTag(scores) {
  const rows = Object.entries(scores)
    .sort((a, b) => a[1] - b[1])
    .map(([tag, f1]) => [tag, f1.toFixed(3)]);
  return html("details", {}, html("summary", {}, "F1 by tag"), table(["Tag", "F1"], rows));
}

/** @param {any[]} windows */
function overTime(windows) {
  const measured = windows.filter((one) => one.accuracy);
  const guessed = windows.filter((one) => one.labelFreeAccuracy != null);
  const least = Math.min(
    0.9,
    ...measured.map((one) => one.accuracy.low),
    ...guessed.map((one) => one.labelFreeAccuracy),
  );
  const plot = timePlot(windows, [Math.floor(10 * least) / 10, 1]);
  const at = (one, part) => [one.from, one.accuracy[part]];
  const guess = (one) => [one.from, one.labelFreeAccuracy];
  const chart = plot.draw(
    { label: "Accuracy over time", level: percent, ends: ends(windows) },
    plot.line(guessed.map(guess), "dotted"),
    plot.line(measured.map((one) => at(one, "value"))),
    ...measured.map((one) => plot.line([at(one, "low"), at(one, "high")], "interval")),
    ...windows.map((one) =>
      one.accuracy
        ? plot.dot(at(one, "value"), dotFor(one, `${range(one.accuracy)} accurate`, "solid"))
        : guessed.includes(one) &&
          plot.dot(guess(one), dotFor(one, `about ${percent(one.labelFreeAccuracy)}`, "")),
    ),
  );
  const key = legend(
    [
      measured.length > 0 && ["solid", "from random labels, with its interval"],
      guessed.length > 0 && ["hollow", "from the scores, without labels"],
    ].filter(Boolean),
  );
  return [chart, key];
}
