// Claims one item at a time, and sends what the labeler decides.

import { call } from "./api.js";
import { byId, html, note } from "./dom.js";
import { describe } from "./item.js";
import { showProgress, showQueue } from "./panels.js";

const POLL_MS = 1500;
const LEASE_SECONDS = 300;
const KEYS = "1234567890";
const MOST_BUTTONS = 30;
const UNDO_TRIES = 20;

/** The claimed item, and when its lease was last renewed. */
let item;
let renewedAt = 0;
let busy = false;
/** What "Try again" repeats. */
let failed;
/** The ids that were decided in this tab, newest last. */
const decided = [];

const labeler = () => localStorage.getItem("name") || "anonymous";
/** @param {string} id @param {number} leaseSeconds @param {boolean} renew */
const lease = (id, leaseSeconds, renew) =>
  call("leases", { id, labeler: labeler(), leaseSeconds, renew });

/** Runs one action at a time. One that fails is kept, so that no decision is lost. @param {() => Promise<void>} action */
async function act(action) {
  if (busy) {
    return;
  }
  busy = true;
  byId("item").ariaBusy = String(Boolean(item));
  try {
    await action();
    failed = undefined;
    showError(undefined);
  } catch (error) {
    failed = action;
    showError(error);
  }
  busy = false;
  byId("item").ariaBusy = "false";
  byId("undo").disabled = decided.length === 0;
}

/** @param {any} error */
function showError(error) {
  const needsToken = error?.status === 401;
  byId("error").hidden = !error;
  byId("error").firstChild.textContent = needsToken
    ? "Enter your token above to start."
    : (error?.message ?? "");
  if (needsToken) {
    byId("token-field").hidden = false;
    byId("name-field").hidden = true;
  }
}

/** @param {any} next @param {string} [instead] what to say where there is none */
function show(next, instead = "Nothing to label. The next input will appear here by itself.") {
  item = next;
  renewedAt = Date.now();
  byId("item").replaceChildren(...(item ? describe(item) : [note(instead)]));
  const classes = item?.classes ?? [];
  byId("choices").replaceChildren(...classes.slice(0, MOST_BUTTONS).map(choice));
  byId("classes").replaceChildren(...classes.map((name) => html("option", { value: name })));
  byId("skip").disabled = byId("other-class").disabled = !item;
}

/** @param {string} name @param {number} place */
function choice(name, place) {
  const key = KEYS[place];
  const button = html(
    "button",
    key ? { "aria-keyshortcuts": key } : {},
    key && html("kbd", {}, key),
    ` ${name}`,
  );
  button.addEventListener("click", () => decide({ label: name }));
  return button;
}

/** @param {string} id */
async function open(id) {
  try {
    show(await call(`items?id=${encodeURIComponent(id)}`));
  } catch (error) {
    lease(id, 0, true).catch(() => {});
    throw error;
  }
}

async function claim() {
  const { items } = await call("claims", {
    labeler: labeler(),
    leaseSeconds: LEASE_SECONDS,
    lane: byId("lane").value,
  });
  await (items.length ? open(items[0].id) : show(undefined));
}

/** @param {{label?: string, skipped?: boolean}} decision */
function decide(decision) {
  const id = item?.id;
  if (id) {
    act(async () => {
      if (item?.id === id) {
        await call("labels", { id, author: labeler(), ...decision });
        decided.push(id);
        byId("status").textContent = decision.skipped
          ? `Skipped ${id}.`
          : `Labeled ${id} as ${decision.label}.`;
        item = undefined;
      }
      await claim().catch((error) => {
        show(undefined, "Your decision is saved, but the next item did not come.");
        throw error;
      });
    });
  }
}

async function undo() {
  const id = decided.at(-1);
  await call("labels", { id, undo: true });
  decided.pop();
  byId("status").textContent = `Took back ${id}.`;
  for (let tries = 0; tries < UNDO_TRIES; tries++) {
    // It takes a moment to return, and someone else may get it first.
    const back = await lease(id, LEASE_SECONDS, true).then(
      () => call(`items?id=${encodeURIComponent(id)}`).catch(() => undefined),
      () => undefined,
    );
    if (back) {
      release();
      return show(back);
    }
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

/** If this fails, the lease runs out by itself. */
function release() {
  if (item) {
    lease(item.id, 0, true).catch(() => {});
  }
}

async function poll() {
  try {
    const [page, progress, quality] = await Promise.all(
      [`queue?top=12&lane=${byId("lane").value}`, "progress", "quality"].map((path) => call(path)),
    );
    showQueue(page, item?.id);
    showProgress(progress, quality);
    if (!item) {
      await act(claim);
    } else if (Date.now() - renewedAt > LEASE_SECONDS * 500) {
      renewedAt = Date.now();
      lease(item.id, LEASE_SECONDS, true).catch(() => {});
    }
    if (!failed) {
      showError(undefined);
    }
  } catch (error) {
    showError(error);
    if (!item) {
      show(undefined, "No item yet.");
    }
  }
  setTimeout(poll, POLL_MS);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key === "Escape") {
    event.target.blur();
  }
  if (
    event.target.matches("input, select") ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    event.repeat
  ) {
    return;
  }
  const key = event.key.toLowerCase();
  if (key === "/") {
    event.preventDefault();
    byId("other-class").focus();
  }
  (KEYS.includes(key)
    ? byId("choices").children[KEYS.indexOf(key)]
    : byId({ s: "skip", u: "undo" }[key])
  )?.click();
}

byId("name").value = localStorage.getItem("name") ?? "";
byId("identity").addEventListener("submit", (event) => {
  event.preventDefault();
  release();
  localStorage.setItem("name", byId("name").value.trim());
  if (!byId("token-field").hidden) {
    sessionStorage.setItem("token", byId("token").value.trim());
  }
  document.activeElement.blur();
  act(claim);
});
byId("other").addEventListener("submit", (event) => {
  event.preventDefault();
  const input = byId("other-class");
  if (input.value.trim() && !busy) {
    decide({ label: input.value.trim() });
    input.value = "";
    input.blur();
  }
});
byId("lane").addEventListener("change", (event) => {
  release();
  event.target.blur();
  act(claim);
});
byId("skip").addEventListener("click", () => decide({ skipped: true }));
byId("undo").addEventListener("click", () => act(undo));
byId("retry").addEventListener("click", () => act(failed ?? (item ? async () => {} : claim)));
document.addEventListener("keydown", onKey);
window.addEventListener("pagehide", release);
poll();
