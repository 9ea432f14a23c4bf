// Builds elements. Text always becomes a text node, so no input can become markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {Element} element @param {Record<string, any>} attributes @param {Child[]} children */
function fill(element, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children.filter(Boolean));
  return element;
}

/** @param {string} tag @param {Record<string, any>} attributes @param {...Child} children */
export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Record<string, any>} attributes @param {...Child} children */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id */
export const byId = (id) => document.getElementById(id);

/** @param {string} text */
export const note = (text) => html("p", { class: "note" }, text);

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {number} count */
export const labels = (count) => `${count.toLocaleString()} ${count === 1 ? "label" : "labels"}`;

/** Keeps the last part, where ids differ. @param {string} text @param {number} length */
export function tail(text, length) {
  const last = text.match(/[./]([^./]{6,})$/)?.[1] ?? text.slice(1 - length);
  return text.length <= length
    ? text
    : last.length < length
      ? `…${last}`
      : `${last.slice(0, length - 1)}…`;
}
