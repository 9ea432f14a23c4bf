// The Review screen: every label and skip, newest first, to search and to correct.

import { address, call } from "./api.js";
import { button, card, html, link, loaded, note, select, table } from "./dom.js";
import { opener } from "./inspect.js";
import { previews } from "./previews.js";
import { many, when, who, whole } from "./words.js";

const STATES = [
  ["", "All decisions"],
  ["mistake", "The model's mistakes"],
  ["suspect", "Suspect labels"],
  ["conflict", "Open conflicts"],
  ["settled", "Settled"],
  ["paired", "With a second opinion"],
  ["disagreed", "With a differing second opinion"],
  ["with-label", "With a label"],
  ["labeled", "Labeled, and not disputed"],
  ["skipped", "Skipped"],
  ["undone", "Taken back"],
  ["replaced", "Content replaced"],
];

/** The filters that other screens set. @type {Record<string, (value: string) => string>} */
const FILTERS = {
  author: (name) => `involving ${name}`,
  by: (name) => `by ${name}`,
  overruled: (name) => `${name} was overruled`,
  class: (name) => `ever called ${name}`,
  label: (name) => `labeled ${name}`,
  predicted: (name) => `the model said ${name}`,
  modelVersion: (name) => `model ${name}`,
  from: (time) => `arrived from ${when(Number(time))}`,
  to: (time) => `arrived before ${when(Number(time))}`,
};

/** @param {URLSearchParams} parameters */
export function reviewScreen(parameters) {
  const given = Object.fromEntries(parameters);
  const go = (change) => (location.hash = address("review", { ...given, after: "", ...change }));
  const words = html("input", {
    type: "search",
    "aria-label": "Search the labels",
    placeholder: "Id, class or author",
    value: given.q,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    go({ q: words.value.trim() });
  };
  const chips = Object.keys(FILTERS)
    .filter((name) => given[name])
    .map((name) =>
      button(`${FILTERS[name](given[name])} ✕`, () => go({ [name]: "" }), { class: "chip" }),
    );
  return card(
    "Review",
    html(
      "form",
      { class: "row", role: "search", onsubmit },
      select("Show", STATES, given.state ?? "", (state) => go({ state, q: words.value.trim() })),
      words,
      html("button", {}, "Search"),
      ...chips,
    ),
    given.state === "suspect" &&
      note(
        "The model and its mutants did not expect these labels, and the most surprising come first. ",
        "Many are right, because they are the model's surest mistakes. ",
        "Judge each input yourself, and correct it or choose its class again.",
      ),
    loaded(async () => list(await call(address("labels", given)), given)),
  );
}

/** @param {any} page as /labels gives it @param {Record<string, string>} given */
function list(page, given) {
  if (!page.items.length) {
    const filtered = Object.keys(given).length > 0;
    return [note(filtered ? "No decision matches." : "Nothing has been labeled yet.")];
  }
  const shown = previews(page.items.map(({ id }) => id));
  const rows = page.items.map((labeling) => row(labeling, shown.get(labeling.id)));
  return [
    note(`${many(page.total, "input")}, ${whole(rows.length)} on this page.`),
    table(["Input", "Label", "Model said", "By", "Last change", "Changes"], rows),
    html(
      "nav",
      { class: "row", "aria-label": "Pages" },
      given.after && link("First page", "review", { ...given, after: "" }),
      page.next && link("Next page", "review", { ...given, after: page.next }),
    ),
  ];
}

/** Its cells follow a correction. @param {any} labeling @param {Element} preview */
function row(labeling, preview) {
  const places = cells(labeling).map((cell) => html("div", {}, cell));
  const update = (changed) => cells(changed).forEach((cell, i) => places[i].replaceChildren(cell));
  return [html("div", {}, opener(labeling.id, update), preview), ...places];
}

/** @param {any} labeling */
function cells({ state, label, predicted, mistake, author, history, suggested }) {
  return [
    html(
      "span",
      {},
      label && `${label} `,
      state !== "labeled" && html("span", { class: `tag ${state}` }, state),
      suggested && html("small", {}, `may be ${suggested}`),
    ),
    html("span", { class: mistake && "alarm" }, predicted || "–"),
    who(author),
    html("time", {}, when(history.at(-1)?.time)),
    whole(history.length),
  ];
}
