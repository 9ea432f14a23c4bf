// The Compose file's commands as plain processes from the image's folder, with outside clients.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { parse } from "yaml";
import { freePort, openPage, ROOT, run, start, until, WORK } from "./processes.js";
import { prepareTable, row, startBroker, TOKEN, TOKENS } from "./serving.js";

const MUTARANK = join(WORK, "image/mutarank");
const MARKUP = '<img src=x onerror="document.title=1">';
let kafka;
let url;
let pipeline;

const get = async (path) =>
  (await fetch(url + path, { headers: { Authorization: `Bearer ${TOKEN}` } })).json();
const pending = async () => (await get("queue?collapse=false")).items.map((item) => item.id);
const produce = (rows) =>
  run("kcat", ["-P", "-b", kafka, "-t", "mutarank.inputs"], { input: rows.join("\n") });

/** Starts a service's command, with this machine's paths and ports for the container's. */
async function serve(name, ...more) {
  const { command } = parse(readFileSync(join(ROOT, "docker/compose.yaml"), "utf8"), {
    merge: true,
  }).services[name];
  const words = command
    .replaceAll("/work/", "")
    .replace("/state", name)
    .replace("kafka:19092", kafka)
    .replace("0.0.0.0", "127.0.0.1");
  const server = start(MUTARANK, [...words.split(" "), "--port", "0", ...more]);
  return {
    server,
    url: `${(await until(name, () => server.text.match(/HTTP: (\S+)\. /), 120))[1]}/`,
  };
}

before(async () => {
  run(join(ROOT, "release/assemble"), [join(WORK, "image")]);
  prepareTable(MUTARANK, "model.bundle");
  writeFileSync(join(WORK, "tokens.csv"), TOKENS);
  kafka = await startBroker(MUTARANK, "model.bundle");
  ({ url, server: pipeline } = await serve("pipeline", "--audit-share", "0"));
  await serve("worker");
});

test("the Compose files are valid", () => {
  const files = ["compose.yaml", "compose.gpu.yaml"].flatMap((name) => [
    "-f",
    join(ROOT, "docker", name),
  ]);
  assert.match(
    run("docker-compose", [...files, "config"], { env: { ...process.env, GRAFANA_PASSWORD: "x" } }),
    /--device gpu/,
  );
});

test("a labeler signs in, labels, skips and undoes by keyboard, and sees markup as text", async () => {
  const { page, faults } = await openPage(url);
  const title = () => page.textContent("#item h2");
  const listed = () =>
    page.locator("#queue td:first-child").evaluateAll((cells) => cells.map((cell) => cell.title));
  const press = async (key) => {
    const was = await title();
    await page.keyboard.press(key);
    await until(
      `the item after ${was}`,
      async () =>
        (await title()) !== was && (await page.getAttribute("#item", "aria-busy")) === "false",
    );
    return was;
  };
  await page.getByText("Enter your token").waitFor();
  await page.getByLabel("Your token").fill(TOKEN);
  await page.keyboard.press("Enter");
  await page.getByText("Nothing to label").waitFor();

  produce([0, 1, 2, 3, 4, 5, 6, 7].map((i) => row(`<b>${i}</b>`, 100 + 110 * i, MARKUP)));
  await page.locator("#item td", { hasText: MARKUP }).waitFor();
  await until("eight rows in the queue", async () => (await listed()).length === 8);
  assert.equal(await page.locator("main img, #item b, #queue b").count(), 0);

  const labeled = await press("2");
  const skipped = await press("s");
  await until(
    "both to leave",
    async () => !(await listed()).some((id) => id === labeled || id === skipped),
  );
  await press("u");
  assert.equal(await title(), skipped);
  await until("the skipped row to return", async () => (await listed()).includes(skipped));
  run(MUTARANK, ["export", "--bootstrap-servers", kafka, "--out", "labels.csv"]);
  assert.match(
    readFileSync(join(WORK, "labels.csv"), "utf8"),
    new RegExp(`^[^\n]+\n${labeled},yes,\\w+,team-a,[^\n]+\n$`),
  );

  const order = await listed();
  run(MUTARANK, [
    "ranker",
    "publish",
    "--bundle",
    "model.bundle",
    "--method",
    "random",
    "--bootstrap-servers",
    kafka,
  ]);
  await until("the queue to reorder", async () => (await listed()).join() !== order.join());
  assert.deepEqual((await listed()).toSorted(), order.toSorted());
  await page.keyboard.press("1");
  await until("the decision", async () => !(await pending()).includes(skipped));
  await page.close({ runBeforeUnload: true });
  assert.deepEqual(faults, []);
  assert.ok(!pipeline.text.includes(TOKEN));
});

test("the manual's kcat commands work as written", async () => {
  const [input, label, queue, deadLetters] = readFileSync(join(ROOT, "docs/streaming.md"), "utf8")
    .split("\n")
    .filter((line) => /^(echo .* \| )?kcat /.test(line))
    .map((line) => () => run("sh", ["-c", line.replace("127.0.0.1:9092", kafka)]));
  input();
  await until("42 in the queue", () => queue().includes('"id":"42","score"'));
  label();
  await until("42 to leave", async () => !(await pending()).includes("42"));
  produce(["no JSON"]);
  await until("the dead letter", () => /mutarank.cause=malformed.* no JSON/.test(deadLetters()));
});

test("the Kafka Connect example carries rows in and scores out", async () => {
  const names = ["worker", "inputs-from-file", "queue-to-file"].map((name) => `${name}.properties`);
  names.forEach((name) => copyFileSync(join(ROOT, "examples/connect", name), join(WORK, name)));
  const settings = readFileSync(join(WORK, names[0]), "utf8");
  writeFileSync(
    join(WORK, names[0]),
    settings.replace("127.0.0.1:9092", kafka).replace("8083", await freePort()),
  );
  writeFileSync(join(WORK, "inputs.jsonl"), `${row("from-connect", 77)}\n`);
  const plugin = readFileSync(join(ROOT, "pom.xml"), "utf8").match(
    /maven-dependency-plugin<\/artifactId>\s*<version>([^<]+)/,
  )[1];
  const goal = `org.apache.maven.plugins:maven-dependency-plugin:${plugin}:build-classpath`;
  run(
    join(ROOT, "mvnw"),
    ["-q", "-f", "checks/connect-pom.xml", goal, `-Dmdep.outputFile=${WORK}/classpath`],
    { cwd: ROOT },
  );

  start("java", [
    "-cp",
    readFileSync(join(WORK, "classpath"), "utf8"),
    "org.apache.kafka.connect.cli.ConnectStandalone",
    ...names,
  ]);

  await until(
    "the score",
    () => readFileSync(join(WORK, "queue.jsonl"), "utf8").includes('"id":"from-connect","score"'),
    120,
  );
});

test("no two services build the same tag, with or without the GPU override", () => {
  const [plain, gpu] = ["compose.yaml", "compose.gpu.yaml"].map(
    (name) => parse(readFileSync(join(ROOT, "docker", name), "utf8"), { merge: true }).services,
  );
  for (const override of [{}, gpu]) {
    const tags = Object.entries(plain)
      .filter(([, service]) => service.build)
      .map(([name, service]) => override[name]?.image ?? service.image ?? name);
    assert.equal(new Set(tags).size, 2);
  }
});
