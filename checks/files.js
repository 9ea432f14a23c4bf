// Small made-up files under the names that the manual uses.

import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, run } from "./processes.js";

const FIXTURES = join(ROOT, "engine/src/test/resources");
const range = (count) => [...Array(count).keys()];
const noise = (i) => (Math.sin(i * 12.9898) * 43758.5453) % 1;

function write(folder, name, content) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), Array.isArray(content) ? `${content.join("\n")}\n` : content);
}

const copy = (folder, name, fixture) => copyFileSync(join(FIXTURES, fixture), join(folder, name));

function safetensors(shapes) {
  const header = {};
  const values = [];
  for (const [name, shape] of Object.entries(shapes)) {
    const start = 4 * values.length;
    values.push(...range(shape.reduce((a, b) => a * b)).map((i) => (i % 5 === 0 ? 1 : 0)));
    header[name] = { dtype: "F32", shape, data_offsets: [start, 4 * values.length] };
  }
  const json = Buffer.from(JSON.stringify(header));
  const length = Buffer.alloc(8);
  length.writeUInt32LE(json.length);
  return Buffer.concat([length, json, Buffer.from(new Float32Array(values).buffer)]);
}

/** 400 nodes of four classes, of which those from 200 on are labeled. */
export function graph(folder) {
  const labels = (ids) => ["id,label", ...ids.map((id) => `${id},${id % 4}`)];
  const features = (id) => range(4).map((i) => (noise(4 * id + i) + (i === id % 4) / 2).toFixed(2));
  const other = (id) => (id + (id % 5 === 0 ? 7 : 8)) % 400;
  write(folder, "graph/nodes.csv", ["id,a,b,c,d", ...range(400).map((id) => [id, features(id)])]);
  write(folder, "graph/edges.csv", [
    "source,target",
    ...range(400).flatMap((id) => [`${id},${other(id)}`, `${other(id)},${id}`]),
  ]);
  write(
    folder,
    "model.safetensors",
    safetensors({ "conv1.lin.weight": [4, 4], "conv2.lin.weight": [4, 4] }),
  );
  write(folder, "labels.csv", labels(range(400).slice(200)));
  write(folder, "test-labels.csv", labels(range(200)));
  write(folder, "labeled.csv", labels(range(200)));
  write(folder, "new-labels.csv", labels(range(10)));
}

/** Twenty molecules of two atoms, whose bonds also serve as ratings. */
export function graphParts(folder) {
  const rows = (header, count, row) => [header, ...range(count).map((id) => [id, ...row(id)])];
  for (const name of ["molecules", "ratings"]) {
    const files = {
      nodes: rows("id,mass,graph", 40, (id) => [id % 3, id >> 1]),
      edges: rows("id,source,target", 20, (id) => [2 * id, 2 * id + 1]),
      labels: rows("id,label", 10, (id) => [id % 2]),
      predictions: rows("id,0,1", 20, (id) => (id % 2 ? [0.3, 0.7] : [0.8, 0.2])),
    };
    Object.entries(files).forEach(([file, lines]) => write(folder, `${name}/${file}.csv`, lines));
  }
}

export function table(folder) {
  const lines = readFileSync(join(FIXTURES, "tables/rows.csv"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.replace(/,[^,]*$/, ""));
  ["train.csv", "rows.csv", "new.csv"].forEach((name) => write(folder, name, lines));
  copy(folder, "model.onnx", "tables/logistic.onnx");
  copy(folder, "predictions.csv", "tables/logistic.probabilities.csv");
  write(folder, "relations.txt", ["raising balance never lowers yes"]);
}

/** The table's rows without labels, the first hundred's labels, and predictions by class name. */
export function dayOne(folder) {
  const rows = readFileSync(join(folder, "rows.csv"), "utf8").trim().split("\n");
  const answers = readFileSync(join(folder, "predictions.csv"), "utf8").trim().split("\n");
  write(folder, "predictions.csv", ["id,no,yes", ...answers.slice(1)]);
  write(
    folder,
    "unlabeled.csv",
    rows.map((line) => line.replace(/,[^,]*$/, "")),
  );
  write(
    folder,
    "labels-so-far.csv",
    rows.slice(0, 101).map((line) => line.replace(/,.*,/, ",")),
  );
}

/** Besides the table: all its labels, a challenger that is always right, and the rows again with higher balances and opposite answers. */
export function shadow(folder) {
  const read = (name) => readFileSync(join(folder, name), "utf8").trim().split("\n");
  const [header, ...rows] = read("rows.csv");
  const labels = rows.map((line) => line.replace(/,.*,/, ","));
  const answers = read("predictions.csv").slice(1);
  write(folder, "predictions.csv", ["id,no,yes", ...answers]);
  write(folder, "all-labels.csv", ["id,label", ...labels]);
  write(folder, "challenger.csv", ["id,predicted", ...labels]);
  write(folder, "later.csv", [
    header,
    ...rows.map((line) => `later-${line.split(",").with(3, "9000").join(",")}`),
  ]);
  write(folder, "later-labels.csv", ["id,label", ...labels.map((line) => `later-${line}`)]);
  write(folder, "later-predictions.csv", ["id,yes,no", ...answers.map((line) => `later-${line}`)]);
}

export function jar(folder) {
  write(folder, "Totals.java", [
    "public class Totals { public static double sum(double[] all) {",
    "  double sum = 0; for (double one : all) { sum += one; } return sum; } }",
  ]);
  run("sh", ["-c", "javac Totals.java && jar -cf features.jar Totals.class"], { cwd: folder });
}

function bars() {
  const body = (name) => readFileSync(join(FIXTURES, "deep", name)).subarray(128);
  const [pixels, labels] = [body("bars.npy"), body("bars-labels.npy")];
  return range(400).map((i) => ({
    pixels: pixels.subarray(144 * i, 144 * i + 144),
    label: labels[8 * i],
  }));
}

export function images(folder) {
  const header = "{'descr': '|u1', 'fortran_order': False, 'shape': (12, 12), }".padEnd(117);
  const start = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, "latin1");
  bars()
    .slice(0, 120)
    .forEach(({ pixels, label }, i) =>
      write(
        folder,
        i < 100 ? `labeled/${label}/${i}.npy` : `new/${i}.npy`,
        Buffer.concat([start, pixels]),
      ),
    );
  copy(folder, "model.onnx", "deep/cnn.onnx");
}

export function sequences(folder) {
  copy(folder, "lstm.safetensors", "deep/rows.safetensors");
  copy(folder, "steps.npy", "deep/bars.npy");
  write(folder, "labels.csv", [
    "id,label",
    ...bars()
      .slice(0, 100)
      .map(({ label }, i) => `${i},${label}`),
  ]);
}

/** 100 labeled rows and 40 new ones of a model that gives a number, and of one that gives tags. */
export function numbersAndTags(folder) {
  const size = (i) => Math.abs(noise(i)) * 10;
  const row = (i) => [i, size(i).toFixed(2), i % 3];
  const price = (i) => (size(i) ** 2 + noise(500 + i)).toFixed(1);
  const tags = (i) =>
    [size(i) > 5 && "large", i % 3 === 0 && "new"].filter(Boolean).join("|") || "[]";
  const [labeled, fresh] = [range(100), range(140).slice(100)];
  const labels = (name, of) =>
    write(folder, name, ["id,size,kind,label", ...labeled.map((i) => [row(i), of(i)])]);
  labels("prices.csv", price);
  labels("tagged.csv", tags);
  write(folder, "new.csv", ["id,size,kind", ...fresh.map(row)]);
  write(folder, "true-prices.csv", ["id,label", ...fresh.map((i) => [i, price(i)])]);
  write(folder, "true-tags.csv", ["id,label", ...fresh.map((i) => [i, tags(i)])]);
  write(folder, "predicted-prices.csv", [
    "id,predicted",
    ...range(140).map((i) => [i, (10 * size(i) - 16).toFixed(2)]),
  ]);
  write(folder, "predicted-tags.csv", [
    "id,large,new",
    ...range(140).map((i) => [i, (size(i) / 14).toFixed(2), i % 3 ? 0.1 : 0.8]),
  ]);
}

export function texts(folder) {
  const text = (i) => `${i % 2 ? "my parcel is late" : "the invoice is wrong"} for order ${i}`;
  const label = (i) => (i % 2 ? "delivery" : "billing");
  write(folder, "labeled.csv", ["id,text,label", ...range(60).map((i) => [i, text(i), label(i)])]);
  write(folder, "new.csv", ["id,text", ...range(10).map((i) => [`new-${i}`, text(100 + i)])]);
  write(folder, "predictions.csv", [
    "id,predicted",
    ...range(10).map((i) => [`new-${i}`, label(i + (i === 3))]),
  ]);
}
