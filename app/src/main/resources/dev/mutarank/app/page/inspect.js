// Opens any input with its history, and corrects its label.

import { address, call } from "./api.js";
import { forget } from "./decisions.js";
import { button, dialog, html, loaded, note, put } from "./dom.js";
import { describe, likelyClasses } from "./item.js";
import { why } from "./outbox.js";
import { pickerFor, pressShortcut } from "./picker.js";
import { labeler, session } from "./session.js";
import { deed, when, who } from "./words.js";

/** A button that opens an input.
 * @param {string} id @param {(labeling: any) => void} [onChange] gets its new row of /labels */
export const opener = (id, onChange = () => {}) =>
  button(id, () => inspect(id, onChange), { class: "open" });

/** @param {string} id @param {(labeling: any) => void} onChange */
function inspect(id, onChange) {
  const load = async () => {
    const item = await call(address("items", { id })).catch((error) =>
      error.status === 404 ? withoutContent(id, error) : Promise.reject(error),
    );
    return new Correction(id, item, onChange).parts;
  };
  const box = dialog(id, loaded(load, html("div", { class: "work" })));
  box.className = "wide";
  box.addEventListener("keydown", (event) => pressShortcut(event, box));
}

/** A label can outlast its input, or come before it. @param {string} id @param {Error} error */
async function withoutContent(id, error) {
  const [labeling] = (await call(address("labels", { id }))).items;
  return labeling ? { labeling } : Promise.reject(error);
}

class Correction {
  #history = html("div", { class: "history" });
  #status = html("p", { role: "status", tabindex: -1 });
  #picker = pickerFor((label) => this.#write({ label, settle: this.#settles() }));
  #undo = button("Take the label back", () => this.#write({ undo: true }));
  #busy = false;

  /** @param {string} id @param {any} item @param {(labeling: any) => void} onChange */
  constructor(id, item, onChange) {
    const given = item.labeling.history.map((step) => step.label).filter(Boolean);
    const likely = [...new Set([...given.reverse(), ...likelyClasses(item)])];
    Object.assign(this, { id, likely, onChange });
    this.shownRevision = item.labeling.revision;
    const content = item.fields ? describe(item) : [note("Its content is not stored.")];
    const controls = html("div", { class: "row" }, this.#picker.field, this.#undo);
    this.parts = [
      html("div", { class: "scroll", tabindex: 0 }, this.#history, ...content),
      html("div", { class: "dock" }, this.#picker.choices, controls, this.#status),
    ];
    this.#show(item.labeling);
  }

  #settles() {
    return session.lead && ["conflict", "settled"].includes(this.labeling.state);
  }

  /** @param {any} labeling a row of /labels */
  #show(labeling) {
    this.labeling = labeling;
    const { state, label, history, revision } = labeling;
    const since = history.slice(Math.max(0, history.length - (revision - this.shownRevision)));
    const outdated = since.some((step) => step.action === "new-content");
    const settled = state === "settled" && !session.lead;
    const locked = settled || outdated;
    const steps = history.map((step) =>
      html("li", {}, `${who(step.author)} ${deed(step)} `, html("small", {}, when(step.time))),
    );
    put(
      this.#history,
      html("p", { class: "verdict" }, label ? `Label: ${label}` : "No label"),
      steps.length > 0 && html("ol", { "aria-label": "History" }, ...steps),
      state === "conflict" &&
        note(
          session.lead ? "Give the true label to settle this." : "A lead can settle this conflict.",
        ),
      settled && note("A lead has settled this, and only a lead can change it."),
      outdated && note("Its content is no longer what you see here. Close it and open it again."),
    );
    this.#picker.show(this.likely, !locked);
    this.#undo.textContent = state === "skipped" ? "Take the skip back" : "Take the label back";
    const disputed = state === "conflict" && !session.lead;
    this.#undo.disabled = locked || disputed || !(label || state === "skipped");
  }

  /** @param {{label?: string, settle?: boolean, undo?: boolean}} change */
  async #write(change) {
    if (this.#busy) {
      return;
    }
    this.#busy = true;
    this.#say("Saving…", false);
    const write = { id: this.id, author: labeler(), revision: this.labeling.revision, ...change };
    const answer = await call("labels", write).then(
      (saved) => {
        this.#say("Saved.", false);
        return saved;
      },
      (error) => {
        const unknown = `${error.message} It may not be saved, so choose again.`;
        this.#say(error.passes ? unknown : `Not saved: ${why(error)}.`, true);
        return error.answer;
      },
    );
    this.#busy = false;
    if (answer.labeling) {
      forget(this.id);
      this.#show(answer.labeling);
      this.onChange(answer.labeling);
    }
  }

  /** @param {string} text @param {boolean} alarming */
  #say(text, alarming) {
    put(this.#status, text).classList.toggle("alarm", alarming);
    this.#status.focus();
  }
}
