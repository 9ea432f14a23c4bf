// Finds a class by name. A name that no class has is used only once it is confirmed.

import { button, dialog, html, note, put } from "./dom.js";
import { matches, plain } from "./keys.js";
import { session } from "./session.js";

const SHOWN = 50;
let made = 0;

export class ClassSearch {
  /** @type {string[]} */
  #likely = [];
  /** @type {{text: string, choose: () => void}[]} */
  #options = [];
  #active = 0;

  /** @param {(name: string) => void} onPick @param {string} noun what the names are */
  constructor(onPick, noun = "class") {
    this.noun = noun;
    const id = `classes-${made++}`;
    this.onPick = onPick;
    this.list = html("ul", { id, role: "listbox", "aria-label": "Classes", hidden: true });
    this.input = html("input", {
      role: "combobox",
      "aria-label": noun === "class" ? "Search the classes" : `Search the ${noun}s`,
      "aria-controls": id,
      "aria-expanded": "false",
      autocomplete: "off",
      autocapitalize: "off",
      oninput: () => this.#offer(),
      onfocus: () => this.#offer(),
      onblur: () => this.#close(),
      onkeydown: (event) => this.#onKey(event),
    });
    this.element = html("div", { class: "search" }, this.input, this.list);
  }

  /** Added classes may have no button, so the empty field names them.
   * @param {string[]} likely @param {boolean} open whether a class may be chosen */
  show(likely, open) {
    const added = session.addedClasses.join(", ");
    this.#likely = likely;
    this.input.placeholder = added ? `Search (/), also for ${added}` : "Search (/)";
    this.input.disabled = !open;
  }

  #offer() {
    const typed = this.input.value.trim();
    const classes = [...new Set([...session.classes, ...session.addedClasses])];
    const found = matches(classes, typed, this.#likely);
    this.#options = found
      .slice(0, SHOWN)
      .map((name) => ({ text: name, choose: () => this.onPick(name) }));
    if (typed && !found.some((name) => plain(name) === plain(typed))) {
      this.#options.push({
        text: `New ${this.noun}: ${typed}`,
        choose: () => this.#confirm(typed),
      });
    }
    this.#highlight(typed ? 0 : -1);
  }

  /** @param {number} place -1 for none */
  #highlight(place) {
    this.#active = place;
    const items = this.#options.map((option, i) =>
      html(
        "li",
        {
          id: `${this.list.id}-${i}`,
          role: "option",
          "aria-selected": String(i === place),
          onmousedown: (event) => event.preventDefault(),
          onclick: () => this.#choose(option),
        },
        option.text,
      ),
    );
    put(this.list, ...items).hidden = items.length === 0;
    this.input.ariaExpanded = String(items.length > 0);
    this.input.setAttribute("aria-activedescendant", items[place]?.id ?? "");
    items[place]?.scrollIntoView({ block: "nearest" });
  }

  #close() {
    this.input.value = "";
    this.#options = [];
    this.#highlight(0);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const count = this.#options.length;
    const step = { ArrowDown: 1, ArrowUp: this.#active < 0 ? count : count - 1 }[event.key];
    if (event.isComposing) {
      return;
    } else if (step !== undefined && count) {
      this.#highlight((this.#active + step) % count);
    } else if (event.key === "Enter" && this.#options[this.#active]) {
      this.#choose(this.#options[this.#active]);
    } else if (event.key === "Escape") {
      this.input.blur();
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {{choose: () => void}} option */
  #choose(option) {
    this.input.blur();
    option.choose();
  }

  /** @param {string} name */
  #confirm(name) {
    const add = () => {
      box.close();
      session.addedClasses.push(name);
      this.onPick(name);
    };
    const box = dialog(
      `Add a new ${this.noun}?`,
      html("p", { class: "verdict" }, name),
      note(`The model does not know this ${this.noun}, so each such label counts as its mistake.`),
      button(this.noun === "class" ? "Add the class and label" : `Add the ${this.noun}`, add),
    );
    box.className = "narrow";
  }
}
