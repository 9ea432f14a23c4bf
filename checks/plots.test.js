// The summary and the plots that open docs/results.md must follow that page's tables.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, WORK } from "./processes.js";

const draw = (root, ...flags) =>
  spawnSync(process.execPath, [join(root, "docs/plots/draw.js"), ...flags], { encoding: "utf8" });

test("the summary and the plots are up to date", () => {
  const { status, stderr } = draw(ROOT, "--check");
  assert.equal(status, 0, stderr);
});

test("a changed figure fails the check until it is drawn, and a missed aim is then named", () => {
  for (const path of ["package.json", "docs/results.md", "docs/plots"]) {
    cpSync(join(ROOT, path), join(WORK, path), { recursive: true });
  }
  const page = join(WORK, "docs/results.md");
  const read = () => readFileSync(page, "utf8");
  writeFileSync(page, read().replace(/(?<=^\| Bitcoin OTC \| )[\d.]+/m, "0.6000"));

  const { status, stderr } = draw(WORK, "--check");
  assert.equal(status, 1);
  assert.match(stderr, /results\.md.*\nkinds\.svg/);

  assert.equal(draw(WORK).status, 0);
  assert.equal(draw(WORK, "--check").status, 0);
  assert.match(read(), /\[Edges\].* 0\.600 .*missed/);
});
