// Takes a number as a label. It starts empty, so that no label merely repeats the model's answer.

import { html } from "./dom.js";
import { readNumber } from "./keys.js";

export class NumberEntry {
  #open = false;
  #input = html("input", {
    "aria-label": "Its true value",
    "data-shortcuts": "",
    placeholder: "Its true value, then Enter",
    inputmode: "decimal",
    autocomplete: "off",
    required: true,
    oninput: () => this.#input.setCustomValidity(""),
  });
  #save = html("button", {}, "Save");
  choices = html("div", { hidden: true });

  /** @param {(label: string) => void} onPick */
  constructor(onPick) {
    const onsubmit = (event) => {
      event.preventDefault();
      const number = readNumber(this.#input.value);
      if (number === undefined) {
        this.#input.setCustomValidity("Write one number, such as 1234.5, without thousands marks.");
        this.#input.reportValidity();
      } else if (this.#open) {
        onPick(number);
      }
    };
    this.field = html("form", { class: "search row", onsubmit }, this.#input, this.#save);
  }

  reset() {
    this.#input.value = "";
    this.#input.setCustomValidity("");
    this.#open = false;
  }

  /** @param {string[]} _likely @param {boolean} open whether a label may be given */
  show(_likely, open) {
    this.#input.disabled = this.#save.disabled = !open;
    if (open && !this.#open) {
      // A dialog's controls are not on the page yet.
      setTimeout(() => document.activeElement?.matches("input, select") || this.#input.focus());
    }
    this.#open = open;
  }
}
