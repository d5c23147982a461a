import assert from "node:assert/strict";
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { damagedTable, matrix, tableBytes } from "../fixtures.js";
import { pageTest, server } from "./browser.js";

const START = ".../.../...:x";
const contest = (side) => {
  const scores = matrix(2 * side, side, (row, column) => (7919 * row * column + row) % 100_000);
  return `${side} ${side}\n${scores.map((row) => row.join(" ")).join("\n")}`;
};

test("the server listens on loopback alone", () => {
  assert.equal(server.address().address, "127.0.0.1");
});

pageTest("a rule and a size can be picked", async (explorer) => {
  await explorer.solveBoard("classic", 3, 4, 3);
  assert.match(await explorer.text("verdict"), /^X wins/);

  await explorer.solveBoard("misere", 3, 3, 3);
  assert.equal(await explorer.cell(2, 2).innerText(), "Draw");
  assert.equal(await explorer.page.getByRole("gridcell", { name: "Loss" }).count(), 8);

  await explorer.solveBoard("difference", 3, 3, 3);
  await explorer.fill({ position: ".OO/X.O/OXO:x" });
  await explorer.press("Go");
  assert.equal(await explorer.text("verdict"), "O wins by 2 lines");

  await explorer.solveBoard("classic", 5, 6, 4);
  assert.match(await explorer.problem(), /past the limit of 25 cells/);
});

pageTest("4×4 opens with no solving, until a board needs the full table", async (explorer) => {
  const release = await explorer.holdSolver();
  await explorer.solveBoard("classic", 4, 4, 4);
  await explorer.fill({ position: "x,x,x,b,o,o,o,b,b,b,b,b,b,b,b,b" });
  await explorer.press("Go");
  assert.equal(await explorer.text("verdict"), "X wins in 1 ply");
  await release();
  await explorer.fill({ position: "XXX./..../..../X...:x" });
  await explorer.press("Go");
  assert.equal(await explorer.position(), "XXX./..../..../X...:x");
  assert.equal(await explorer.problem(), null);
});

pageTest("a contest input is solved in a worker, and played to its score", async (explorer) => {
  const worker = explorer.page.waitForEvent("worker");
  await explorer.solveContest(tableBytes("staircase-sample.txt").toString());
  assert.match((await worker).url(), /worker\.js$/);
  assert.equal(await explorer.text("verdict"), "The first player gains 2 more");
  await explorer.page.locator("#line button").last().click();
  assert.equal(await explorer.text("verdict"), "The first player has won by 2");
});

pageTest("two matrices are solved, with or without a header", async (explorer) => {
  await explorer.solveMatrices("2\t7\t3\n9\t1\t2", "a,b,c\n3,7,2\n2,3,1");
  assert.equal(await explorer.text("verdict"), "The first player gains 2 more");

  await explorer.solveMatrices("0,1,2\n5,0,0", "0,1,2\n0,9,0");
  assert.match(await explorer.problem(), /say which under First row/);
  assert.doesNotMatch(await explorer.problem(), /--/);
  await explorer.page.getByLabel("First row").selectOption("names");
  await explorer.press("Solve the staircase");
  assert.match(await explorer.problem(), /say which under First column/);
  await explorer.page.getByLabel("First column").selectOption("scores");
  await explorer.press("Solve the staircase");
  assert.equal(await explorer.text("verdict"), "The second player gains 4 more");
});

pageTest("a long solve leaves the page playable, and can be cancelled", async (explorer) => {
  await explorer.holdSolver();
  await explorer.page.getByRole("button", { name: "Solve the staircase" }).click();
  await explorer.page.getByRole("progressbar").waitFor();
  await explorer.play([2, 2]);
  await explorer.press("Cancel");
  assert.deepEqual([await explorer.position(), await explorer.problem()], [".../.X./...:o", null]);
});

pageTest("a solve that ends leaves the focus with someone who is typing", async (explorer) => {
  const release = await explorer.holdSolver();
  await explorer.page.getByRole("button", { name: "Solve the staircase" }).click();
  await explorer.page.locator("#contest").press("7");
  await release();
  assert.match(await explorer.text("about"), /staircase/);
  assert.equal(await explorer.page.evaluate(() => document.activeElement.id), "contest");
});

pageTest(
  "a failed fetch and a folder are told in the page's words",
  async (explorer, _, faults) => {
    await explorer.page.context().route("**/*.rtab", (route) => route.abort());
    await explorer.solveBoard("classic", 4, 4, 4);
    assert.match(await explorer.problem(), /^A part of the page could not be loaded/);
    faults.length = 0;

    // This is how a browser reads a folder.
    await explorer.page.evaluate(() => {
      Blob.prototype.arrayBuffer = () => Promise.reject(new DOMException("raw", "NotFoundError"));
    });
    await explorer.drop("tables", "");
    assert.match(await explorer.problem(), /^tables could not be read. If it is a folder/);
  },
);

pageTest("bad text gets the library's message, as text", async (explorer) => {
  await explorer.solveMatrices("1,2\n3,4", "1,2\n3,<b>4</b>");
  assert.match(await explorer.problem(), /^matrix B: .*line 2.*<b>4/);
  assert.equal(await explorer.page.locator("#problem b").count(), 0);

  await explorer.solveContest("1 2\n3 4\n5 6.5");
  assert.match(await explorer.problem(), /line 3.*6\.5/);

  await explorer.fill({ position: "0,1,2,0,0,0,0,0,0" });
  await explorer.press("Go");
  assert.match(await explorer.problem(), /write X and O; a form that works/);

  await explorer.fill({ position: "XXX/OOO/...:x" });
  await explorer.press("Go");
  assert.match(await explorer.problem(), /both sides have a line/);
  await explorer.press("Dismiss");
  assert.equal(await explorer.problem(), null);
});

pageTest(
  "a dropped file opens; a bad one gets the library's message, as text",
  async (explorer) => {
    const sample = tableBytes("staircase-sample.rtab");
    await explorer.drop("<i>notes</i>.rtab", "2 3\n");
    assert.match(await explorer.problem(), /^<i>notes<\/i>\.rtab: not a retrotab table/);
    await explorer.drop("cut.rtab", sample.subarray(0, -1));
    assert.match(await explorer.problem(), /truncated/);
    await explorer.drop("grid.rtab", damagedTable());
    assert.match(await explorer.problem(), /damaged in its values/);
    assert.equal(await explorer.position(), START);

    await explorer.drop("grid.rtab", sample);
    assert.equal(await explorer.problem(), null);
    assert.equal(await explorer.text("verdict"), "The first player gains 2 more");
  },
);

pageTest("a table too big for a browser gets a pointer to the command", async (explorer) => {
  await explorer.solveBoard("classic", 4, 5, 4);
  assert.match(
    await explorer.problem(),
    /too big.*retrotab build tictactoe --size 4x5 --line 4 --rule classic -o/s,
  );
  await explorer.solveContest(contest(16));
  assert.match(
    await explorer.problem(),
    /too big.*Save .* input.txt.*build staircase input.txt -o/s,
  );
  await explorer.solveContest(contest(32));
  assert.match(await explorer.problem(), /32×32 staircase has 1.8 × 10\^18 positions/);
  assert.doesNotMatch(await explorer.problem(), /retrotab build/);

  const folder = mkdtempSync(join(tmpdir(), "retrotab-"));
  try {
    const sparse = join(folder, "huge.rtab");
    for (const [start, words] of [
      [tableBytes("staircase-10x10.rtab"), /^huge.rtab is too big.*retrotab play/s],
      ["", /^huge.rtab: not a retrotab table/],
    ]) {
      writeFileSync(sparse, start);
      truncateSync(sparse, 300e6);
      await explorer.choose(sparse);
      assert.match(await explorer.problem(), words);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  assert.equal(await explorer.position(), START);
});

pageTest("a full line follows the size, and a shorter one stays", async (explorer) => {
  const length = () => explorer.page.locator("#length").inputValue();
  await explorer.fill({ rows: 4, columns: 4 });
  assert.equal(await length(), "4");
  await explorer.fill({ length: 3, rows: 5, columns: 5 });
  assert.equal(await length(), "3");
});

pageTest("Cancel ends a download that hangs", async (explorer) => {
  await explorer.page.context().route("**/*.rtab", () => {});
  await explorer.page.getByRole("button", { name: "4×4" }).click();
  await explorer.press("Cancel");
  assert.ok(await explorer.page.getByRole("progressbar").isHidden());
  assert.deepEqual([await explorer.position(), await explorer.problem()], [START, null]);
});

pageTest("the engine and the solver are fetched only by those who use them", async (explorer) => {
  const builds = [];
  explorer.page
    .context()
    .on("request", (it) => builds.push(...(it.url().match(/\w+(?=-code)/) ?? [])));
  await explorer.page.reload();
  await explorer.settled();
  await explorer.press("4×4");
  assert.deepEqual(builds, ["reader"]);
  await explorer.press("Tapatan");
  assert.deepEqual(builds, ["reader", "engine"]);
});
