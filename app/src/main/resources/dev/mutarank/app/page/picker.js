// The buttons and the search that choose a class. Their places do not depend on the input.

import { html, put } from "./dom.js";
import { slots } from "./keys.js";
import { NumberEntry } from "./number.js";
import { ClassSearch } from "./search.js";
import { session } from "./session.js";
import { TagEntry } from "./tags.js";

/** The controls that give a label of the model's task. @param {(label: string) => void} onPick */
export const pickerFor = (onPick) =>
  new ({ regression: NumberEntry, "multi-label": TagEntry }[session.task] ?? Picker)(onPick);

class Picker {
  choices = html("div", { class: "choices", role: "group", "aria-label": "Its true class" });

  /** @param {(name: string) => void} onPick */
  constructor(onPick) {
    this.onPick = onPick;
    this.search = new ClassSearch(onPick);
    this.field = this.search.element;
    this.show([], false);
  }

  /** What was typed was meant for the input before. */
  reset() {
    this.search.input.blur();
  }

  /** @param {string[]} likely @param {boolean} open whether a class may be chosen */
  show(likely, open) {
    const places = slots(session.classes, likely);
    if (this.choices.children.length !== places.length) {
      const onclick = firstClick((event) => this.onPick(event.currentTarget.value));
      put(this.choices, ...places.map(() => html("button", { type: "button", onclick })));
    }
    places.forEach(({ key, name }, place) => {
      const choice = this.choices.children[place];
      put(choice, html("kbd", {}, key.toUpperCase()), html("span", {}, ` ${name ?? "–"}`));
      Object.assign(choice, { value: name ?? "", title: name ?? "", ariaKeyShortcuts: key });
      choice.disabled = !open || name === undefined;
    });
    this.search.show(likely, open);
    this.choices.classList.toggle("bare", open && places.every(({ name }) => name === undefined));
  }
}

/** The second half of a double click would decide the next input unseen.
 * @param {(event: MouseEvent) => void} action */
export const firstClick = (action) => (event) => event.detail > 1 || action(event);

/** Lets a key press the control inside `area` that names it.
 * @param {KeyboardEvent} event @param {Element} area */
export function pressShortcut(event, area) {
  const typing =
    (event.target.matches("input, select") &&
      !("shortcuts" in event.target.dataset && !event.target.value)) ||
    (event.key === "Enter" && event.target.matches("a, button, summary"));
  if (typing || event.ctrlKey || event.metaKey || event.altKey || event.repeat) {
    return;
  }
  const key = event.key.toLowerCase();
  if (key === "/") {
    event.preventDefault();
    area.querySelector(".search input")?.focus();
  }
  const control = [...area.querySelectorAll("button")].find((one) => one.ariaKeyShortcuts === key);
  if (control) {
    event.preventDefault();
    control.click();
  }
}
