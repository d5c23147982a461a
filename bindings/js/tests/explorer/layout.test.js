import assert from "node:assert/strict";

import { tablePath } from "../fixtures.js";
import { isFirefox, pageTest } from "./browser.js";

const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: !isFirefox };

/** The cells whose text meets their marks or their edges, or another line. */
function crowded(explorer) {
  return explorer.page.locator(".cell").evaluateAll((cells) =>
    cells
      .filter((cell) => {
        const edges = cell.getBoundingClientRect();
        const marks = ["::before", "::after"].map((part) => getComputedStyle(cell, part));
        const depths = marks
          .filter(({ content }) => content !== "none")
          .map(({ top, lineHeight }) => cell.clientTop + parseFloat(top) + parseFloat(lineHeight));
        const lines = [...cell.children].filter((line) => line.textContent);
        return lines.some((line) => {
          const range = document.createRange();
          range.selectNodeContents(line);
          const [{ left, right }, { top, bottom }] = [range, line].map((it) =>
            it.getBoundingClientRect(),
          );
          const isOutside = left < edges.left || right > edges.right || bottom > edges.bottom;
          return isOutside || top < edges.top + Math.max(0, ...depths);
        });
      })
      .map((cell) => cell.ariaLabel),
  );
}

async function openGrid(explorer, position) {
  await explorer.choose(tablePath("staircase-10x10.rtab"));
  await explorer.fill({ position });
  await explorer.press("Go");
}

for (const viewport of [
  PHONE.viewport,
  { width: 800, height: 600 },
  { width: 1440, height: 900 },
]) {
  pageTest(
    `marks and numbers never overlap, ${viewport.width} pixels wide`,
    async (explorer) => {
      await explorer.page.evaluate(() => (document.body.style.fontFamily = "DejaVu Sans"));
      await explorer.solveBoard("classic", 3, 4, 3);
      assert.deepEqual(await crowded(explorer), []);
      await openGrid(explorer, "7,5,4,2,1");
      assert.deepEqual(await crowded(explorer), []);
      await explorer.solveMatrices("-1000000000000,5\n7,1", "1,1000000000000\n-3,2");
      assert.deepEqual(await crowded(explorer), []);
      // Its values have two digits more than its scores.
      const filled = (score) => Array(8).fill(Array(8).fill(score).join()).join("\n");
      await explorer.solveMatrices(filled(-9999), filled(9999));
      assert.deepEqual(await crowded(explorer), []);
    },
    { viewport },
  );
}

pageTest(
  "on a wide screen the whole grid is legible, with its controls beside it",
  async (explorer) => {
    await openGrid(explorer, "3,1");
    const [grid, undo] = [await explorer.box("#board"), await explorer.box("#undo")];
    assert.ok(undo.x > grid.x + grid.width && undo.y < 300 && grid.y + grid.height < 900);
    assert.ok(await explorer.page.locator("#scrolls").isHidden());
    const sizes = await explorer.page
      .locator(".cell span")
      .evaluateAll((all) => all.map((it) => parseFloat(getComputedStyle(it).fontSize)));
    assert.ok(Math.min(...sizes) >= 12);
    assert.match(await explorer.cell(10, 10).innerText(), /A \d+\nB \d+/);
  },
  { viewport: { width: 1366, height: 900 } },
);

pageTest(
  "on a phone the grid says that it scrolls and follows the moves, and the buttons stay",
  async (explorer) => {
    await openGrid(explorer, "9,9,9,9,9,9,9,9,9,9");
    assert.ok(await explorer.page.locator("#scrolls").isVisible());
    const place = () => explorer.page.locator("#undo").evaluate((it) => it.offsetTop);
    const before = await place();
    for (let move = 0; move < 10; move++) {
      await explorer.press("Best move");
      const [cell, frame] = [await explorer.box(".latest"), await explorer.box("#frame")];
      for (const [start, size] of [
        ["x", "width"],
        ["y", "height"],
      ]) {
        const middle = cell[start] + cell[size] / 2 - frame[start];
        assert.ok(middle > 0 && middle < frame[size]);
      }
      assert.equal(await place(), before);
    }

    await explorer.press("Restart");
    await explorer.page.locator("#line").evaluate((line) => (line.scrollLeft = 200));
    await explorer.press("Best move");
    assert.deepEqual(
      await explorer.page
        .locator("#frame, #line")
        .evaluateAll((all) => all.map((it) => it.scrollTop + it.scrollLeft)),
      [0, 0],
    );

    await explorer.fill({ position: "1,2" });
    await explorer.press("Go");
    const [field, notice] = [await explorer.box("#position"), await explorer.box("#problem")];
    assert.ok(field.y + field.height <= notice.y || notice.y + notice.height <= field.y);
    assert.ok(field.y >= 0 && notice.y >= 0 && notice.y + notice.height <= 640);
  },
  PHONE,
);

pageTest(
  "it works at phone width",
  async (explorer) => {
    const overflow = (selector) =>
      explorer.page
        .locator(selector)
        .evaluateAll((all) => Math.max(...all.map((each) => each.scrollWidth - each.clientWidth)));
    await explorer.tap(3, 3);
    assert.equal(await explorer.position(), ".../.../..X:o");
    assert.deepEqual([await overflow("html"), await overflow("#frame")], [0, 0]);

    await explorer.solveBoard("classic", 3, 4, 3);
    assert.deepEqual(
      [await overflow("html"), await overflow("#frame"), await overflow(".cell")],
      [0, 0, 0],
    );

    await explorer.choose(tablePath("staircase-10x10.rtab"));
    await explorer.tap(1, 1);
    assert.deepEqual([await overflow("html"), await overflow(".cell")], [0, 0]);
    const { width, height } = await explorer.cell(1, 2).boundingBox();
    assert.ok(width >= 44 && height >= 44, `a cell is ${width}×${height}`);
  },
  PHONE,
);

for (const viewport of [
  { width: 390, height: 720 },
  { width: 1366, height: 650 },
]) {
  pageTest(
    `nothing moves during a game, and the best line is in view, ${viewport.width} pixels wide`,
    async (explorer) => {
      const places = () =>
        explorer.page
          .locator("#board, #step, #line, #opponent, #position, #sources")
          .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
      for (const game of ["4×4", "Tapatan", "Connect Four"]) {
        await explorer.press(game);
        const before = await places();
        assert.ok((await explorer.box("#line")).y + 40 < viewport.height);
        while (await explorer.page.locator("#step").isEnabled()) {
          await explorer.press("Best move");
          assert.deepEqual(await places(), before);
        }
        assert.match(await explorer.text("turn"), /^Game over/);
      }
    },
    { viewport },
  );
}

pageTest(
  "on a phone a legal move is always in view",
  async (explorer) => {
    await openGrid(explorer, "10,10,10,10,10,10,10,9");
    await explorer.play([8, 10]);
    const [cell, frame] = [await explorer.cell(9, 1).boundingBox(), await explorer.box("#frame")];
    assert.ok(cell.x >= frame.x && cell.x + cell.width <= frame.x + frame.width);
    assert.ok(cell.y >= frame.y && cell.y + cell.height <= frame.y + frame.height);
  },
  PHONE,
);
