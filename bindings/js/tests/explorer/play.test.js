import assert from "node:assert/strict";

import { KNOWN_ANSWERS, tablePath } from "../fixtures.js";
import { pageTest } from "./browser.js";

pageTest("it opens on a playable 3×3 board, which is clear without colour", async (explorer) => {
  assert.equal(await explorer.page.getByRole("gridcell").count(), 9);
  assert.equal(await explorer.text("verdict"), "Best play draws");

  await explorer.play([1, 1], [1, 2]);
  assert.equal(await explorer.position(), "XO./.../...:x");
  assert.equal(await explorer.text("verdict"), "X wins in 5 plies");
  const look = (row, column) =>
    explorer.cell(row, column).evaluate((cell) => ({
      text: cell.innerText,
      signs: ["::before", "::after"].map((part) => getComputedStyle(cell, part).content).join(" "),
      colour: getComputedStyle(cell).backgroundColor,
    }));
  const [win, draw] = [await look(2, 2), await look(1, 3)];
  assert.deepEqual([win.text, win.signs], ["Win\nin 5 plies", '"▲" "★"']);
  assert.deepEqual([draw.text, draw.signs], ["Draw", '"=" none']);

  await explorer.cell(1, 1).click({ force: true });
  assert.equal(await explorer.position(), "XO./.../...:x");

  await explorer.play([2, 2]);
  const loss = await look(3, 3);
  assert.deepEqual([loss.text, loss.signs], ["Loss\nin 4 plies", '"▼" "★"']);
  assert.equal(new Set([win.colour, draw.colour, loss.colour]).size, 3);
});

pageTest("the cells and the best line are the known answers", async (explorer) => {
  for (const name of new Set(KNOWN_ANSWERS.map(({ table }) => table))) {
    await explorer.choose(tablePath(name));
    const rows = KNOWN_ANSWERS.filter(({ table, error }) => table === name && error === null);
    for (const known of rows.filter((_, index) => index % 3 === 2)) {
      await explorer.fill({ position: known.position });
      await explorer.page.keyboard.press("Enter");

      const sign = ["O", "first"].includes(known.toMove) ? 1 : -1;
      const expected = known.moves.map(([row, column, value, plies, best]) => {
        const worth = plies === null ? value : ["Loss", "Draw", "Win"][sign * value + 1];
        const standing = ["behind", "level", "ahead"][Math.sign(sign * value) + 1];
        return `row ${row + 1}, column ${column + 1} ${worth} ${standing}${best ? " best" : ""}`;
      });
      const shown = await explorer.page.locator(".cell[aria-disabled=false]").evaluateAll((cells) =>
        cells.map((cell) => {
          const worth = cell.firstChild.textContent.replace("−", "-").replace("+", "");
          return [cell.ariaLabel.split(":")[0], worth, ...[...cell.classList].slice(1)].join(" ");
        }),
      );
      assert.deepEqual(shown.sort(), expected.sort(), known.position);

      const line = await explorer.page.locator("#line li").allTextContents();
      assert.deepEqual(
        line.map((step) => step.split(" ")[1]),
        known.line.map(([row, column]) => `r${row + 1}c${column + 1}`),
      );
    }
  }
});

pageTest("undo, stepping through the best line, and restart", async (explorer) => {
  await explorer.play([1, 1], [1, 2]);
  await explorer.press("Best move");
  assert.equal(await explorer.position(), "XO./X../...:o");
  await explorer.page.locator("#line button").last().click();
  assert.equal(await explorer.text("verdict"), "X has won");
  await explorer.press("Undo");
  assert.equal(await explorer.text("verdict"), "X wins in 1 ply");
  await explorer.press("Restart");
  assert.equal(await explorer.position(), ".../.../...:x");
  assert.ok(await explorer.page.getByRole("button", { name: "Undo" }).isDisabled());
});

pageTest("the table replies, as either side", async (explorer) => {
  const opponent = explorer.page.getByLabel("Opponent");
  await opponent.selectOption("O");
  await explorer.play([1, 1]);
  assert.equal(await explorer.position(), "X../.O./...:x");
  await explorer.press("Undo");
  assert.equal(await explorer.position(), ".../.../...:x");

  await opponent.selectOption("X");
  assert.equal(await explorer.position(), "X../.../...:o");
  await explorer.play([1, 2], [3, 3]);
  assert.equal(await explorer.text("verdict"), "X has won");
});

pageTest("values can be hidden", async (explorer) => {
  await explorer.page.getByLabel("Show values").uncheck();
  await explorer.play([1, 1], [1, 2]);
  assert.doesNotMatch(await explorer.text("play"), /win|draw|Best line/i);
  assert.equal(await explorer.cell(2, 2).getAttribute("aria-label"), "row 2, column 2: open");
});

pageTest("it works by keyboard alone", async (explorer) => {
  const keys = async (names) => {
    for (const name of names.split(" ")) await explorer.page.keyboard.press(name);
    return explorer.position();
  };
  assert.equal(await keys("Tab ArrowUp ArrowDown ArrowRight Enter"), ".../.X./...:o");
  assert.equal(await keys("ArrowRight ArrowRight Space"), ".../.XO/...:x");
  assert.equal(await keys("u"), ".../.X./...:o");
  assert.equal(await keys("b"), "O../.X./...:x");
  assert.equal(
    await keys("Tab Tab Enter"),
    ".../.X./...:o",
    "the grid is one stop, then Restart and Undo",
  );
  assert.equal(await keys("r"), ".../.../...:x");

  await explorer.page.locator("#contest").press("b");
  assert.equal(await explorer.position(), ".../.../...:x", "typing is no shortcut");

  await explorer.page.locator("#columns").focus();
  await keys("ArrowUp Enter");
  await explorer.settled();
  assert.equal(await keys("Enter"), "X.../..../....:o", "a new table takes the focus");
});

pageTest(
  "it works at phone width",
  async (explorer) => {
    const overflow = (selector) =>
      explorer.page
        .locator(selector)
        .evaluateAll((all) => Math.max(...all.map((each) => each.scrollWidth - each.clientWidth)));
    await explorer.cell(3, 3).tap();
    assert.equal(await explorer.position(), ".../.../..X:o");
    assert.deepEqual([await overflow("html"), await overflow("#frame")], [0, 0]);

    await explorer.solveBoard("classic", 3, 4, 3);
    assert.deepEqual(
      [await overflow("html"), await overflow("#frame"), await overflow(".cell")],
      [0, 0, 0],
    );

    await explorer.choose(tablePath("staircase-10x10.rtab"));
    await explorer.cell(1, 1).tap();
    assert.deepEqual([await overflow("html"), await overflow(".cell")], [0, 0]);
    const { width, height } = await explorer.cell(1, 2).boundingBox();
    assert.ok(width >= 44 && height >= 44, `a cell is ${width}×${height}`);
  },
  { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true },
);
