// Writes the table that opens the results. Whether an aim is met follows from the figures.

import { kinds, OTHER_KINDS, SPEED_AIMS } from "./figures.js";
import { table } from "./tables.js";

/** The first release's APFD for the text model that reads all words, which no table holds. */
const RELEASE_ALL_WORDS = 0.7402;

const link = (label, anchor) => `[${label}](#${anchor})`;
const apfd = (figure) => figure.toFixed(3);
const count = (figure) => figure.toLocaleString("en-US");
const range = (all, unit = "") =>
  [Math.min(...all), Math.max(...all)].map((end) => count(end) + unit).join(" to ");
const aim = (words, met) => `${words}: ${met ? "met" : "**missed**"}`;

/** An aim that every row of a table must meet. It names the rows that miss. */
function aimForAll(words, names, meets) {
  const missed = names.filter((name) => !meets(name)).map((name) => `${name}s`);
  return `${words}: ${missed.length ? `**missed** for ${missed.join(", ")}` : "met"}`;
}

function findingMistakes(page) {
  const drift = table(page, "drift");
  const number = table(page, "kinds-and-tasks").at("Abalone", "Default");
  const tags = table(page, "wrong-tags");
  const allWords = table(page, "long-texts").at("linear on all words", "Default");
  return [
    ...kinds(page).map((one) => [
      `${link(one.label, one.anchor)}: APFD`,
      apfd(one.ours),
      `Confidence ${apfd(one.confidence)}${one.method ? `; ${one.method} ${apfd(one.published)}` : ""}`,
      one.aim ? aim(one.aim, one.ours >= one.aim) : "",
    ]),
    [
      `${link("Numbers", OTHER_KINDS)}: APFD`,
      apfd(number),
      "A random order 0.5",
      aim(0.76, number >= 0.76),
    ],
    [
      `${link("Tags", OTHER_KINDS)}: wrong ones in the first fifth`,
      tags.at("Yeast", "Default"),
      `Confidence ${tags.at("Yeast", "Least confidence")}`,
      aim(585, tags.at("Yeast", "Default") >= 585),
    ],
    [
      `${link("Long texts, the most accurate model", "texts")}: APFD`,
      apfd(allWords),
      `First release ${apfd(RELEASE_ALL_WORDS)}`,
      aim("Within 0.005", allWords >= RELEASE_ALL_WORDS - 0.005),
    ],
    ...["Electricity", "Weather"].map((name) => {
      const at = (column) => count(drift.at(name.toLowerCase(), column));
      return [
        `${link(`${name} stream`, "streams-that-drift")}: mistakes in ${at("Labels")} labels`,
        at("Learning"),
        `Confidence ${at("Confidence")}`,
        "",
      ];
    }),
  ];
}

function answers(page) {
  const saved = table(page, "audits").column("Audits saved");
  const compare = table(page, "compare");
  const wrong = (column) =>
    ["Adult", "Bank"].map((data) => table(page, "wrong-labels").at(data, column)).join(", ");
  return [
    [
      `${link("Accuracy", "accuracy")}: audits saved`,
      range(saved, "%"),
      "Audits by class",
      aim("30%", Math.min(...saved) >= 30),
    ],
    [
      `${link("Comparing two models", "comparing-models")}: labels needed`,
      range(compare.column("Labels, on disagreements")),
      `A uniform sample ${range(compare.column("Labels, uniform"))}`,
      "",
    ],
    [
      `${link("Wrong labels", "wrong-labels")}: share found in Adult, Bank`,
      wrong("Share of them among as many first suspects"),
      `cleanlab ${wrong("cleanlab 2.9")}`,
      "",
    ],
  ];
}

function speed(page) {
  const scan = table(page, "scan");
  const stream = table(page, "stream");
  const release = table(page, "release");
  const restart = table(page, "restart");
  const backlog = table(page, "backlog");
  const start = (build) => restart.at(build, "First verdict, s");
  const slowest = (build) =>
    Math.max(...["claim", "label"].map((step) => backlog.at(build + step, "Slowest, s")));
  const recovery = table(page, "faults").column("Seconds until output resumes");
  const python = table(page, "python");
  return [
    [
      `${link("A first result from Python", "a-first-result-from-python")}, on 10,000 rows`,
      `${range(python.column("Seconds"))} s`,
      "",
      aimForAll("15 s", python.names, (run) => python.at(run, "Seconds") <= 15),
    ],
    [
      `${link("`scan` of Adult", "against-a-script")}: time`,
      `${scan.at("adult | scan", "Seconds")} s`,
      `A Python script ${scan.at("adult | The script", "Seconds")} s`,
      "",
    ],
    [
      `${link("The stream", "the-stream")}: share of its limit`,
      range(stream.column("Of the limit"), "%"),
      "",
      aimForAll("70%", stream.names, (kind) => stream.at(kind, "Of the limit") >= 70),
    ],
    [
      `${link("The stream", "the-stream")}: p99 latency`,
      `${range(stream.column("p99, s"))} s`,
      "",
      aimForAll("1 s", stream.names, (kind) => stream.at(kind, "p99, s") < 1),
    ],
    [
      `${link("The stream's rate", "against-the-release")}, in one run`,
      range(release.column("Ratio"), "×"),
      "First release 1×",
      aimForAll(
        "1× or 1.5×",
        release.names,
        (kind) => release.at(kind, "Ratio") >= SPEED_AIMS[kind],
      ),
    ],
    [
      `${link("Behind a backlog", "behind-a-backlog")}: slowest claim or label`,
      `${slowest("")} s`,
      `First release ${slowest("The release: ")} s`,
      aim("2 s", slowest("") <= 2),
    ],
    [
      `${link("A worker's start", "scale")} on 1,000,000 nodes`,
      `${start("This build")} s`,
      `First release ${start("The first release")} s`,
      aim("A fifth", start("This build") <= start("The first release") / 5),
    ],
    [
      `${link("Faults", "faults")}: time to recover`,
      `${range(recovery)} s`,
      "",
      aim("15 s", Math.max(...recovery) <= 15),
    ],
  ];
}

export function summary(page) {
  const rows = [...findingMistakes(page), ...answers(page), ...speed(page)];
  return [
    "| Measured | mutarank | Compared with | Aim |\n",
    "|---|--:|---|---|\n",
    ...rows.map((cells) => `| ${cells.join(" | ")} |\n`),
  ].join("");
}
