// Shows what the model and its mutants say about an input.

import { html, note } from "./dom.js";
import { session } from "./session.js";
import { percent } from "./words.js";

const SHOWN_CLASSES = 3;

/** @param {any} item */
export function opinion(item) {
  const said = item.opinion;
  if (!said && !item.audit) {
    return note("The model's answer is not known here, because another bundle scored it.");
  }
  if (!said) {
    return html(
      "div",
      {},
      html("h3", {}, "Audit item"),
      note("Its label measures the model, so the model's answer is hidden."),
    );
  }
  const likeliest = said.probabilities
    .map((share, i) => ({ share, name: item.classes[i] }))
    .sort((a, b) => b.share - a.share)
    .slice(0, new Set(said.probabilities).size > 1 ? SHOWN_CLASSES : 0);
  return html(
    "div",
    {},
    html("h3", {}, "The model says"),
    html(
      "div",
      { class: "verdict" },
      session.task === "multi-label" ? said.predicted.replaceAll("|", ", ") : said.predicted,
    ),
    ...likeliest.map((one) => bar(one.name, one.share, percent(one.share))),
    said.votes.length > 0 && html("h3", {}, "Mutants that disagree"),
    ...said.votes.map((votes) =>
      bar(votes.family, votes.against / votes.mutants, `${votes.against} of ${votes.mutants}`),
    ),
    item.pending && html("h3", {}, `Why it is ${percent(said.score)} likely to be wrong`),
    item.pending &&
      html(
        "ul",
        { class: "reason" },
        ...said.reason.split("; ").map((part) => html("li", {}, part)),
      ),
  );
}

/** @param {string} name @param {number} share @param {string} figure */
function bar(name, share, figure) {
  return html(
    "div",
    { class: "bar" },
    html("span", {}, name),
    html("progress", { value: share, "aria-hidden": true }),
    html("span", {}, figure),
  );
}
