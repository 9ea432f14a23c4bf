// The labeling page with images and lanes, in a real browser.

import assert from "node:assert/strict";
import { mkdirSync, copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { freePort, openPage, ROOT, run, shoot, start, until, WORK } from "./processes.js";

const RESOURCES = join(ROOT, "engine/src/test/resources");
const MUTARANK = join(ROOT, "mutarank");

test("the page shows an image with its maps, and the unfamiliar lane apart", async () => {
  const [port, broker] = [await freePort(), await freePort()];
  const bundle = join(RESOURCES, "stored/format-3-image.bundle");
  const server = start(MUTARANK, [
    "run",
    "--bundle",
    bundle,
    "--port",
    port,
    "--broker-port",
    broker,
    "--state-dir",
    "images",
    "--audit-share",
    "0",
  ]);
  await until("the server", () => server.text.includes("Serving"), 200);
  mkdirSync(join(WORK, "photos"));
  copyFileSync(join(RESOURCES, "deep/turned-6.jpg"), join(WORK, "photos/gradient.jpg"));
  const board = Array.from({ length: 12 }, (_, y) =>
    Array.from({ length: 12 }, (_, x) => (x + y) % 2),
  );
  writeFileSync(join(WORK, "board.jsonl"), JSON.stringify({ id: "board", image: board }));
  for (const inputs of [join(RESOURCES, "deep/bars.npy"), "photos", "board.jsonl"]) {
    run(MUTARANK, ["send", "--inputs", inputs, "--bootstrap-servers", `127.0.0.1:${broker}`]);
  }
  const { page, faults } = await openPage(`http://127.0.0.1:${port}/`);
  await page.getByText("402 pending").waitFor();
  await page
    .getByAltText(/Score-CAM for/)
    .first()
    .waitFor();
  assert.equal(await page.getByAltText("The image").evaluate((image) => image.naturalWidth), 12);
  await page.getByLabel("Lane").selectOption("unfamiliar");
  await page.locator("#item").getByText("it is unlike the labeled inputs").waitFor();
  await page.locator("#queue").getByText("board").waitFor();
  await shoot(page, "images");
  assert.deepEqual(faults, []);
});
