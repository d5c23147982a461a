import assert from "node:assert/strict";

import { tableBytes } from "../fixtures.js";
import { pageTest, url } from "./browser.js";

const START = ".../.../...:x";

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

pageTest("a field of a link that is at fault is named", async (_, visit) => {
  for (const [fields, words, position] of [
    ["moves=r1c1,r1c1", /link's moves: "r1c1" is not legal/, START],
    ["moves=corner", /link's moves: "corner" .* r1c1, r1c2/, START],
    ["position=X../.../...&moves=r3c3", /not to its position/, "X../.../...:o"],
    ["from=XO&moves=r3c3", /link's from: /, START],
    ["moves=r2c2&opponent=first", /O or X for the link's opponent/, ".../.X./...:o"],
    ["level=expert", /link's level/, START],
  ]) {
    const explorer = await visit(`${url}#${fields}`);
    assert.match(await explorer.problem(), words);
    assert.equal(await explorer.position(), position);
  }
});

pageTest("the address keeps a bad link until the user moves on", async (explorer) => {
  const follow = (hash) => explorer.page.evaluate((hash) => (location.hash = hash), hash);
  await explorer.play([2, 2]);
  const before = await explorer.address();
  await follow("#size=9x9");
  await explorer.page.getByRole("alert").waitFor();
  await explorer.settled();
  assert.equal(await explorer.address(), "#size=9x9");
  await explorer.page.getByLabel("Level").selectOption("perfect");
  assert.equal(await explorer.address(), before);

  const release = await explorer.holdSolver();
  await follow("#size=2x4");
  await explorer.page.getByRole("progressbar").waitFor();
  await explorer.play([1, 1]);
  await release();
  assert.equal(await explorer.position(), "..../....:x");
  assert.match(await explorer.address(), /size=2x4/);

  await explorer.holdSolver();
  await follow("#size=3x4");
  await explorer.press("Cancel");
  assert.match(await explorer.address(), /size=2x4/);
});

pageTest("cancelling the first load keeps the link", async (explorer) => {
  const release = await explorer.holdSolver();
  await explorer.page.goto(`${url}?again#size=3x4`);
  await explorer.press("Cancel");
  assert.equal(await explorer.address(), "#size=3x4");
  await release();
  await explorer.press("Open the link again");
  assert.equal(await explorer.position(), "..../..../....:x");
});

pageTest("a reload keeps the values hidden, and the pasted matrices", async (explorer) => {
  await explorer.solveMatrices("a\tb\n1\t2", "3,4");
  await explorer.page.getByLabel("Show values").uncheck();
  await explorer.page.reload();
  await explorer.settled();
  assert.equal(await explorer.text("verdict"), "Values are hidden");
  assert.equal(await explorer.page.getByLabel("Matrix A").inputValue(), "a\tb\n1\t2");
  assert.ok(await explorer.page.getByLabel("Matrix A").isVisible());
});

pageTest("Undo and Back return to a game that was set aside", async (explorer) => {
  const played = "XO./.../...:x";
  await explorer.play([1, 1], [1, 2]);
  await explorer.press("Go");
  for (const leave of [
    () => explorer.press("Restart"),
    () => explorer.solveBoard("misere", 2, 4, 2),
  ]) {
    await leave();
    await explorer.press("Undo");
    assert.equal(await explorer.position(), played);
    await leave();
    await explorer.page.evaluate(() => history.back());
    await explorer.page.getByText("X wins in 5 plies").waitFor();
    assert.equal(await explorer.position(), played);
  }
  await explorer.press("Undo");
  assert.equal(await explorer.position(), "X../.../...:o", "it has kept its moves");
});

for (const viewport of [
  { width: 390, height: 720 },
  { width: 1366, height: 650 },
]) {
  pageTest(
    `a bad link shows no other game, and all its faults, ${viewport.width} pixels wide`,
    async (_, visit) => {
      for (const [fields, words] of [
        ["size=big&rule=gomoku&levle=easy", [/size/, /gomoku/, /"levle"/]],
        ["size=5x5&line=4", [/too big/]],
      ]) {
        const hash = `#${fields}&values=hidden`;
        const explorer = await visit(url + hash);
        for (const word of words) assert.match(await explorer.problem(), word);
        const { y, height } = await explorer.box("#problem");
        assert.ok(y >= 0 && y + height <= viewport.height);
        assert.equal(await explorer.page.getByRole("gridcell").count(), 0);
        assert.equal(await explorer.address(), hash);
        await explorer.press("Tic-tac-toe");
        assert.equal(await explorer.text("verdict"), "Values are hidden");
      }
    },
    { viewport },
  );
}

pageTest("editing one matrix of a link keeps the other over a reload", async (_, visit) => {
  const explorer = await visit(`${url}#game=staircase&first=1,2/3,4&second=5,6/7,8`);
  await explorer.fill({ first: "9,9\n9,9" });
  await explorer.press("Solve the staircase");
  await explorer.page.reload();
  await explorer.settled();
  await explorer.press("Solve the staircase");
  assert.match(await explorer.address(), /first=9,9\/9,9&second=5,6\/7,8/);
});

pageTest("a link fills both matrices, though the form has been touched", async (explorer) => {
  await explorer.page.getByLabel("Two matrices").check();
  await explorer.page.goto(`${url}#game=staircase&first=1,2/3,4&second=5,6/7,8`);
  await explorer.page.getByText("B 8").waitFor();
  await explorer.fill({ first: "9,9\n9,9" });
  await explorer.press("Solve the staircase");
  assert.match(await explorer.address(), /first=9,9\/9,9&second=5,6\/7,8/);
});
