// Games that carry their rules.

import assert from "node:assert/strict";

import { recordedPath } from "../fixtures.js";
import { ANSWERS, hostileTable } from "../hostile.js";
import { pageTest, url } from "./browser.js";

const labels = (explorer, selector) =>
  explorer.page.locator(selector).evaluateAll((all) => all.map((it) => it.ariaLabel));

pageTest(
  "Tapatan is played by placing, and then by picking and moving",
  async (explorer, visit) => {
    await explorer.press("Tapatan");
    assert.match(await explorer.text("verdict"), /^The first player wins/);
    assert.match((await labels(explorer, ".cell.best")).join(), /^row 2, column 2: Win[^:]*$/);
    await explorer.play([2, 2], [1, 1], [1, 2], [3, 2], [3, 1], [1, 3]);
    const placed = await explorer.position();

    await explorer.play([2, 2]);
    assert.equal(await explorer.position(), placed);
    assert.equal(await explorer.page.locator(".cell[aria-disabled=false]").count(), 3);
    await explorer.page.keyboard.press("Escape");
    assert.equal(await explorer.page.locator(".picked").count(), 0);
    for (const key of ["Enter", "ArrowRight", "Enter"]) await explorer.page.keyboard.press(key);
    assert.match((await labels(explorer, ".cell.latest"))[0], /^row 2, column 3: first player’s/);

    const friend = await visit(explorer.page.url());
    assert.equal(await friend.text("play"), await explorer.text("play"));
    await friend.press("Undo");
    assert.equal(await friend.position(), placed);
  },
);

pageTest("in Connect Four a click in a column drops a piece", async (_, visit) => {
  const explorer = await visit(`${url}#game=connect-four&opponent=second&values=hidden`);
  assert.equal(await explorer.page.getByRole("gridcell").count(), 20);
  await explorer.cell(1, 3).click({ force: true });
  assert.deepEqual(await labels(explorer, ".cell.maximiser"), [
    "row 4, column 3: first player’s piece",
  ]);
  assert.equal(await explorer.page.locator(".cell.minimiser").count(), 1);
  assert.doesNotMatch(await explorer.text("play"), /win|draw|loss/i);
});

pageTest("a game with no board has its drawing and all 65 moves", async (explorer, visit) => {
  await explorer.choose(recordedPath("heap"));
  assert.match(await explorer.text("drawing"), /^(o{40}\n){4}o{40}$/);
  const moves = await labels(explorer, "#moves button");
  assert.deepEqual([moves.length, moves[0]], [65, "take 2, Win in 7 plies, best"]);

  await explorer.page.getByLabel("Show values").uncheck();
  assert.deepEqual((await labels(explorer, "#moves button")).slice(0, 2), ["take 1", "take 2"]);
  await explorer.move("take 65").click();
  for (const key of ["ArrowRight", "ArrowRight", "Enter"]) await explorer.page.keyboard.press(key);
  assert.equal((await explorer.text("drawing")).match(/o/g).length, 132);

  const friend = await visit(explorer.page.url());
  assert.match(await friend.problem(), /"heap". Drop it/);
  await friend.choose(recordedPath("heap"));
  await friend.page.getByText("2nd: take 3").waitFor();
  assert.equal(await friend.text("play"), await explorer.text("play"));
});

pageTest("a puzzle is scrambled and solved, and its text stays text", async (explorer) => {
  await explorer.choose(recordedPath("dial"));
  assert.equal(await explorer.text("verdict"), "Solved");
  for (let turn = 0; turn < 7; turn++) await explorer.move("<b>&+1,%").click();
  assert.equal(await explorer.text("verdict"), "Solved in 5 more moves");
  assert.match(await explorer.text("about"), /^<i>dial<\/i>/);
  assert.equal(await explorer.text("drawing"), '<img src="x" onerror="alert(7)">');
  assert.equal(await explorer.page.locator("i, u, main img, b b").count(), 0);

  await explorer.page.evaluate(() => dispatchEvent(new Event("hashchange")));
  await explorer.settled();
  assert.deepEqual(
    [await explorer.problem(), await explorer.text("turn")],
    [null, "7 moves played"],
  );
  await explorer.page.locator("#line button").last().click();
  assert.equal(await explorer.text("verdict"), "Solved");
});

pageTest("dice are thrown by the user, and by the table for itself", async (explorer) => {
  await explorer.choose(recordedPath("gamble"));
  assert.equal(await explorer.text("verdict"), "Expected: +1.333");
  await explorer.page.getByLabel("Opponent").selectOption("second");
  await explorer.press("Best move");
  assert.deepEqual(
    (await labels(explorer, "#moves button")).map((label) => label.split(", ", 2).join()),
    ["hit,33.3%", "miss,66.7%"],
  );
  await explorer.press("Throw");
  await explorer.move("collect").click();
  assert.match(await explorer.text("turn"), /^First player to move · 2nd: risk, \w+, collect$/);
  await explorer.press("Undo");
  assert.ok(await explorer.move("collect").isVisible());
});

pageTest("a module that traps gets a message, and the game on show goes on", async (explorer) => {
  await explorer.drop("trap.rtab", await hostileTable(ANSWERS.trap));
  assert.match(await explorer.problem(), /^trap.rtab: the module stopped/);
  await explorer.play([2, 2]);
  assert.equal(await explorer.position(), ".../.X./...:o");
});
