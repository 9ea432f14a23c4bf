// The inputs that this labeler holds: the one on screen, and the next ones, already loaded.

import { address, call } from "./api.js";
import { claim, release, verify } from "./lease.js";
import { unsaved } from "./outbox.js";
import { session } from "./session.js";

const SIZE = 3;

/** @typedef {import("./lease.js").Held} Held */

export class Hand {
  /** @type {Held[]} */
  #held = [];
  #filling = false;
  #closed = false;
  #secondIsDue = false;
  /** Whether the last claim found nothing. */
  exhausted = false;

  /** @param {string} lane @param {() => void} onChange */
  constructor(lane, onChange) {
    this.lane = lane;
    this.onChange = onChange;
  }

  /** @returns {Held | undefined} */
  get current() {
    return this.#held[0];
  }

  /** @param {string} id */
  holds(id) {
    return this.#held.some((held) => held.id === id);
  }

  /** @param {string} id */
  drop(id) {
    this.#held = this.#held.filter((held) => held.id !== id);
    this.onChange();
  }

  /** Puts an input whose decision was taken back in front. @param {Held} held */
  bringBack(held) {
    const others = this.#held.filter((other) => other.id !== held.id && !other.lost);
    this.#held = [{ ...held, renewedAt: 0, returnedAt: Date.now() }, ...others];
    this.onChange();
  }

  /** Claims and loads until the hand is full or the lane is empty. */
  async fill() {
    if (this.#filling) {
      return;
    }
    this.#filling = true;
    try {
      do {
        await Promise.all([this.#loadAll(), this.#claimMore()]);
      } while (!this.#closed && this.#wantsMore());
    } finally {
      this.#filling = false;
      this.onChange();
    }
  }

  #wantsMore() {
    return this.#held.some((held) => !held.item) || (this.#held.length < SIZE && !this.exhausted);
  }

  /** Second opinions take at most every other place, so that the queue keeps moving. */
  async #claimMore() {
    const count = SIZE - this.#held.length;
    if (count <= 0 || this.#closed) {
      return;
    }
    const offered = session.secondShare > 0 && this.lane === "all";
    const asked = offered && this.#secondIsDue;
    const [seconds, firsts] = await Promise.all([
      asked ? this.#claim(1, true) : 0,
      this.#claim(count, false),
    ]);
    this.#secondIsDue = seconds === 0;
    this.exhausted = seconds + firsts === 0 && asked === offered;
  }

  /** @param {number} count @param {boolean} second @returns {Promise<number>} how many came */
  async #claim(count, second) {
    const claimed = await claim({ lane: this.lane, count, second });
    if (this.#closed) {
      claimed.forEach(release);
      return 0;
    }
    this.#held.push(...claimed.filter(({ id }) => !this.holds(id) && !unsaved(id)));
    return claimed.length;
  }

  #loadAll() {
    return Promise.all(this.#held.filter((held) => !held.item).map((held) => this.#load(held)));
  }

  /** @param {Held} held */
  async #load(held) {
    const item = await call(address("items", { id: held.id })).catch((error) =>
      error.status === 404 ? undefined : Promise.reject(error),
    );
    if (!item || !(item.pending || held.second || held.returnedAt)) {
      return this.drop(held.id);
    }
    // The list of further audit items changes with each label. One that was on it stays blind.
    held.audit ||= item.audit;
    held.item = held.audit ? { ...item, audit: true, opinion: null, similar: [] } : item;
    held.revision ??= item.labeling.revision;
    this.onChange();
  }

  /** One that was never seen just leaves. On screen it stays, so that no key hits the next.
   * @param {string} id @param {string} why */
  lose(id, why) {
    if (this.current?.id === id && this.current.item) {
      this.current.lost = why;
      this.onChange();
    } else {
      this.drop(id);
    }
  }

  /** Keeps the leases, and finds those that are lost. */
  async watch() {
    const settled = this.#held.filter((held) => held.item && !held.lost && !unsaved(held.id));
    await Promise.all(
      settled.map(async (held) => {
        const why = await verify(held);
        if (why && this.#held.includes(held)) {
          this.lose(held.id, why);
        }
      }),
    );
  }

  close() {
    this.#closed = true;
    this.#held.splice(0).forEach(release);
  }
}
