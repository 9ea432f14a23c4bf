// Calls the server. The token lasts only as long as the tab.

const TIMEOUT_MS = 30000;

/** The model that this page is about, as the server's answers name it; empty for a lone bundle. */
export const served = { model: "" };

/** Where the tab keeps something of one model's. @param {string} key @param {string} [model] */
export const keyOf = (key, model = served.model) => (model ? `${model}/${key}` : key);

export class ApiError extends Error {
  /** @param {number} status 0 where no answer came @param {string} message @param {any} [answer] */
  constructor(status, message, answer = {}) {
    super(message);
    this.status = status;
    this.answer = answer;
  }

  /** Whether the same request may succeed later. @returns {boolean} */
  get passes() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** @param {string} path @param {object} [body] makes it a POST @returns {Promise<any>} */
export async function call(path, body) {
  const token = sessionStorage.getItem("token");
  let response, text;
  try {
    response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: {
        "Content-Type": "application/json",
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      body: body && JSON.stringify(body),
      keepalive: Boolean(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    text = await response.text();
  } catch {
    throw new ApiError(0, "The server does not answer.");
  }
  served.model ||= response.headers.get("Mutarank-Model") ?? "";
  const answer = parse(text);
  if (response.status === 401) {
    dispatchEvent(new Event("unauthorized"));
  }
  if (!response.ok) {
    const message = answer?.error ?? `The server answers ${response.status}.`;
    throw new ApiError(response.status, message, answer);
  }
  if (!answer) {
    throw new ApiError(0, "Something other than mutarank answers, such as a proxy's sign-in page.");
  }
  return answer;
}

/** @param {string} text @returns {any} */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * A path or a screen's address with its parameters. A list repeats its name.
 * @param {string} path @param {Record<string, any>} parameters @returns {string}
 */
export function address(path, parameters) {
  const pairs = Object.entries(parameters)
    .flatMap(([name, values]) => [values].flat().map((value) => [name, value]))
    .filter(([, value]) => value !== undefined && value !== "");
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** Runs a step now and after each pause, until the signal ends it.
 * @param {() => Promise<void>} step @param {number} pauseMs @param {AbortSignal} signal */
export async function repeat(step, pauseMs, signal) {
  while (!signal.aborted) {
    await step();
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
  }
}
