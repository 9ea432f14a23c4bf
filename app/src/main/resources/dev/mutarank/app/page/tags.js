// Takes a set of tags as a label. It starts from the likeliest set, which an audit item has none of.

import { button, html, put } from "./dom.js";
import { tagKeys } from "./keys.js";
import { ClassSearch } from "./search.js";
import { session } from "./session.js";

const NO_TAGS = "(none)";
const MOST_FIXED = 20;

/** @param {string} [label] */
const tagsOf = (label) => (label && label !== NO_TAGS ? label.split("|") : []);

export class TagEntry {
  /** Undefined until an input is on screen. @type {Set<string> | undefined} */
  #chosen;
  /** @type {string[]} */
  #offered = [];
  #open = false;
  #search = new ClassSearch((tag) => this.#toggle(tag), "tag");
  choices = html("div", {
    class: "tags",
    role: "group",
    "aria-label": "Its true tags",
    tabindex: -1,
  });

  /** @param {(label: string) => void} onPick */
  constructor(onPick) {
    const save = (event) =>
      event.detail > 1 || onPick(this.#chosen.size ? [...this.#chosen].sort().join("|") : NO_TAGS);
    this.save = button("", save, { "aria-keyshortcuts": "enter" });
    this.field = html("div", { class: "search row" }, this.#search.element, this.save);
  }

  reset() {
    this.#search.input.blur();
    this.#open = false;
    this.#chosen = undefined;
    this.#offered = [];
  }

  /** @param {string[]} likely whole labels @param {boolean} open whether a label may be given */
  show(likely, open) {
    if (!this.#chosen) {
      const fixed = session.classes.length <= MOST_FIXED ? session.classes : [];
      const sorted = fixed.toSorted((a, b) => a.localeCompare(b, [], { numeric: true }));
      this.#offered = [...new Set([...sorted, ...likely.flatMap(tagsOf)])];
      this.#chosen = open ? new Set(tagsOf(likely[0])) : undefined;
    }
    if (open && !this.#open) {
      // Enter must save, and not press the button that was used last. A dialog is not on the page yet.
      setTimeout(() => document.activeElement?.matches("input, select") || this.choices.focus());
    }
    this.#open = open;
    this.#search.show(likely.flatMap(tagsOf), open);
    this.#draw();
  }

  /** @param {string} tag */
  #toggle(tag) {
    this.#chosen.delete(tag) || this.#chosen.add(tag);
    this.choices.contains(document.activeElement) || this.choices.focus();
    this.#offered = [...new Set([...this.#offered, tag])];
    this.#draw();
  }

  #draw() {
    const keys = tagKeys(session.classes);
    if (this.choices.children.length !== this.#offered.length) {
      const onclick = (event) => this.#toggle(event.currentTarget.value);
      // A button that kept the focus would take the Enter that is meant to save.
      const onmousedown = (event) => event.preventDefault();
      put(this.choices, ...this.#offered.map(() => button("", onclick, { onmousedown })));
    }
    this.#offered.forEach((tag, place) => {
      const key = keys[place] ?? "";
      const choice = this.choices.children[place];
      put(choice, key && html("kbd", {}, key.toUpperCase()), html("span", {}, ` ${tag}`));
      Object.assign(choice, { value: tag, ariaKeyShortcuts: key || null, disabled: !this.#open });
      choice.ariaPressed = String(this.#chosen?.has(tag) ?? false);
    });
    const count = this.#chosen?.size ?? 0;
    put(this.save, html("kbd", {}, "↵"), ` Save ${count || "no"} tag${count === 1 ? "" : "s"}`);
    this.save.disabled = !this.#open;
  }
}
