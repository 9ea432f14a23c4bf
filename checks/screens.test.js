// Every screen on rows of many classes, where ids, classes, names and cells hold markup.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import {
  alerted,
  browserOf,
  go,
  inspect,
  LAPTOP,
  MUTARANK,
  PHONE,
  press,
  said,
  serve,
  shown,
  skipAudits,
} from "./console.js";
import * as files from "./files.js";
import { freePort, run, until, WORK } from "./processes.js";

const MARKUP = "<i class=injected>";
const CLASSES = [
  "<=50K",
  `${MARKUP}class`,
  ...Array.from({ length: 75 }, (_, i) => `card_topic_${i}`),
];
const SCREENS = ["Label", "Queue", "Review", "Team", "Insights"];
const IDS = Array.from({ length: 1500 }, (_, i) => `${MARKUP}&#${i}`);
let server;
let client;

const save = (name, rows) =>
  writeFileSync(join(WORK, name), rows.map((row) => `${row}\n`).join(""));
const labelOf = (id) =>
  until(
    id,
    async () => (await server.call(`labels?${new URLSearchParams({ id })}`)).items[0]?.label,
  );

async function search(page, words) {
  const id = await press(page, "/");
  await page.keyboard.type(words);
  await page.keyboard.press("Enter");
  return id;
}

before(async () => {
  const story = (i) => `${MARKUP} ${"a long story ".repeat(i % 40)}`;
  const chance = (i, place) =>
    place === i % 77 ? 0.24 + (i % 7) / 10 : (0.76 - (i % 7) / 10) / 76;
  save("rows.csv", [
    `id,age,amount,${MARKUP}town,story`,
    ...IDS.map((id, i) => [id, 18 + (i % 61), (i * 37) % 1009, `${MARKUP}${i % 3}`, story(i)]),
  ]);
  save("predictions.csv", [
    ["id", CLASSES],
    ...IDS.map((id, i) => [id, CLASSES.map((_, place) => chance(i, place))]),
  ]);
  save("challenger.csv", ["id,predicted", ...IDS.slice(0, 4).map((id) => [id, CLASSES[1]])]);
  save("guidelines.txt", [`${MARKUP} When in doubt, skip.`]);
  run(
    MUTARANK,
    "prepare --data rows.csv --predictions predictions.csv --ignore-columns story --out rows.bundle".split(
      " ",
    ),
  );
  const broker = await freePort();
  const flags =
    "--bundle rows.bundle --state-dir rows --port 0 --guidelines guidelines.txt --display-columns story";
  server = await serve(...flags.split(" "), "--broker-port", broker);
  client = (...words) => run(MUTARANK, [...words, "--bootstrap-servers", `127.0.0.1:${broker}`]);
});

test("each screen says when it is empty, is loading, or has failed", async (t) => {
  const page = await browserOf(t, server.url);
  const empty = [
    "Nothing to label",
    "Nothing is waiting",
    "Nothing has been labeled",
    "Nobody has labeled",
    "The matrix starts",
  ];
  for (const [place, screen] of SCREENS.entries()) {
    await go(page, screen);
    await page.getByText(empty[place]).waitFor();
    await inspect(page, `empty-${screen}`);
  }
  let open;
  const gate = new Promise((resolve) => (open = resolve));
  await page.route(/labels|quality|slices|agreement|queue|claims/, async (route) => {
    await gate;
    await route.fulfill({ status: 503, json: { error: `${MARKUP} Kafka is away.` } });
  });
  await page.getByRole("link", { name: "Insights" }).click();
  await page.getByText("Loading…").first().waitFor();
  await inspect(page, "loading");
  open();
  for (const screen of SCREENS) {
    await page.getByRole("link", { name: screen, exact: true }).click();
    await until(screen, async () => (await page.title()).endsWith(screen.toLowerCase()));
    await alerted(page, `${MARKUP} Kafka is away.`);
    await inspect(page, `failed-${screen}`);
  }
  await page.unrouteAll({ behavior: "wait" });
  await page.getByRole("region", { name: "Slices" }).getByText("Try again").click();
  await page.getByText("No slice stands out").waitFor();
});

test("without an interval it gives the label-free accuracy, and a way to one (D9)", async (t) => {
  client(
    "send",
    "--inputs",
    "rows.csv",
    "--predictions",
    "predictions.csv",
    "--model-version",
    `${MARKUP}v1`,
  );
  client("queue", "--wait", "2m");
  const page = await browserOf(t, server.url, `${MARKUP}name`);
  await page.locator("#figures").getByText(/~\d+%/).waitFor();
  // The list of further audit items can change between a claim and the look at its item.
  await page.route(/\/items\?/, async (route) => {
    const json = { ...(await (await route.fetch()).json()), audit: false };
    await route.fulfill({ json });
  });
  await page.getByText("Label audit items").click();
  await page.getByText("Lane: Audit items").waitFor();
  await shown(page);
  await inspect(page, "audit");
  await until(
    "an interval",
    async () => {
      if (await page.locator("[aria-keyshortcuts=s]:enabled").count()) {
        await page.getByRole("heading", { name: "Audit item" }).waitFor();
        assert.equal(await page.locator(".choices button:enabled").count(), 0);
        await search(page, "injected");
      }
      return /accurate \(\d+% to \d+%\)/.test(await page.textContent("#figures"));
    },
    180,
  );
  await page.unrouteAll({ behavior: "wait" });
});

test("a class is found whatever its case, and a new one needs confirming (D6)", async (t) => {
  const page = await browserOf(t, server.url, "searcher");
  assert.equal(await labelOf(await search(page, "<=50k")), "<=50K");
  assert.equal(await labelOf(await search(page, "Card topic 7")), "card_topic_7");
  const id = await search(page, `${MARKUP}new`);
  await page.getByRole("dialog", { name: "Add a new class?" }).waitFor();
  await inspect(page, "new-class");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.equal(await search(page, `${MARKUP}new`), id);
  await page.getByText("Add the class and label").click();
  assert.equal(await labelOf(id), `${MARKUP}new`);
});

test("of many classes, the model's answer is on one of the first two keys", async (t) => {
  const page = await browserOf(t, server.url, "agreeable");
  await skipAudits(page);
  const answer = await page.textContent("#item .verdict");
  const place = (await page.locator(".choices span").allTextContents()).indexOf(` ${answer}`);
  assert.ok(place === 0 || place === 1);
  assert.equal(await labelOf(await press(page, String(place + 1))), answer);
});

test("controls stay in place and in view, also under an error (D11)", async (t) => {
  const page = await browserOf(t, server.url, "mover");
  const places = () =>
    page
      .locator(".dock :is(button, input)")
      .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  for (const size of [LAPTOP, PHONE]) {
    await page.setViewportSize(size);
    await shown(page);
    const first = await places();
    assert.ok(first.every(({ bottom, right }) => bottom <= size.height && right <= size.width));
    for (let item = 0; item < 6; item++) {
      await said(page, `Skipped ${await press(page, "s")}`);
      await shown(page);
      assert.deepEqual(await places(), first);
    }
    await page.context().setOffline(true);
    await alerted(page, "does not answer");
    assert.ok((await page.locator("#notices").boundingBox()).y < 100);
    assert.deepEqual(await places(), first);
    await page.context().setOffline(false);
  }
});

test("users' text is text on every screen", async (t) => {
  client("send", "--challenger", "challenger.csv", "--model-version", `${MARKUP}v2`);
  await server.call("labels", { id: IDS[0], label: CLASSES[1], author: MARKUP, revision: 0 });
  await until("the comparison", async () => (await server.call("comparisons")).length);
  const page = await browserOf(t, server.url, `${MARKUP}name`);
  const isText = async (name, area = "main") => {
    await page.locator(area).getByText(MARKUP).locator("visible=true").first().waitFor();
    await inspect(page, name);
    assert.equal(await page.locator(".injected").count(), 0, name);
  };
  for (const screen of SCREENS) {
    await go(page, screen);
    await isText(`row-${screen}`);
  }
  await page.goto(`${server.url}#review?${new URLSearchParams({ label: CLASSES[1] })}`);
  await page.locator(".open").first().click();
  await page.getByRole("list", { name: "History" }).waitFor();
  await isText("row-history", "dialog");
  await page.keyboard.press("Escape");
  await go(page, "Label");
  await press(page, "g");
  await isText("guidelines", "dialog");
  await page.keyboard.press("Escape");
  await press(page, "/");
  await isText("search", ".search");
});

test("Review is searched and paged", async (t) => {
  save("labels.csv", ["id,label", ...IDS.slice(100, 220).map((id) => [id, "card_topic_74"])]);
  client("send", "--labels", "labels.csv");
  await until(
    "the labels",
    async () => (await server.call("labels?q=Topic+74&label=card_topic_74")).total === 120,
  );
  const page = await browserOf(t, `${server.url}#review?label=card_topic_74`);
  await page.getByLabel("Search the labels").fill("&#1");
  await page.keyboard.press("Enter");
  await page.getByText("100 inputs, 50 on this page").waitFor();
  const first = await page.locator(".open").allTextContents();
  await page.getByText("Next page").click();
  await page.getByText("First page").waitFor();
  const second = await page.locator(".open").allTextContents();
  assert.deepEqual([...first, ...second].toSorted(), IDS.slice(100, 200));
  assert.equal(await page.getByText("Next page").count(), 0);
});

test("a text comes with labeled ones like it", async (t) => {
  files.texts(WORK);
  run(
    MUTARANK,
    "prepare --data new.csv --predictions predictions.csv --out texts.bundle".split(" "),
  );
  const broker = await freePort();
  const texts = await serve(
    ..."--bundle texts.bundle --state-dir texts --audit-share 0 --port 0 --broker-port".split(" "),
    broker,
  );
  run(MUTARANK, [
    ..."send --inputs new.csv --predictions predictions.csv --bootstrap-servers".split(" "),
    `127.0.0.1:${broker}`,
  ]);
  await until("the texts", async () => (await texts.call("queue")).pending === 10);
  await texts.call("labels", { id: "new-0", label: "billing", revision: 0 });
  const page = await browserOf(t, texts.url, "reader");
  await until("a similar text", async () => {
    await page.reload();
    await shown(page);
    return page.locator(".similar").count();
  });
  await page.locator(".similar").getByText("the invoice is wrong for order 100").waitFor();
  await inspect(page, "text");
});
