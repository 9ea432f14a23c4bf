// Shows the claimed item: its content or neighbourhood, and what the model and its mutants say.

import { html, note, percent, svg, tail } from "./dom.js";

const SHOWN_CLASSES = 3;

/** @param {any} item as /items gives it @returns {Element[]} */
export function describe(item) {
  const copies =
    item.duplicates > 0
      ? [note(`It stands for ${item.duplicates.toLocaleString()} more like it.`)]
      : [];
  const content = item.view ? view(item.view) : item.degree < 0 ? row(item) : node(item);
  return [
    html("h2", {}, item.id),
    ...copies,
    html("div", { class: "pair" }, content, opinion(item)),
  ];
}

/** A text, or a picture with smaller ones that explain the model. @param {any} shown */
function view(shown) {
  const figures = shown.figures.map(({ caption, png }) =>
    html(
      "figure",
      {},
      html("img", { src: `data:image/png;base64,${png}`, alt: caption }),
      html("figcaption", {}, caption),
    ),
  );
  return html(
    "div",
    { class: "figures" },
    shown.text && html("div", { class: "scroll text", tabindex: 0 }, shown.text),
    ...figures,
  );
}

/** @param {any} item */
function row(item) {
  const cells = item.fields.map(([name, value]) =>
    html("tr", {}, html("th", { scope: "row" }, name), html("td", {}, value)),
  );
  return html(
    "div",
    { class: "scroll", tabindex: 0 },
    html("table", {}, html("tbody", {}, ...cells)),
  );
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
    html("h3", {}, `${item.degree} ${item.degree === 1 ? "neighbour" : "neighbours"}${shown}`),
    neighbourhood(item),
    html("h3", {}, "Features"),
    html("p", { class: "features", tabindex: 0 }, features || "All are zero."),
  );
}

/** Neighbours stand in two bowed columns, which leaves room for their names. @param {any} item */
function neighbourhood(item) {
  const rows = Math.ceil(item.neighbours.length / 2);
  const places = item.neighbours.map((_, i) => {
    const side = i < rows ? -1 : 1;
    const offset = (i % rows) - (rows - 1) / 2;
    return { side, x: side * (85 - 2 * offset * offset), y: offset * 30 };
  });
  const line = (a, b, style) => svg("line", { x1: a.x, y1: a.y, x2: b.x, y2: b.y, class: style });
  const words = item.neighbours
    .map((other) => `${other.id}, ${other.label || "no label"}`)
    .join("; ");
  const height = Math.max(3, rows) * 30 + 10;
  return svg(
    "svg",
    {
      viewBox: `-240 ${-height / 2} 480 ${height}`,
      role: "img",
      "aria-label": `Neighbours: ${words || "none"}`,
    },
    ...item.links.map(([a, b]) => line(places[a], places[b], "")),
    ...places.map((place) => line({ x: 0, y: 0 }, place, "link")),
    svg("circle", { r: 10, class: "self" }),
    ...item.neighbours.map((other, i) => neighbour(other, places[i], item.classes)),
  );
}

/** @param {any} other @param {any} place @param {string[]} classes */
function neighbour(other, place, classes) {
  const dot = svg("circle", { cx: place.x, cy: place.y, r: 7 });
  if (other.label) {
    dot.style.fill = `hsl(${classes.indexOf(other.label) * 137.5} 65% 55%)`;
  }
  const text = { x: place.x + 12 * place.side, "text-anchor": place.side < 0 ? "end" : "start" };
  return svg(
    "g",
    {},
    svg("title", {}, other.id),
    dot,
    svg("text", { ...text, y: place.y + (other.label ? -2 : 4) }, tail(other.id, 22)),
    other.label && svg("text", { ...text, y: place.y + 10, class: "class" }, tail(other.label, 20)),
  );
}

/** @param {any} item */
function opinion(item) {
  const said = item.opinion;
  if (!said) {
    return html(
      "div",
      {},
      html("h3", {}, "Audit item"),
      note("It was drawn at random to measure the model, so the model's answer is hidden."),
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
    html("div", { class: "verdict" }, said.predicted),
    ...likeliest.map((one) => bar(one.name, one.share, percent(one.share))),
    html("h3", {}, "Mutants that disagree"),
    ...said.votes.map((votes) =>
      bar(votes.family, votes.against / votes.mutants, `${votes.against} of ${votes.mutants}`),
    ),
    html("h3", {}, `Why it is ${percent(said.score)} likely to be wrong`),
    html("ul", { class: "reason" }, ...said.reason.split("; ").map((part) => html("li", {}, part))),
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
