// Every command block of the manual, run from the release archive, outside the checkout.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { before, test } from "node:test";
import * as files from "./files.js";
import { freePort, ROOT, run, start, until, WORK } from "./processes.js";

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

/** The Python package's tests run the blocks of these pages. */
const PYTHON_PAGES = ["docs/guides/notebook.md", "docs/reference/python.md"];

/** The words that the manual may have outside the results and the reference. */
const MOST_WORDS = 13900;

/** Commands that something else runs, or that nothing here can. */
const ELSEWHERE = [
  /^\.\/mvnw (verify|spotless)|^\.ci\/run|^release\/build/, // CI itself, and the set-up below
  /^\.\/mutarank demo$/, // a test below, and demo.test.js
  /kcat /, // deployment.test.js
  /docker/, // there is no Docker engine; deployment.test.js runs the services' commands
  /^\.\/mvnw .*install/, // it would change the local Maven repository
];

/** The guides make their own files. Each must print the lines that its story rests on. */
const GUIDES = {
  "docs/guides/fraud-on-kafka.md": [
    /The model answers fraud from a probability of 0\.3 on/,
    /200 labels: 1\d\d missed frauds/,
    /live mutants learned fraud/,
    /Accuracy is [\d.]+% \(/,
  ],
  "docs/guides/graph.md": [
    /Layer conv2: GCNConv/,
    /structure mutants flip it/,
    /default +0\.\d+ \[.*\] +\+0\./,
  ],
};

/**
 * Each folder's steps, in an order in which each finds what an earlier one wrote. A step is a page,
 * or a command that the pages after it take for granted.
 */
const FOLDERS = {
  graph: {
    make: [files.graph],
    steps: [
      "./mutarank prepare --model model.safetensors --data graph --labels labels.csv --out model.bundle",
      "docs/evaluating.md",
      "docs/reference/evaluation.md",
      "docs/selecting.md",
      "docs/streaming.md",
      "./mutarank send --inputs graph",
      "./mutarank queue",
      "docs/reference/labeling.md",
      "docs/operations.md",
    ],
  },
  table: {
    make: [files.table, files.jar],
    steps: [
      "docs/your-model.md",
      "docs/tables.md",
      "docs/relations.md",
      "docs/reference/relations.md",
    ],
  },
  learning: { make: [files.table, files.dayOne], steps: ["docs/learning.md"] },
  answers: {
    make: [files.table, files.shadow],
    steps: ["docs/quality.md", "docs/comparing.md", "docs/slices.md"],
  },
  tasks: { make: [files.numbersAndTags], steps: ["docs/tasks.md"] },
  parts: { make: [files.graphParts], steps: ["docs/whole-graphs.md"] },
  images: { make: [files.images], steps: ["docs/images.md"] },
  texts: { make: [files.texts, files.sequences], steps: ["docs/texts.md"] },
};

const isPage = (step) => step.endsWith(".md");
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const commandsOf = (page) =>
  [...read(page).matchAll(/^```sh\n(.*?)^```/gms)]
    .flatMap((block) =>
      block[1]
        .replace(/\\\n */g, "")
        .trim()
        .split("\n"),
    )
    .map((line) => line.replace(/ +# .*/, ""))
    .filter((line) => !ELSEWHERE.some((pattern) => pattern.test(line)));

let archive;
let mutarank;

before(() => {
  archive = join(ROOT, run(join(ROOT, "release/build"), ["linux-x86_64"]).match(/Wrote (\S+)/)[1]);
  run("tar", ["-xzf", archive]);
  mutarank = join(WORK, readdirSync(WORK)[0], "bin/mutarank");
});

/** Writes a ./mutarank that uses free ports for the default ones, and gives its HTTP address. */
async function launcher(folder) {
  const [http, broker] = [await freePort(), await freePort()];
  const script = `#!/bin/sh
case $1 in
  run) exec ${mutarank} "$@" --port ${http} --broker-port ${broker} ;;
  demo) exec ${mutarank} "$@" --port 0 ;;
esac
MUTARANK_BOOTSTRAP_SERVERS=127.0.0.1:${broker} exec ${mutarank} "$@"`;
  writeFileSync(join(folder, "mutarank"), script, { mode: 0o755 });
  return `127.0.0.1:${http}`;
}

/** Runs the lines as a reader would in one shell, and gives all that the finished ones printed. */
async function follow(lines, cwd) {
  const http = await launcher(cwd);
  let server;
  let printed = "";
  for (const line of lines) {
    if (line.endsWith("&")) {
      server = start("sh", ["-c", `exec ${line.slice(0, -1)}`], { cwd });
      await until(line, () => server.text.includes("Serving"), 120);
    } else if (line === "kill %1") {
      assert.ok(server.child.kill(), "the server is still running");
      await once(server.child, "exit");
    } else {
      const here = line
        .replace(/^curl /, "curl --fail ")
        .replace("127.0.0.1:8080", http)
        .replace(/mutarank-\S+\.tar\.gz/, archive);
      const { status, stdout, stderr } = spawnSync("sh", ["-c", here], {
        cwd,
        encoding: "utf8",
        timeout: 900000,
      });
      assert.equal(status, 0, `${line}\n${stderr}`);
      printed += stderr + stdout;
    }
  }
  return printed;
}

function newFolder(name) {
  const folder = join(WORK, name);
  mkdirSync(folder, { recursive: true });
  return folder;
}

for (const [page, story] of Object.entries(GUIDES)) {
  test(`the guide ${page} can be followed with nothing but the examples`, async () => {
    const folder = newFolder(page);
    cpSync(join(dirname(mutarank), "../examples"), join(folder, "examples"), { recursive: true });
    const printed = await follow(commandsOf(page), folder);
    for (const line of story) {
      assert.match(read(page), line);
      assert.match(printed, line);
    }
  });
}

for (const [name, { make, steps }] of Object.entries(FOLDERS)) {
  test(`the commands of ${steps.filter(isPage).join(", ")} work as written`, async () => {
    const folder = newFolder(name);
    make.forEach((one) => one(folder));
    const lines = steps.flatMap((step) => (isPage(step) ? commandsOf(step) : step));
    await follow(lines, folder);
    const outputs = lines.flatMap((line) => line.match(/(?<=--out )\S+/) ?? []);
    assert.notEqual(outputs.length, 0);
    assert.deepEqual(
      outputs.filter((output) => !existsSync(join(folder, output))),
      [],
    );
  });
}

test("no page has a command that is not run", () => {
  const covered = [
    ...PYTHON_PAGES,
    ...Object.keys(GUIDES),
    ...Object.values(FOLDERS).flatMap(({ steps }) => steps),
  ];
  assert.deepEqual(PAGES.filter((page) => !covered.includes(page)).flatMap(commandsOf), []);
});

test("outside the results and the reference, the manual stays short", () => {
  const words = PAGES.filter(
    (page) => !/^docs\/(results\.md|papers\.md|reference)/.test(page),
  ).flatMap((page) => read(page).match(/\S+/g)).length;
  assert.ok(words <= MOST_WORDS, `it has ${words} words, and may have ${MOST_WORDS}`);
});

test("the table of contents or the reference's first page leads to every page", () => {
  const contents = read("docs/README.md") + read("docs/reference.md");
  assert.deepEqual(
    PAGES.filter((page) => !page.endsWith("README.md")).filter(
      (page) => !contents.includes(`](${page.replace("docs/", "")})`),
    ),
    [],
  );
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
        .replace(/.*(docker |helm |kubectl |mvnw |pip ).*/g, "")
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
