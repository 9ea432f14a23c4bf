// Draws the summary and the plots of docs/results.md from that page's own tables: npm run plots.
// With --check it writes nothing, and fails if any of them is out of date.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { PLOTS } from "./plots.js";
import { summary } from "./summary.js";
import { between } from "./tables.js";

const PAGE = "../results.md";
const url = (name) => new URL(name, import.meta.url);
const read = (name) => (existsSync(url(name)) ? readFileSync(url(name), "utf8") : "");

const page = read(PAGE);
const stale = [
  [PAGE, page.replace(between("summary"), () => summary(page))],
  ...Object.entries(PLOTS).map(([name, draw]) => [name, draw(page)]),
].filter(([name, content]) => read(name) !== content);

for (const [name, content] of stale) {
  if (process.argv.includes("--check")) {
    console.error(`${name} does not match the tables; run 'npm run plots'`);
    process.exitCode = 1;
  } else {
    writeFileSync(url(name), content);
  }
}
