// The console with a model that gives a number, and with one that gives tags, in one process.

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { alerted, browserOf, go, inspect, MUTARANK, said, serve, shown } from "./console.js";
import { numbersAndTags } from "./files.js";
import { freePort, run, until, WORK } from "./processes.js";

numbersAndTags(WORK);

let server;
let broker;

before(async () => {
  for (const [name, data, ...task] of [
    ["prices", "prices.csv", "regression", "--tolerance", "5"],
    ["tags", "tagged.csv", "multi-label"],
  ]) {
    const flags = ["--predictions", `predicted-${name}.csv`, "--out", `${name}.bundle`];
    run(MUTARANK, ["prepare", "--data", data, "--task", ...task, ...flags]);
  }
  broker = await freePort();
  server = await serve(
    ...["prices", "tags", "lost"].map((name) => `--bundle=${name}=${name}.bundle`),
    ...["--port", "0", "--broker-port", broker, "--audit-share", "0"],
  );
});

const labelIn = async (name, id) => (await server.call(`${name}/labels?id=${id}`)).items[0]?.label;

async function consoleFor(t, name) {
  const kafka = ["--prefix", name, "--bootstrap-servers", `127.0.0.1:${broker}`];
  const send = (...flags) => run(MUTARANK, ["send", ...flags, ...kafka]);
  send("--inputs", "new.csv", "--predictions", `predicted-${name}.csv`);
  const labelOf = (id) => until(`the label of ${id}`, () => labelIn(name, id));
  return { page: await browserOf(t, `${server.url}${name}/`, "ann"), send, labelOf };
}

test("a labeler types numbers, and an ambiguous one is not saved", async (t) => {
  const { page, send, labelOf } = await consoleFor(t, "prices");
  const field = page.getByLabel("Its true value");
  const first = await shown(page);
  await page
    .getByText(/mutants expect about/)
    .first()
    .waitFor();
  await field.fill("1,234");
  await field.press("Enter");
  assert.match(await field.evaluate((input) => input.validationMessage), /one number/);
  await field.fill("12,50");
  await inspect(page, "number");
  await field.press("Enter");
  assert.equal(await labelOf(first), "12.5");

  const second = await shown(page, first);
  await until("the focus", () => field.evaluate((input) => input.matches(":focus")));
  await page.keyboard.press("s");
  await said(page, `Skipped ${second}`);
  assert.equal(await field.inputValue(), "");

  send("--labels", "true-prices.csv");
  await until("the error", async () => {
    await go(page, "Queue");
    await go(page, "Insights");
    return page.getByText("mean absolute error; a right answer is within 5").isVisible();
  });
  await inspect(page, "number-insights");
});

test("a labeler corrects the model's tags with keys, and may save none", async (t) => {
  const { page, labelOf } = await consoleFor(t, "tags");
  const chosen = () =>
    page.locator(".tags [aria-pressed=true]").evaluateAll((all) => all.map((one) => one.value));
  const first = await shown(page);
  const answer = await page.locator("#item .verdict").textContent();
  assert.equal((await chosen()).join(", ") || "(none)", answer);
  for (const [key, tag] of Object.entries({ 1: "large", 2: "new" })) {
    if (!answer.includes(tag)) await page.keyboard.press(key);
  }
  await inspect(page, "tags");
  await page.keyboard.press("Enter");
  assert.equal(await labelOf(first), "large|new");

  const skipped = await shown(page, first);
  await page.getByRole("button", { name: "Skip" }).click();
  const second = await shown(page, skipped);
  for (const tag of await chosen()) {
    await page.locator(".tags").getByRole("button", { name: tag }).click();
  }
  await page.keyboard.press("Enter");
  assert.equal(await labelOf(second), "(none)");
});

test("the switch leads to each model, and an unsaved decision stays with its own", async (t) => {
  const page = await browserOf(t, server.url, "bob");
  const choose = async (name) => {
    await page.locator("#models summary").press("Enter");
    await page.getByRole("list", { name: "Models" }).getByRole("link", { name }).press("Enter");
    await page.locator("#models summary").getByText(name).waitFor();
  };
  await page.waitForURL("**/prices/");
  await choose("lost");
  await alerted(page, "lost has failed");
  await choose("tags");

  const id = await shown(page);
  const price = await labelIn("prices", id);
  await page.route("**/tags/labels", (route) => route.abort());
  await page.keyboard.press("Enter");
  await alerted(page, "Keep this tab open");
  await choose("prices");
  await alerted(page, "still has to save 1 decision for tags");
  await page.locator("#models summary").click();
  await page.getByRole("link", { name: "lost failed" }).waitFor();
  await inspect(page, "models");
  assert.equal(await labelIn("tags", id), undefined);

  await page.unroute("**/tags/labels");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Open tags" }).click();
  await until(`the label of ${id}`, () => labelIn("tags", id));
  assert.equal(await labelIn("prices", id), price);
});
