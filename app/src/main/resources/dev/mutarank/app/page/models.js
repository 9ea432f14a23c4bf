// The switch between the models of one process. Each model has a page of its own.

import { call, served } from "./api.js";
import { byId, html, put } from "./dom.js";
import { notify } from "./notices.js";
import { unsavedFor } from "./outbox.js";
import { many } from "./words.js";

/** @type {{name: string, state: string}[]} */
let models = [];
let switching = false;

const others = () => models.map(({ name }) => name).filter((name) => name !== served.model);

/** The open screen stays, but not its filters, which name one model's classes and inputs.
 * @param {string} name */
const pageOf = (name) => `../${name}/${location.hash.split("?")[0]}`;

/** The decisions that this tab keeps for the other models. */
export const unsavedElsewhere = () => others().reduce((sum, name) => sum + unsavedFor(name), 0);

/** Whether the page is being left for another model's, where the tab keeps its decisions. */
export const isSwitching = () => switching;

/** Draws the switch, once an answer has shown that the page is a named model's. */
export async function showModels() {
  const box = byId("models");
  if (!served.model || !box.hidden) {
    return;
  }
  const summary = html("summary", {}, html("span", {}, "Model "), served.model);
  const list = html("ul", { "aria-label": "Models" });
  put(box, summary, list).hidden = false;
  box.addEventListener("toggle", () => box.open && refresh(list));
  // No key that works the switch may decide the item behind it.
  box.addEventListener("keydown", (event) => {
    if (box.open || event.key === "Enter" || event.key === " ") {
      event.stopPropagation();
    }
    if (event.key === "Escape") {
      box.open = false;
      summary.focus();
    }
  });
  addEventListener("click", (event) => (box.open &&= box.contains(event.target)));
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  await refresh(list);
  others().filter(unsavedFor).forEach(remind);
}

/** @param {Element} list */
async function refresh(list) {
  // The last list is better than none while the server does not answer.
  models = await call("../models").then(
    (answer) => answer.models,
    () => models,
  );
  const entries = models.map(entry);
  if (entries.map((one) => one.textContent).join("") !== list.textContent) {
    put(list, ...entries);
  }
}

/** @param {{name: string, state: string}} model */
function entry({ name, state }) {
  const onclick = (event) => {
    event.currentTarget.href = pageOf(name);
    switching = !(event.ctrlKey || event.metaKey || event.shiftKey || name === served.model);
  };
  const current = name === served.model && "true";
  const link = html(
    "a",
    { href: pageOf(name), "aria-current": current, onclick },
    name,
    state !== "serving" && html("small", {}, ` ${state}`),
  );
  return html("li", {}, link);
}

/** @param {string} name */
function remind(name) {
  const open = () => {
    switching = true;
    location.assign(pageOf(name));
  };
  const kept = many(unsavedFor(name), "decision");
  notify(`model:${name}`, `This tab still has to save ${kept} for ${name}.`, [
    `Open ${name}`,
    open,
  ]);
}
