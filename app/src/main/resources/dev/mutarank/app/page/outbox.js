// Sends decisions in order, and keeps each until the server has ruled on it, across reloads too.
// Each names the revision that it replaces, so sending one twice changes nothing.

import { call, keyOf } from "./api.js";
import { forget } from "./decisions.js";
import { notify, tell, withdraw } from "./notices.js";
import { labeler, session } from "./session.js";
import { many, meanwhile } from "./words.js";

const RETRY_MS = 1000;

/**
 * @typedef {object} Write
 * @property {string} id
 * @property {number} revision
 * @property {string} [label]
 * @property {boolean} [skipped]
 * @property {boolean} [undo]
 * @property {boolean} [second]
 */

/** Fires "saved" and "refused", each with the write as its detail. */
export const outbox = new EventTarget();

/** @type {Write[]} */
let waiting = [];
let sending = false;

/** The server signs with the token's name, so one person's writes never go out under another's. */
const storageKey = (model) => keyOf(`outbox:${session.name}`, model);

/** @param {string} [model] @returns {Write[]} */
const stored = (model) => JSON.parse(sessionStorage.getItem(storageKey(model)) ?? "[]");

/** Another model's decisions are sent by its own page. @param {string} model */
export const unsavedFor = (model) => stored(model).length;

/** Takes up what was left when the page last closed. */
export function resume() {
  waiting = stored();
  drain();
}

/** @param {Write} write */
export function send(write) {
  keep([...waiting, { ...write, author: labeler() }]);
  drain();
}

/** @param {string} [id] of one input, or else of all */
export const unsaved = (id) => waiting.filter((write) => !id || write.id === id).length;

/** @param {Write[]} writes */
function keep(writes) {
  waiting = writes;
  sessionStorage.setItem(storageKey(), JSON.stringify(writes));
}

async function drain() {
  if (sending) {
    return;
  }
  sending = true;
  while (waiting.length) {
    await sendFirst(waiting[0]);
  }
  sending = false;
}

/** @param {Write} write */
async function sendFirst(write) {
  try {
    const { labeling } = await call("labels", write);
    keep(waiting.slice(1));
    outbox.dispatchEvent(new CustomEvent("saved", { detail: { ...write, labeling } }));
  } catch (error) {
    if (error.passes || error.status === 401) {
      const kept = `${many(waiting.length, "decision")} will be sent as soon as it can be.`;
      notify("outbox", `${error.message} Keep this tab open: ${kept}`);
      return new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    // Later writes on this input name revisions that are now someone else's.
    keep(waiting.filter((other) => other.id !== write.id));
    forget(write.id);
    tell(
      `refused:${write.id}`,
      `Your ${kind(write)} of ${write.id} was not saved: ${why(error, write.second)}.`,
    );
    outbox.dispatchEvent(new CustomEvent("refused", { detail: write }));
  }
  withdraw("outbox");
}

/** @param {Write} write */
const kind = (write) => (write.undo ? "undo" : write.skipped ? "skip" : "label");

/** Why a write was refused. @param {any} error @param {boolean} [blind] */
export const why = ({ message, answer }, blind) =>
  answer.stale ? meanwhile(answer.labeling, blind) : message.replace(/\.$/, "");
