import assert from "node:assert/strict";
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { damagedTable, matrix, tableBytes } from "../fixtures.js";
import { pageTest, server, url } from "./browser.js";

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

pageTest("a tiny board opens, and takes the boards of real games in any form", async (explorer) => {
  await explorer.drop("4x4.rtab", tableBytes("tictactoe-classic-4x4.rtab"));
  await explorer.fill({ position: "x,x,x,b,o,o,o,b,b,b,b,b,b,b,b,b" });
  await explorer.press("Go");
  assert.equal(await explorer.text("verdict"), "X wins in 1 ply");
  await explorer.fill({ position: "XX../..../..../....:o" });
  await explorer.press("Go");
  assert.match(await explorer.problem(), /use `fast`/);
  assert.equal(await explorer.text("verdict"), "X wins in 1 ply");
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
  assert.match(await explorer.problem(), /header/);
  await explorer.page.getByLabel("First row").selectOption("names");
  await explorer.press("Solve the staircase");
  assert.equal(await explorer.text("verdict"), "The second player gains 4 more");
});

pageTest("a long solve leaves the page playable, and can be cancelled", async (explorer) => {
  // Holding back the worker's script makes the solve as long as the test needs.
  await explorer.page.context().route("**/worker.js", () => {});
  await explorer.page.getByRole("button", { name: "Solve the staircase" }).click();
  await explorer.page.getByRole("progressbar").waitFor();
  await explorer.play([2, 2]);
  await explorer.press("Cancel");
  assert.deepEqual([await explorer.position(), await explorer.problem()], [".../.X./...:o", null]);
});

pageTest("bad text gets the library's message, as text", async (explorer) => {
  await explorer.solveMatrices("1,2\n3,4", "1,2\n3,<b>4</b>");
  assert.match(await explorer.problem(), /^second matrix: .*line 2.*<b>4/);
  assert.equal(await explorer.page.locator("#problem b").count(), 0);

  await explorer.solveContest("1 2\n3 4\n5 6.5");
  assert.match(await explorer.problem(), /line 3.*6\.5/);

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
  assert.match(await explorer.problem(), /too big.*retrotab build staircase input.txt -o/s);

  const folder = mkdtempSync(join(tmpdir(), "retrotab-"));
  try {
    const sparse = join(folder, "huge.rtab");
    writeFileSync(sparse, "");
    truncateSync(sparse, 300e6);
    await explorer.choose(sparse);
    assert.match(await explorer.problem(), /^huge.rtab is too big.*retrotab play/s);
  } finally {
    rmSync(folder, { recursive: true });
  }
  assert.equal(await explorer.position(), START);
});

pageTest("a link shares a board, its moves and its opponent", async (explorer, visit) => {
  await explorer.solveBoard("misere", 3, 4, 3);
  await explorer.page.getByLabel("Opponent").selectOption("O");
  await explorer.play([2, 3]);
  const position = await explorer.position();
  assert.ok((await explorer.page.evaluate(() => location.hash)).includes(`&position=${position}&`));

  const friend = await visit(explorer.page.url());
  assert.equal(await friend.position(), position);
  assert.equal(await friend.text("play"), await explorer.text("play"));
  await friend.press("Undo");
  assert.equal(await friend.position(), "..../..../....:x");
});

pageTest("a link shares a staircase that came from a file", async (explorer, visit) => {
  await explorer.drop("grid.rtab", tableBytes("staircase-10x10.rtab"));
  await explorer.fill({ position: "3,1" });
  await explorer.press("Go");
  await explorer.play([2, 2], [1, 4]);
  const friend = await visit(await explorer.page.evaluate(() => location.href));
  assert.equal(await friend.position(), "4,2,0,0,0,0,0,0,0,0");
  assert.equal(await friend.text("play"), await explorer.text("play"));
});

pageTest("a link can be typed, or edited in an open page", async (explorer, visit) => {
  await explorer.page.goto(`${url}#position=XO./.../...&moves=r3c3`);
  await explorer.page.getByText("X wins in 5 plies").waitFor();
  assert.equal(await explorer.position(), "XO./.../...:x");

  const badPosition = await visit(
    `${url}#game=staircase&first=1,2/3,4&second=5,6/7,8&position=1,2`,
  );
  assert.match(await badPosition.problem(), /row 2 is longer than row 1/);
  assert.equal(await badPosition.position(), "0,0");

  const badSize = await visit(`${url}#size=<b>`);
  assert.match(await badSize.problem(), /size, found "<b>"/);
  await badSize.press("Solve the board");
  assert.equal(await badSize.position(), START);
});
