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
  assert.ok(await explorer.page.getByRole("button", { name: "Restart" }).isDisabled());
});

pageTest("the table replies, as either side", async (explorer) => {
  const opponent = explorer.page.getByLabel("Opponent");
  await opponent.selectOption("O");
  await explorer.play([1, 1]);
  assert.equal(await explorer.position(), "X../.O./...:x");
  await explorer.press("Undo");
  assert.equal(await explorer.position(), ".../.../...:x");

  await opponent.selectOption("X");
  assert.match(await explorer.position(), /^(X..|..X)\/...\/...:o|^...\/...\/(X..|..X):o/);
  assert.ok(await explorer.page.getByRole("button", { name: "Restart" }).isEnabled());
  await explorer.play([1, 2]);
  assert.match(await explorer.text("verdict"), /^X wins/);
});

pageTest("the table varies its games, and errs at a lower level", async (explorer) => {
  await explorer.page.getByLabel("Level").selectOption("easy");
  await explorer.page.getByLabel("Opponent").selectOption("X");
  await explorer.page.locator("#restart").focus();
  const openings = new Set();
  for (let game = 0; game < 30; game++) {
    openings.add(await explorer.position());
    await explorer.page.keyboard.press("r");
  }
  assert.ok(openings.size > 4, "a perfect player has only the corners");
});

pageTest(
  "the table waits while the list is arrowed through, and at a typed position",
  async (explorer) => {
    await explorer.play([2, 2]);
    await explorer.page.getByLabel("Opponent").focus();
    for (const key of ["ArrowDown", "ArrowDown"]) await explorer.page.keyboard.press(key);
    assert.equal(await explorer.page.getByLabel("Opponent").inputValue(), "X");
    assert.equal(await explorer.position(), ".../.X./...:o");
    for (const key of ["ArrowUp", "Enter"]) await explorer.page.keyboard.press(key);
    assert.match(await explorer.position(), /O.*:x$/);
    await explorer.page.keyboard.press("Escape");
    await explorer.page.getByLabel("Opponent").selectOption("X");

    await explorer.fill({ position: "XX./OO./..." });
    await explorer.press("Go");
    assert.equal(await explorer.position(), "XX./OO./...:x");
    await explorer.press("Table’s move");
    assert.equal(await explorer.text("verdict"), "X has won");
    const lined = await explorer.page
      .locator(".lined")
      .evaluateAll((all) => all.map((it) => it.ariaLabel));
    assert.deepEqual(
      lined,
      [1, 2, 3].map((column) => `row 1, column ${column}: X, in a line`),
    );
  },
);

pageTest("a double click on a step plays to it once", async (explorer) => {
  await explorer.page.locator("#line button").nth(1).dblclick();
  assert.equal(await explorer.position(), "X../.O./...:x");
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
  await explorer.page.locator("#shelf button").last().focus();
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

pageTest("a double click plays one move, whatever comes under the pointer", async (explorer) => {
  await explorer.page.getByLabel("Opponent").selectOption("X");
  await explorer.fill({ position: "X../.O./..." });
  await explorer.press("Go");
  await explorer.page.getByRole("button", { name: "Table’s move" }).dblclick();
  assert.equal((await explorer.position()).match(/[XO]/g).length, 3);

  await explorer.page.getByLabel("Opponent").selectOption("");
  // The second click comes after the board has been scrolled to where the button was.
  await explorer.page.getByRole("button", { name: "Solve the board" }).click();
  await explorer.settled();
  const { x, y } = await explorer.cell(2, 2).boundingBox();
  await explorer.page.mouse.move(x + 20, y + 20);
  for (const half of ["down", "up"]) await explorer.page.mouse[half]({ clickCount: 2 });
  assert.equal(await explorer.position(), ".../.../...:x");
});

pageTest(
  "a click on Table’s move after choosing it by key plays only its move",
  async (explorer) => {
    await explorer.page.getByLabel("Opponent").focus();
    for (const key of ["ArrowDown", "ArrowDown"]) await explorer.page.keyboard.press(key);
    await explorer.press("Table’s move");
    assert.match(await explorer.position(), /^[^O]*X[^OX]*:o$/);
  },
);

pageTest("Undo keeps a typed position, and leaves the setup alone", async (explorer) => {
  await explorer.fill({ position: "XO./.../..." });
  await explorer.press("Go");
  await explorer.page.getByLabel("Show values").uncheck();
  await explorer.page.getByLabel("Opponent").selectOption("X");
  await explorer.press("Undo");
  assert.equal(await explorer.position(), "XO./.../...:x");
  await explorer.press("Table’s move");
  await explorer.press("Undo");
  assert.equal(await explorer.position(), "XO./.../...:x");

  await explorer.press("Undo");
  assert.equal(await explorer.position(), ".../.../...:x");
  assert.equal(await explorer.text("verdict"), "Values are hidden");
  assert.equal(await explorer.page.getByLabel("Opponent").inputValue(), "X");
});

pageTest("changing the setup disturbs neither the game nor what is typed", async (explorer) => {
  await explorer.play([2, 2]);
  await explorer.fill({ position: "XO./" });
  await explorer.page.getByLabel("Level").selectOption("easy");
  await explorer.page.getByLabel("Level").pressSequentially("per");
  await explorer.page.getByLabel("Show values").uncheck();
  assert.equal(await explorer.page.getByLabel("Level").inputValue(), "perfect");
  assert.equal(await explorer.position(), "XO./");
  assert.match(await explorer.address(), /moves=r2c2/);
});
