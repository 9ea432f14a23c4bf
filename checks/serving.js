// What a deployment's own commands need around them: a bundle, a token, a broker and rows.

import { join } from "node:path";
import { ROOT, run, start, until } from "./processes.js";

const TABLES = join(ROOT, "engine/src/test/resources/tables");
export const TOKEN = "labeler-token-for-this-check";
export const TOKENS = `name,token,role\nteam-a,${TOKEN},labeler\n`;

/** An input for the bundle of prepareTable. */
export const row = (id, balance, town = "Ayr") =>
  JSON.stringify({ id, age: 40, job: "cook", balance, "loan rate": 0.5, town });

export function prepareTable(mutarank, bundle) {
  const files = ["--model", join(TABLES, "logistic.onnx"), "--data", join(TABLES, "rows.csv")];
  run(mutarank, ["prepare", ...files, "--ignore-columns", "grade", "--out", bundle]);
}

/** Starts the embedded broker, under a pipeline that nothing uses, and gives its address. */
export async function startBroker(mutarank, bundle) {
  const flags = "--roles topology --prefix broker-only --port 0 --broker-port 0".split(" ");
  const broker = start(mutarank, ["run", "--bundle", bundle, ...flags]);
  return (await until("the broker", () => broker.text.match(/Kafka: (\S+)\. /), 120))[1];
}
