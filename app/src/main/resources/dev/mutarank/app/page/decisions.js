// The decisions of this tab that can be taken back, newest last. They outlast a reload.

import { keyOf } from "./api.js";
import { session } from "./session.js";

const MOST = 200;
/** How many keep their content, so that an undo shows them at once. */
const MOST_LOADED = 10;

/** @typedef {import("./lease.js").Held} Held */

/** @type {Held[] | undefined} */
let decided;

const storageKey = () => keyOf(`decided:${session.name}`);
const all = () => (decided ??= JSON.parse(sessionStorage.getItem(storageKey()) ?? "[]"));
/** @param {Held} held */
const bare = (held) => ({ ...held, item: undefined });

/** @param {Held[]} list */
function keep(list) {
  decided = list.map((held, i) => (i < list.length - MOST_LOADED ? bare(held) : held)).slice(-MOST);
  sessionStorage.setItem(storageKey(), JSON.stringify(decided.map(bare)));
}

/** @returns {Held | undefined} with the revision that its decision made */
export const lastDecision = () => all().at(-1);

/** @param {Held} held */
export const remember = (held) => keep([...all(), held]);

/** @param {string} id */
export const forget = (id) => keep(all().filter((held) => held.id !== id));
