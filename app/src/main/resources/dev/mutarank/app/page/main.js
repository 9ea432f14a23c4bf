// Signs in, and shows the screen that the address names.

import { served } from "./api.js";
import { button, byId, html, put } from "./dom.js";
import { insightsScreen } from "./insights.js";
import { labelScreen } from "./label.js";
import { isSwitching, showModels, unsavedElsewhere } from "./models.js";
import { tell, withdraw } from "./notices.js";
import { outbox, resume, unsaved } from "./outbox.js";
import { queueScreen } from "./queue.js";
import { reviewScreen } from "./review.js";
import { loadSession, restartWith, showIdentity, signInForm } from "./session.js";
import { teamScreen } from "./team.js";
import { many } from "./words.js";

const SCREENS = new Map([
  ["label", labelScreen],
  ["queue", queueScreen],
  ["review", reviewScreen],
  ["team", teamScreen],
  ["insights", insightsScreen],
]);

/** Ends the open screen's polls and leases. */
let open = new AbortController();

function route() {
  const [, wanted, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  const name = SCREENS.has(wanted) ? wanted : "label";
  open.abort();
  open = new AbortController();
  document.querySelectorAll("dialog").forEach((box) => box.close());
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
  }
  document.title = `${served.model || "mutarank"}: ${name}`;
  put(byId("screen"), SCREENS.get(name)(new URLSearchParams(query), open.signal)).scrollTop = 0;
  byId("screen").focus();
}

const allUnsaved = () => unsaved() + unsavedElsewhere();

function signOut() {
  if (allUnsaved()) {
    tell("sign-out", `Wait a moment: ${many(allUnsaved(), "decision")} must still be saved.`);
  } else {
    open.abort();
    restartWith(undefined);
  }
}

function enter() {
  const tabs = document.querySelector("header nav");
  tabs.hidden = false;
  // Choosing the open screen again loads it anew.
  tabs.addEventListener("click", (event) => event.target.hash === location.hash && route());
  showIdentity(signOut);
  for (const ruling of ["saved", "refused"]) {
    outbox.addEventListener(ruling, () => allUnsaved() || withdraw("sign-out"));
  }
  resume();
  route();
  addEventListener("hashchange", route);
  addEventListener("unauthorized", () => location.reload(), { once: true });
  addEventListener("pagehide", () => open.abort());
  addEventListener("pageshow", (event) => event.persisted && route());
  addEventListener(
    "beforeunload",
    (event) => !isSwitching() && allUnsaved() && event.preventDefault(),
  );
}

/** @param {any} error */
function refuse(error) {
  if (error.status === 401 || error.status === 403) {
    put(byId("screen"), signInForm(error.status)).querySelector("input").focus();
  } else {
    const problem = html("p", { class: "alarm", role: "alert" }, error.message);
    put(byId("screen"), html("section", {}, problem, button("Try again", start)));
  }
}

function start() {
  loadSession().then(enter, refuse).then(showModels);
}

start();
