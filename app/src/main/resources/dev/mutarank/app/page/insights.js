// The Insights screen. Each panel loads, and fails, by itself.

import { accuracyPanel } from "./accuracy.js";
import { call } from "./api.js";
import { comparisonPanel } from "./comparison.js";
import { confusionPanel } from "./confusion.js";
import { card, html, loaded } from "./dom.js";
import { driftPanel } from "./drift.js";
import { rankerPanel } from "./ranker.js";
import { session } from "./session.js";
import { slicesPanel } from "./slices.js";

/** @param {string} title @param {string} route @param {(answer: any) => any[]} build */
const panel = (title, route, build) =>
  card(
    title,
    loaded(() => call(route).then(build)),
  );

/** @param {...Element} panels */
const beside = (...panels) => html("div", { class: "halves" }, ...panels);

export const insightsScreen = () =>
  html(
    "div",
    { class: "cards" },
    beside(panel("Accuracy", "quality", accuracyPanel), panel("Drift", "quality", driftPanel)),
    panel("Slices", "slices", slicesPanel),
    session.task === "classification" && panel("Confusion matrix", "confusions", confusionPanel),
    beside(
      panel("Versions of the model", "comparisons", comparisonPanel),
      panel("What the ranker has learned", "rankers", rankerPanel),
    ),
  );
