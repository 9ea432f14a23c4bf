// Draws a whole graph, or an edge among its neighbours, from the dots and lines that /items gives.

import { html, svg } from "./dom.js";
import { tail } from "./words.js";

const WIDTH = 500;
const HEIGHT = 270;
const MARGIN = 22;
/** Leaves room for names beside the outer dots. */
const NAMED_MARGIN = 80;

/** @param {any} shown an item's drawing @param {string[]} classes */
export function drawing(shown, classes) {
  const groups = [...new Set([...shown.dots, ...shown.lines].map(({ group }) => group))]
    .filter(Boolean)
    .sort();
  const colour = (group) => colourOf(group, classes);
  const legend = groups.map((group) => {
    const swatch = html("i", {});
    swatch.style.background = colour(group);
    return html("li", {}, swatch, group);
  });
  return html(
    "div",
    { class: "drawing" },
    html("h3", {}, shown.summary),
    shown.dots.length > 0 && picture(shown, colour),
    legend.length > 0 && html("ul", { "aria-label": "Colours" }, ...legend),
  );
}

/** A group has the same colour in every drawing. @param {string} group @param {string[]} classes */
function colourOf(group, classes) {
  const hash = [...group].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 9973, 0);
  const number = classes.includes(group) ? classes.indexOf(group) : hash;
  return `hsl(${number * 137.5} 65% ${number % 2 ? 38 : 60}%)`;
}

/** @param {any} shown @param {(group: string) => string} colour */
function picture(shown, colour) {
  const named = shown.dots.some(({ name }) => name);
  const span = WIDTH - 2 * (named ? NAMED_MARGIN : MARGIN);
  const tall = named ? HEIGHT : span;
  const extent = (axis) => Math.max(...shown.dots.map((one) => one[axis]));
  const left = (WIDTH - span * (named ? 1 : extent("x"))) / 2;
  const places = shown.dots.map(({ x, y }) => ({ x: left + span * x, y: MARGIN + tall * y }));
  const height = 2 * MARGIN + tall * (named ? 1 : extent("y"));
  const radius = shown.dots.length > 60 ? 4 : 7;
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": shown.summary },
    ...shown.lines.map((one) => line(one, places, colour)),
    ...shown.dots.map((one, i) => dot(one, places[i], radius, colour)),
  );
}

/** The marked line points at its target. @param {any} one @param {any[]} places @param {Function} colour */
function line(one, places, colour) {
  const [a, b] = [places[one.from], places[one.to]];
  const stroke = svg("line", { x1: a.x, y1: a.y, x2: b.x, y2: b.y });
  if (one.group) {
    stroke.style.stroke = colour(one.group);
    stroke.classList.add("labeled");
  }
  const angle = (Math.atan2(b.y - a.y, b.x - a.x) * 180) / Math.PI;
  const arrow = { d: "M-10 0l-14 -7v14z", transform: `translate(${b.x} ${b.y}) rotate(${angle})` };
  return svg(
    "g",
    { class: one.marked && "marked" },
    one.group && svg("title", {}, one.group),
    stroke,
    one.marked && svg("path", arrow),
  );
}

/** @param {any} one @param {any} place @param {number} radius @param {Function} colour */
function dot(one, { x, y }, radius, colour) {
  const circle = svg("circle", { cx: x, cy: y, r: one.marked ? radius + 3 : radius });
  if (one.group) {
    circle.style.fill = colour(one.group);
  }
  const beside = {
    0: { x: x - 12, y: y + 4, "text-anchor": "end" },
    1: { x: x + 12, y: y + 4 },
  }[one.x];
  const above = { x, y: y - radius - (one.marked ? 9 : 4), "text-anchor": "middle" };
  return svg(
    "g",
    { class: one.marked && "marked" },
    svg("title", {}, one.about),
    circle,
    one.name && svg("text", beside ?? above, tail(one.name, 11)),
  );
}
