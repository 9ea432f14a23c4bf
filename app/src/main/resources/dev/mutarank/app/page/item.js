// Shows an input: its content or neighbourhood, the model's opinion, and labeled inputs like it.

import { html, note } from "./dom.js";
import { drawing } from "./drawing.js";
import { neighbourhood } from "./neighbourhood.js";
import { opinion } from "./opinion.js";
import { previews } from "./previews.js";
import { many, whole } from "./words.js";

/** @param {any} item as /items gives it @returns {import("./dom.js").Child[]} */
export function describe(item) {
  const content = item.view ? view(item.view) : item.degree < 0 ? row(item) : node(item);
  const own = html(
    "div",
    { class: "content" },
    item.picture && html("img", { class: "picture", src: item.picture, alt: "The original" }),
    item.display.length > 0 && display(item.display),
    item.drawing && drawing(item.drawing, item.classes),
    content,
  );
  return [
    item.duplicates > 0 && note(`It stands for ${whole(item.duplicates)} more like it.`),
    html("div", { class: "pair" }, own, html("div", {}, opinion(item), ...similar(item))),
  ];
}

/** The classes to offer first. @param {any} item as /items gives it @returns {string[]} */
export const likelyClasses = (item) => [
  ...new Set([
    ...(item?.opinion?.likely ?? []),
    ...(item?.similar ?? []).map(({ label }) => label),
  ]),
];

/** A text, or a picture with smaller ones that explain the model. @param {any} shown */
function view(shown) {
  const figures = shown.figures.map(({ caption, png }) =>
    html(
      "figure",
      {},
      html("img", { src: `data:image/png;base64,${png}`, alt: caption }),
      html("figcaption", { "aria-hidden": true }, caption),
    ),
  );
  return html(
    "div",
    { class: "pictures" },
    shown.text && html("div", { class: "text" }, shown.text),
    ...figures,
  );
}

/** @param {[string, string][]} chosen the display columns */
const display = (chosen) =>
  html(
    "dl",
    { class: "display" },
    ...chosen.flatMap(([name, value]) => [
      html("dt", {}, name),
      html("dd", { class: "text" }, value),
    ]),
  );

/** The cells that are not among the display columns. @param {any} item */
function row(item) {
  const cells = item.fields
    .filter(([name]) => !item.display.some(([chosen]) => chosen === name))
    .map(([name, value]) =>
      html("tr", {}, html("th", { scope: "row" }, name), html("td", {}, value)),
    );
  return html("table", { class: "fields" }, html("tbody", {}, ...cells));
}

/** @param {any} item */
function node(item) {
  const shown = item.degree > item.neighbours.length ? `, ${item.neighbours.length} shown` : "";
  const features = item.fields
    .map(([name, value]) => (value === "1" ? name : `${name} ${value}`))
    .join(", ");
  return html(
    "div",
    {},
    html("h3", {}, `${many(item.degree, "neighbour")}${shown}`),
    neighbourhood(item),
    html("h3", {}, "Features"),
    html("p", { class: "features" }, features || "All are zero."),
  );
}

/** @param {any} item */
function similar(item) {
  const shown = previews(item.similar.map(({ id }) => id));
  const lines = item.similar.map(({ id, label }) =>
    html("li", {}, html("b", {}, label), " ", html("small", {}, id), shown.get(id)),
  );
  return lines.length
    ? [html("h3", {}, "Similar labeled inputs"), html("ul", { class: "similar" }, ...lines)]
    : [];
}
