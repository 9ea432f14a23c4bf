// The Label screen: one input at a time, with controls that stay where they are.

import { repeat } from "./api.js";
import { forget, lastDecision, remember } from "./decisions.js";
import { button, dialog, html, link, note, put } from "./dom.js";
import { Hand } from "./hand.js";
import { describe, likelyClasses } from "./item.js";
import { laneName } from "./lanes.js";
import { refreshNeighbours } from "./neighbourhood.js";
import { notify, withdraw } from "./notices.js";
import { outbox, send } from "./outbox.js";
import { sidePanels } from "./panels.js";
import { firstClick, pickerFor, pressShortcut } from "./picker.js";
import { loadSession, session } from "./session.js";

const POLL_MS = 1500;
const SETTINGS_MS = 15000;

/** @param {URLSearchParams} parameters @param {AbortSignal} signal ends when the screen closes */
export const labelScreen = (parameters, signal) =>
  new LabelScreen(parameters.get("lane") ?? "all", signal).element;

class LabelScreen {
  #item = html("div", { id: "item", tabindex: 0, role: "group", "aria-label": "The input" });
  #status = html("p", { id: "status", role: "status" });
  #picker = pickerFor((label) => this.#decide({ label }));
  #skip = control(
    "s",
    "Skip",
    firstClick(() => this.#decide({ skipped: true })),
  );
  #undo = control("u", "Undo", () => this.#takeBack());
  /** The input on screen, or else the words that stand in its place. */
  #shown;

  /** @param {string} lane @param {AbortSignal} signal */
  constructor(lane, signal) {
    this.signal = signal;
    this.hand = new Hand(lane, () => signal.aborted || this.#draw());
    const guidelines = session.guidelines && control("g", "Guidelines", showGuidelines);
    const dock = html(
      "div",
      { class: "dock" },
      this.#picker.choices,
      html("div", { class: "row" }, this.#picker.field, this.#skip, this.#undo, guidelines),
      this.#status,
    );
    this.element = html(
      "div",
      { class: "desk" },
      html("section", { class: "work", "aria-label": "The item to label" }, this.#item, dock),
      sidePanels(this.hand, signal),
    );
    this.#listen(signal);
    this.#draw();
    repeat(() => this.#attempt("claims", () => this.hand.fill()), POLL_MS, signal);
    repeat(() => this.#attempt("leases", () => this.#watch()), POLL_MS, signal);
    repeat(() => loadSession().catch(() => {}), SETTINGS_MS, signal);
  }

  /** @param {AbortSignal} signal */
  #listen(signal) {
    const onKey = (event) =>
      document.querySelector("dialog[open]") || pressShortcut(event, this.element);
    document.addEventListener("keydown", onKey, { signal });
    outbox.addEventListener("saved", ({ detail }) => this.#onSaved(detail), { signal });
    outbox.addEventListener("refused", ({ detail }) => this.#onRefused(detail), { signal });
    addEventListener("online", () => this.#attempt("leases", () => this.#watch()), { signal });
    signal.addEventListener("abort", () => {
      this.hand.close();
      ["claims", "leases", "lost"].forEach(withdraw);
    });
  }

  /** @param {string} source @param {() => Promise<void>} step is tried again by the next poll */
  async #attempt(source, step) {
    try {
      await step();
      withdraw(source);
    } catch (error) {
      if (!this.signal.aborted) {
        notify(source, error.message);
      }
    }
  }

  async #watch() {
    await this.hand.watch();
    await refreshNeighbours(this.#item, this.hand.current?.item);
  }

  #draw() {
    const held = this.hand.current;
    const open = Boolean(held?.item) && !held.lost;
    const shown = held?.item ? held : !held && this.hand.exhausted ? "empty" : "loading";
    if (shown !== this.#shown) {
      this.#shown = shown;
      put(this.#item, ...this.#content(shown)).scrollTop = 0;
      this.#item.ariaBusy = String(shown === "loading");
      this.#picker.reset();
    }
    this.#item.classList.toggle("lost", Boolean(held?.lost));
    this.#picker.show(likelyClasses(held?.item), open);
    this.#skip.disabled = !open;
    this.#undo.disabled = !lastDecision();
    if (held?.lost) {
      const next = ["Next item", () => this.#moveOn(held.id)];
      notify("lost", `You no longer hold ${held.id}: ${held.lost}.`, next);
    } else {
      withdraw("lost");
    }
  }

  /** @param {import("./lease.js").Held | string} shown */
  #content(shown) {
    const { lane } = this.hand;
    const within = lane !== "all" && note(`Lane: ${laneName(lane)}. `, link("Leave it", "label"));
    if (typeof shown === "string") {
      const empty = "Nothing to label. The next input will appear here by itself.";
      return [note(shown === "empty" ? empty : "Fetching the next item…"), within];
    }
    const second = shown.second && note("Second opinion: your colleague's label is hidden.");
    return [html("h2", {}, shown.id), within, second, ...describe(shown.item)];
  }

  /** @param {{label?: string, skipped?: boolean}} decision */
  #decide(decision) {
    const held = this.hand.current;
    if (held?.item && !held.lost) {
      send({ id: held.id, revision: held.revision, second: held.second, ...decision });
      remember({ ...held, revision: held.revision + 1 });
      this.#status.textContent = `Saving ${held.id}…`;
      this.#moveOn(held.id);
    }
  }

  #takeBack() {
    const held = lastDecision();
    send({ id: held.id, revision: held.revision, second: held.second, undo: true });
    forget(held.id);
    this.#status.textContent = `Taking back ${held.id}…`;
    this.hand.bringBack({ ...held, revision: held.revision + 1 });
    this.#attempt("claims", () => this.hand.fill());
  }

  /** @param {string} id */
  #moveOn(id) {
    this.hand.drop(id);
    this.#attempt("claims", () => this.hand.fill());
  }

  /** @param {import("./outbox.js").Write} write */
  #onSaved({ id, label, undo, skipped, second }) {
    const words = undo
      ? `Took back ${id}`
      : skipped
        ? `Skipped ${id}`
        : second
          ? `Your second opinion on ${id} is ${label}`
          : `Labeled ${id} as ${label}`;
    this.#status.textContent = `${words}.`;
    this.#attempt("leases", () => this.#watch());
  }

  /** @param {import("./outbox.js").Write} write */
  #onRefused({ id }) {
    this.#status.textContent = `Not saved: ${id}.`;
    if (this.hand.holds(id)) {
      this.hand.lose(id, "your undo was not saved");
    }
    this.#draw();
  }
}

/** @param {string} key @param {string} name @param {(event: Event) => void} action */
function control(key, name, action) {
  const made = button(html("kbd", {}, key.toUpperCase()), action, { "aria-keyshortcuts": key });
  made.append(` ${name}`);
  return made;
}

function showGuidelines() {
  dialog("Guidelines", html("div", { class: "text scroll", tabindex: 0 }, session.guidelines));
}
