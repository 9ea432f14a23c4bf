// The console with a model that gives a number, and with one that gives tags.

import assert from "node:assert/strict";
import { test } from "node:test";
import { browserOf, go, inspect, MUTARANK, said, serve, shown } from "./console.js";
import { numbersAndTags } from "./files.js";
import { freePort, run, until, WORK } from "./processes.js";

numbersAndTags(WORK);

async function consoleFor(t, name, data, ...task) {
  const predictions = ["--predictions", `predicted-${name}.csv`];
  const bundle = `${name}.bundle`;
  run(MUTARANK, ["prepare", "--data", data, ...predictions, "--task", ...task, "--out", bundle]);
  const broker = await freePort();
  const { child, url, call } = await serve(
    ...["--bundle", bundle, "--port", "0", "--broker-port", broker],
    ...["--state-dir", name, "--audit-share", "0"],
  );
  t.after(() => child.kill());
  const send = (...flags) =>
    run(MUTARANK, ["send", ...flags, "--bootstrap-servers", `127.0.0.1:${broker}`]);
  send("--inputs", "new.csv", ...predictions);
  const labelOf = (id) =>
    until(`the label of ${id}`, async () => (await call(`labels?id=${id}`)).items[0]?.label);
  return { page: await browserOf(t, url, "ann"), send, labelOf };
}

test("a labeler types numbers, and an ambiguous one is not saved", async (t) => {
  const task = ["regression", "--tolerance", "5"];
  const { page, send, labelOf } = await consoleFor(t, "prices", "prices.csv", ...task);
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
  const { page, labelOf } = await consoleFor(t, "tags", "tagged.csv", "multi-label");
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
