// The demo, under a real Prometheus and a real browser.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { go, inspect, skipAudits } from "./console.js";
import * as files from "./files.js";
import { freePort, openPage, ROOT, run, start, until, WORK } from "./processes.js";

const RULES = join(ROOT, "docker/prometheus");
const DASHBOARDS = join(ROOT, "docker/grafana/dashboards");
let demo;
let prometheus;
let printed;
let tablePort;

before(async () => {
  const port = await freePort();
  demo = `http://127.0.0.1:${port}/`;
  prometheus = `127.0.0.1:${await freePort()}`;
  tablePort = await freePort();
  const scrape = {
    job_name: "mutarank",
    scrape_interval: "1s",
    static_configs: [{ targets: [`127.0.0.1:${port}`, `127.0.0.1:${tablePort}`] }],
  };
  writeFileSync(
    join(WORK, "prometheus.yml"),
    JSON.stringify({ rule_files: [join(RULES, "alerts.yml")], scrape_configs: [scrape] }),
  );
  start("prometheus", [
    "--config.file=prometheus.yml",
    "--storage.tsdb.path=tsdb",
    `--web.listen-address=${prometheus}`,
  ]);
  const server = start(join(ROOT, "mutarank"), ["demo", "--port", port]);
  await until(
    "the demo",
    () => server.text.includes("Still serving") || server.child.exitCode !== null,
    900,
  );
  assert.match(server.text, /Still serving/);
  printed = server.text;
});

test("the demo learns, and beats its frozen ranker and confidence", () => {
  const found = printed.match(
    /mutarank found (\d+) mistakes\. Frozen it would have found (\d+), and the model's own confidence (\d+)/,
  );
  assert.ok(found, printed);
  const [learning, frozen, confidence] = found.slice(1).map(Number);
  assert.ok(learning > frozen && frozen > confidence, printed);
});

/** The demo has no columns or complete labels, so a table's pipeline runs beside it, and one for tags. */
async function serveTable() {
  const mutarank = join(ROOT, "mutarank");
  const broker = await freePort();
  const windowMs = 20_000;
  files.numbersAndTags(WORK);
  const tags = ["--predictions", "predicted-tags.csv"];
  run(mutarank, [
    "prepare",
    "--data",
    "tagged.csv",
    ...tags,
    "--task",
    "multi-label",
    "--out",
    "tags.bundle",
  ]);
  renameSync(join(WORK, "new.csv"), join(WORK, "untagged.csv"));
  files.table(WORK);
  files.shadow(WORK);
  run(mutarank, [
    "prepare",
    "--model",
    "model.onnx",
    "--data",
    "train.csv",
    "--out",
    "table.bundle",
  ]);
  const server = start(mutarank, [
    "run",
    "--bundle=mutarank=table.bundle",
    "--bundle=tags=tags.bundle",
    "--state-dir",
    "table",
    "--quality-window",
    `${windowMs / 1000}s`,
    "--port",
    tablePort,
    "--broker-port",
    broker,
  ]);
  await until("the table's pipeline", () => server.text.includes("Serving"), 120);
  const client = (...words) =>
    run(mutarank, [...words, "--bootstrap-servers", `127.0.0.1:${broker}`]);
  client(
    "send",
    "--prefix",
    "tags",
    "--inputs",
    "untagged.csv",
    ...tags,
    "--labels",
    "true-tags.csv",
  );
  client("send", "--challenger", "challenger.csv");
  client("send", "--inputs", "rows.csv", "--labels", "all-labels.csv", "--model-version", "table");
  client("queue", "--wait", "2m");
  await setTimeout(windowMs - (Date.now() % windowMs));
  client(
    "send",
    "--inputs",
    "later.csv",
    "--predictions",
    "later-predictions.csv",
    "--model-version",
    "table",
  );
  await until(
    "the moved column",
    () => client("quality").includes("what moved most is balance"),
    120,
  );
  client("send", "--labels", "later-labels.csv");
}

test("every dashboard query returns numbers", async () => {
  await serveTable();
  const queries = readdirSync(DASHBOARDS)
    .flatMap((name) => JSON.parse(readFileSync(join(DASHBOARDS, name))).panels)
    .flatMap((panel) =>
      panel.targets.map((target) => target.expr.replaceAll("$__rate_interval", "5m")),
    );
  assert.ok(queries.length >= 20);
  const modelsIn = async (expression, chosen) => {
    const query = expression.replaceAll("$model", chosen);
    const answer = await (
      await fetch(`http://${prometheus}/api/v1/query?${new URLSearchParams({ query })}`)
    ).json();
    const numbers = answer.data.result.filter(({ value }) => Number.isFinite(Number(value[1])));
    return [...new Set(numbers.map(({ metric }) => metric.model ?? ""))].sort();
  };
  for (const query of queries) {
    await until(query, async () => (await modelsIn(query, ".*")).length, 15);
    assert.match((await modelsIn(query, "tags")).join(), /^(tags)?$/, query);
  }
  // The demo's series have no model label.
  const depth = queries.find((query) => query.includes("queue_depth"));
  assert.deepEqual(await modelsIn(depth, ".*"), ["", "mutarank", "tags"]);
});

test("the alerts fire when they should, and only then", () => {
  assert.match(run("promtool", ["check", "config", join(RULES, "prometheus.yml")]), /SUCCESS/);
  assert.match(run("promtool", ["test", "rules", join(RULES, "alerts.test.yml")]), /SUCCESS/);
});

test("a node comes with its neighbourhood, and the chart with the labels so far", async () => {
  const { page, faults } = await openPage(demo);
  await page.locator("#item svg circle.self").waitFor();
  await page.locator("#chart polyline").last().waitFor();
  await page.locator("#queue .mine").waitFor();
  assert.match(await page.textContent("#figures"), /in \d{3} labels.*accurate/);
  await inspect(page, "node");
  assert.deepEqual(faults, []);
  await page.close();
});

test("the demo fills every screen, and each figure leads to its inputs", async () => {
  const { page, faults } = await openPage(`${demo}#team`);
  const panel = (name) => page.getByRole("region", { name });
  const follow = async (screen, link) => {
    await go(page, screen);
    const figure = await link.textContent();
    await link.click();
    await page.locator(".list .open").first().waitFor();
    return [
      Number(figure),
      Number.parseInt(await page.getByText(/on this page|pending in all/).textContent()),
    ];
  };
  await panel("Agreement by class").getByRole("table").waitFor();
  await inspect(page, "team");
  for (const [screen, link] of [
    ["Team", panel("Second opinions").getByRole("link").last()],
    ["Insights", page.locator(".matrix .wrong a").first()],
  ]) {
    const [figure, listed] = await follow(screen, link);
    assert.equal(listed, figure);
  }
  await follow("Insights", panel("Accuracy").locator("svg a").first());
  await follow("Insights", panel("Drift").getByText("Alarm at").first());
  await follow("Insights", panel("What the ranker has learned").getByRole("link").first());
  await page.goto(`${demo}#review?state=suspect`);
  await page.getByText("may be").first().waitFor();

  await go(page, "Insights");
  await inspect(page, "insights");
  await panel("Versions of the model").locator(".open").first().click();
  await page.getByRole("list", { name: "History" }).waitFor();
  await page.keyboard.press("Escape");
  const number = (await page.getByText("Label slice").first().textContent()).split(" ").at(-1);
  await page.getByText("Label slice").first().click();
  const id = await skipAudits(page);
  const { items } = await (await fetch(`${demo}queue?lane=slice-${number}&top=1000`)).json();
  assert.ok(
    items.some((item) => item.id === id),
    `${id} is not among the ${items.length} inputs of slice ${number}`,
  );
  assert.deepEqual(faults, []);
});
