// Who works here, and what the server has set for the team.

import { call } from "./api.js";
import { button, byId, card, html, note, put } from "./dom.js";

/** As /console gives it. The name is set only where the server asks for tokens. */
export const session = {
  name: "",
  lead: false,
  classes: [],
  addedClasses: [],
  guidelines: "",
  task: "classification",
};

/** This tab's name. Another tab may save a different one. */
let typedName = localStorage.getItem("name") ?? "";

export const labeler = () => session.name || typedName.trim() || "anonymous";

export async function loadSession() {
  Object.assign(session, await call("console"));
}

/** @param {() => void} signOut */
export function showIdentity(signOut) {
  const name = html("input", {
    autocomplete: "nickname",
    maxlength: 100,
    placeholder: "anonymous",
    value: typedName,
    oninput: () => localStorage.setItem("name", (typedName = name.value)),
    onkeydown: (event) => event.key === "Enter" && name.blur(),
  });
  const role = session.lead ? " (lead)" : "";
  put(
    byId("identity"),
    ...(session.name
      ? [html("span", {}, `Signed in as ${session.name}${role}`), button("Sign out", signOut)]
      : [html("label", {}, "Your name ", name)]),
  );
}

/** Loading the page anew leaves nothing of the last person on it. @param {string} [token] */
export function restartWith(token) {
  if (token) {
    sessionStorage.setItem("token", token);
  } else {
    sessionStorage.clear();
  }
  location.reload();
}

/** @param {number} status what /console answered */
export function signInForm(status) {
  const problem =
    status === 403
      ? "That token may send data, but not label. Enter the token of a labeler or a lead."
      : sessionStorage.getItem("token") && "That token is not known here. Check it and try again.";
  const token = html("input", {
    type: "password",
    required: true,
    autocomplete: "off",
    pattern: "\\s*[!-~]+\\s*",
    title: "A token has only plain letters, digits and signs.",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    restartWith(token.value.trim());
  };
  const form = card(
    "Sign in",
    problem
      ? html("p", { class: "alarm", role: "alert" }, problem)
      : note("Enter your token to start. Whoever runs this server gives them out."),
    html(
      "form",
      { class: "row", onsubmit },
      html("label", {}, "Your token ", token),
      html("button", {}, "Sign in"),
    ),
  );
  form.className = "narrow";
  return form;
}
