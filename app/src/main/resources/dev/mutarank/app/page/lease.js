// One input that this labeler holds, and its lease.

import { address, call } from "./api.js";
import { labeler } from "./session.js";
import { meanwhile } from "./words.js";

const LEASE_SECONDS = 300;
/** An input whose label was taken back needs a moment to return to the queue. */
const RETURN_MS = 15000;

/**
 * @typedef {object} Held
 * @property {string} id
 * @property {boolean} second whether a second opinion is asked for
 * @property {string} holder the name that the lease was taken under
 * @property {number} renewedAt
 * @property {number} [revision] what a decision on it replaces
 * @property {number} [returnedAt] when its label was taken back
 * @property {any} [item] as /items gives it
 * @property {boolean} [audit] whether it was claimed or shown as an audit item
 * @property {string} [lost] why it can no longer be decided
 */

/** @param {boolean} second @param {string} route */
const path = (second, route) => (second ? `second-opinions/${route}` : route);

/** @param {{lane: string, count: number, second: boolean}} order @returns {Promise<Held[]>} */
export async function claim({ lane, count, second }) {
  const holder = labeler();
  const order = { labeler: holder, count, lane, leaseSeconds: LEASE_SECONDS };
  const { items } = await call(path(second, "claims"), order);
  const renewedAt = Date.now();
  return items.map(({ id, revision, audit }) => ({
    id,
    revision,
    audit,
    second,
    holder,
    renewedAt,
  }));
}

/** @param {Held} held @param {number} leaseSeconds */
const lease = ({ id, second, holder }, leaseSeconds) =>
  call(path(second, "leases"), { id, labeler: holder, leaseSeconds, renew: true });

/** If this fails, the lease runs out by itself. @param {Held} held */
export const release = (held) => lease(held, 0).catch(() => {});

/** Renews the lease when it is due or in doubt.
 * @param {Held} held @returns {Promise<string | undefined>} why it is lost, if it is */
export async function verify(held) {
  const heard = await call(address("leases", { id: held.id }));
  if (heard.labeling.revision > held.revision) {
    return meanwhile(heard.labeling, held.second);
  }
  if (heard.labeler === held.holder && Date.now() - held.renewedAt < LEASE_SECONDS * 500) {
    return undefined;
  }
  try {
    await lease(held, LEASE_SECONDS);
    held.renewedAt = Date.now();
    return undefined;
  } catch (error) {
    if (error.status !== 409) {
      throw error;
    }
    const { result, labeler: other } = error.answer;
    if (result !== "not-pending") {
      const holder = heard.labeler && heard.labeler !== other ? heard.labeler : "someone else";
      return result ? `${holder} has it now` : error.message;
    }
    return Date.now() - held.returnedAt < RETURN_MS ? undefined : "it has left the queue";
  }
}
