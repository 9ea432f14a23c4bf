// Every command block of the manual, run from the release archive, outside the checkout.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { before, test } from "node:test";
import * as files from "./files.js";
import { freePort, ROOT, run, start, until, WORK } from "./processes.js";

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

/** Commands that something else runs, or that nothing here can. */
const ELSEWHERE = [
  /^\.\/mvnw (verify|spotless)|^\.ci\/run|^release\/build/, // CI itself, and the set-up below
  /^\.\/mutarank demo/, // the last test, and demo.test.js
  /kcat /, // deployment.test.js
  /docker/, // there is no Docker engine; deployment.test.js runs the services' commands
  /^\.\/mvnw .*install/, // it would change the local Maven repository
];

/** Each folder's pages, in an order in which each finds what an earlier one wrote. */
const FOLDERS = {
  graph: {
    make: [files.graph],
    pages: [
      "README.md",
      "docs/your-model.md",
      "docs/evaluating.md",
      "docs/selecting.md",
      "docs/streaming.md",
      "docs/labeling.md",
      "docs/operations.md",
    ],
  },
  table: { make: [files.table, files.jar], pages: ["docs/tables.md", "docs/relations.md"] },
  learning: { make: [files.table, files.dayOne], pages: ["docs/learning.md"] },
  answers: {
    make: [files.table, files.shadow],
    pages: ["docs/quality.md", "docs/comparing.md", "docs/slices.md"],
  },
  tasks: { make: [files.numbersAndTags], pages: ["docs/tasks.md"] },
  parts: { make: [files.graphParts], pages: ["docs/whole-graphs.md"] },
  images: { make: [files.images], pages: ["docs/images.md"] },
  texts: { make: [files.texts, files.sequences], pages: ["docs/texts.md"] },
};

const read = (page) => readFileSync(join(ROOT, page), "utf8");
const commandsOf = (page) =>
  [...read(page).matchAll(/^```sh\n(.*?)^```/gms)]
    .flatMap((block) => block[1].trim().split("\n"))
    .map((line) => line.replace(/ +# .*/, ""))
    .filter((line) => !ELSEWHERE.some((pattern) => pattern.test(line)));

let archive;
let mutarank;

before(() => {
  archive = join(ROOT, run(join(ROOT, "release/build"), ["linux-x86_64"]).match(/Wrote (\S+)/)[1]);
  run("tar", ["-xzf", archive]);
  mutarank = join(WORK, readdirSync(WORK)[0], "bin/mutarank");
});

/** A ./mutarank that adds free ports for the default ones. */
async function launcher(folder) {
  const [http, broker] = [await freePort(), await freePort()];
  const script = `#!/bin/sh
case $1 in
  run) exec ${mutarank} "$@" --port ${http} --broker-port ${broker} ;;
  send | queue | dead-letters) exec ${mutarank} "$@" --bootstrap-servers 127.0.0.1:${broker} ;;
esac
exec ${mutarank} "$@"`;
  writeFileSync(join(folder, "mutarank"), script, { mode: 0o755 });
  return `127.0.0.1:${http}`;
}

async function runLine(line, cwd, http) {
  if (line.endsWith("&")) {
    const server = start("sh", ["-c", `exec ${line.slice(0, -1)}`], { cwd });
    await until(line, () => server.text.includes("Serving"), 120);
    return;
  }
  const here = line
    .replace(/^curl /, "curl --fail ")
    .replace("127.0.0.1:8080", http)
    .replace(/mutarank-\S+\.tar\.gz/, archive);
  run("sh", ["-c", here], { cwd });
}

for (const [name, { make, pages }] of Object.entries(FOLDERS)) {
  test(`the commands of ${pages.join(", ")} work as written`, async () => {
    const folder = join(WORK, name);
    mkdirSync(folder);
    make.forEach((one) => one(folder));
    if (pages.includes("README.md")) {
      files.table(folder);
    }
    const http = await launcher(folder);
    for (const line of pages.flatMap(commandsOf)) {
      await runLine(line, folder, http);
    }
    assert.ok(existsSync(join(folder, "ranked.csv")));
  });
}

test("no page has a command that is not run", () => {
  const covered = Object.values(FOLDERS).flatMap(({ pages }) => pages);
  assert.deepEqual(PAGES.filter((page) => !covered.includes(page)).flatMap(commandsOf), []);
});

test("the reference lists every command, and every flag that the manual names exists", () => {
  const commands = [...run(mutarank, ["--help"]).matchAll(/^ {2}([a-z-]+) {2,}[A-Z]/gm)].map(
    (found) => found[1],
  );
  assert.ok(commands.includes("prepare"));
  assert.deepEqual(
    commands.filter((name) => !read("docs/reference.md").includes(`| \`${name}\` |`)),
    [],
  );
  const help = [...commands, "relations predict", "relations check", "ranker publish"]
    .map((name) => run(mutarank, [...name.split(" "), "--help"]))
    .join();
  const named = PAGES.filter((page) => !/results|contributing/.test(page)).flatMap(
    (page) =>
      read(page)
        .replace(/.*(docker|helm|kubectl|mvnw|kafka-).*/g, "")
        .match(/(?<=[` ])--[a-z][a-z-]+/g) ?? [],
  );
  assert.deepEqual(
    named.filter((flag) => !new RegExp(`${flag}(?![a-z-])`).test(help)),
    [],
  );
});

test("every link within the manual leads somewhere", () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map((found) =>
      found[1]
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\(([^):#]*)(?:#([^)]+))?\)/g)]
      .map(([, path, anchor]) => ({
        page,
        target: path ? join(dirname(page), path) : page,
        anchor,
      }))
      .filter(
        ({ target, anchor }) =>
          !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor)),
      ),
  );
  assert.deepEqual(broken, []);
});

test("the archive runs the demo, on the JDK that MUTARANK_TEST_JDK names if it names one", () => {
  const env = {
    ...process.env,
    JAVA_HOME: process.env.MUTARANK_TEST_JDK ?? process.env.JAVA_HOME ?? "",
  };
  assert.match(run(mutarank, ["demo", "--exit", "--port", "0"], { env }), /mutarank found \d+/);
});

test("the archive names its libraries and their licences", () => {
  const notices = readFileSync(join(dirname(mutarank), "../THIRD-PARTY.txt"), "utf8");
  for (const library of ["kafka-streams", "duckdb_jdbc", "jgrapht-core", "libsvm"]) {
    assert.match(notices, new RegExp(`^ *\\(.+\\) .*:${library}:`, "m"));
  }
  assert.doesNotMatch(notices, /Unknown license|junit/);
});

test("a garbage collector that JAVA_OPTS names replaces the launcher's", () => {
  const env = { ...process.env, JAVA_OPTS: "-XX:+UseSerialGC -Xlog:gc" };
  for (const command of ["run", "rank"]) {
    assert.match(run(mutarank, [command, "--help"], { env }), /Using Serial/);
  }
});
