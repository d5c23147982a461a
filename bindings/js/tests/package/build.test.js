import assert from "node:assert/strict";
import { test } from "node:test";

import { buildStaircase, buildTicTacToe, parseMatrices, parseStaircase } from "retrotab";

import { KNOWN_ANSWERS, matrix, SAMPLE, tableBytes } from "../fixtures.js";

const tenByTen = await parseStaircase(tableBytes("staircase-10x10.txt"));
const SHIPPED = {
  "tictactoe.rtab": (options) => buildTicTacToe(undefined, options),
  "tictactoe-classic.rtab": (options) => buildTicTacToe({ rule: "classic" }, options),
  "staircase-sample.rtab": (options) => buildStaircase(SAMPLE, options),
  "staircase-10x10.rtab": (options) => buildStaircase(tenByTen, options),
};

for (const [name, build] of Object.entries(SHIPPED)) {
  test(`${name} is built byte for byte as the command built it`, async () => {
    assert.ok(tableBytes(name).equals((await build()).toBytes()));
  });

  test(`${name} gives the known answers in the small encoding`, async () => {
    const table = await build({ encoding: "small" });
    const known = KNOWN_ANSWERS.filter((row) => row.table === name && row.error === null);
    assert.equal(table.description.encoding, "small");
    assert.deepEqual(
      [...table.values(known.map(({ position }) => position))],
      known.map(({ value }) => value),
    );
  });
}

test("a tiny staircase answers as a fast one", async () => {
  const tiny = await buildStaircase(tenByTen, { encoding: "tiny" });
  const fast = await buildStaircase(tenByTen);
  const known = KNOWN_ANSWERS.filter((row) => row.table === "staircase-10x10.rtab" && !row.error);
  assert.equal(tiny.description.encoding, "tiny");
  assert.ok(tiny.toBytes().length < fast.toBytes().length / 6);
  for (const { position, value } of known) {
    assert.equal(tiny.value(position), value);
    assert.deepEqual(tiny.bestLine(position), fast.bestLine(position));
  }
});

test("the tiny 4x4 board is built as the command built it, and answers real games", async () => {
  const game = { rows: 4, columns: 4, rule: "classic" };
  const table = await buildTicTacToe(game, { encoding: "tiny" });
  assert.ok(tableBytes("tictactoe-classic-4x4.rtab").equals(table.toBytes()));
  assert.equal(table.value(table.start), 0);
  const { row, column } = table.bestMove("X X X .\nO O . .\n. . . .\n. . . .");
  assert.deepEqual([row, column], [0, 3]);
  assert.throws(() => table.value("XX../..../..../....:o"), { code: "position" });
  assert.throws(() => table.values([table.start, "XO"]), /positions\[1\].*a form that works/);
});

test("boards give the published results", async () => {
  const misere = await buildTicTacToe({ rule: "misere" });
  const safe = misere.moves(misere.start).filter(({ winner }) => winner !== "O");
  assert.deepEqual(
    safe.map(({ row, column }) => [row, column]),
    [[1, 1]],
  );

  const oblong = await buildTicTacToe({ rows: 3, columns: 4, rule: "classic" });
  assert.equal(oblong.state(oblong.start).winner, "X");
});

test("staircases agree with a plain search, for every width of score", async () => {
  const [rows, columns] = [6, 7];
  function search({ first, second }, lengths, turn, seen) {
    const key = lengths.join();
    if (!seen.has(key)) {
      const values = lengths.flatMap((column, row) => {
        if (column === (lengths[row - 1] ?? columns)) return [];
        const rest = search({ first, second }, lengths.with(row, column + 1), !turn, seen);
        return turn ? rest + first[row][column] : rest - second[row][column];
      });
      seen.set(key, values.length ? (turn ? Math.max : Math.min)(...values) : 0);
    }
    return seen.get(key);
  }

  for (const size of [2, 500, 1e7, 1e12]) {
    const scores = (seed) =>
      matrix(rows, columns, (r, c) => Math.round(size * Math.sin(seed + 31 * r + 7 * c * c)));
    const [game, seen] = [{ first: scores(1), second: scores(2) }, new Map()];
    search(game, Array(rows).fill(0), true, seen);
    const table = await buildStaircase(game);
    assert.equal(seen.size, table.description.positions);
    assert.deepEqual([...table.values(seen.keys())], [...seen.values()]);
  }
});

test("a build reports its progress, and stops if the callback throws", async () => {
  const reports = [];
  await buildStaircase(tenByTen, { onProgress: (progress) => reports.push(progress) });
  assert.deepEqual(reports.at(-1), { done: 184756, total: 184756 });

  const enough = new Error("enough");
  const onProgress = () => {
    throw enough;
  };
  await assert.rejects(buildStaircase(tenByTen, { onProgress }), (error) => error === enough);
});

test("a build that is too big is refused before it starts", async () => {
  const options = { onProgress: () => assert.fail("it started") };
  const refusal = { code: "too-large", message: /needs about .* past the limit of/ };
  await assert.rejects(buildTicTacToe({ rows: 4, columns: 5 }, options), refusal);
  await assert.rejects(buildStaircase(tenByTen, { ...options, maxBytes: 100_000 }), refusal);
  for (const side of [17, 20, 32]) {
    const scores = matrix(side, side, (row, column) => 1000 * row + column);
    const game = { first: scores, second: scores };
    await assert.rejects(buildStaircase(game, options), refusal);
    await assert.rejects(buildStaircase(game, { maxBytes: Infinity }), { code: "too-large" });
  }
});

test("what makes no game is refused", async () => {
  const builds = [
    [() => buildTicTacToe({ rows: 5, columns: 6 }), /limit of 25 cells/],
    [() => buildTicTacToe({ rows: 2 ** 31, columns: 2 }), /limit of 25 cells/],
    [() => buildTicTacToe({ line: 4 }), /1 to 3 cells long/],
    [() => buildTicTacToe({ rule: "gomoku" }), /difference, classic or misere/],
    [() => buildTicTacToe({}, { encoding: "huge" }), /fast, small or tiny/],
    [() => buildStaircase({ first: [], second: [] }), /at least one row/],
    [() => buildStaircase({ first: [[1, 2], [3]], second: [[1]] }), /row 2 has 1/],
    [() => buildStaircase({ first: [[1, 2]], second: [[1], [2]] }), /1x2, but the second is 2x1/],
    [() => buildStaircase({ first: [[1]], second: [[1e12 + 1]] }), /matrix B is past the limit/],
  ];
  for (const [build, message] of builds) await assert.rejects(build, { code: "game", message });
});

test("a wrong type or a misspelt key is refused", async () => {
  const builds = [
    [() => buildTicTacToe({ size: 4 }), /unknown key "size"/],
    [() => buildTicTacToe("classic"), /expected an object/],
    [() => buildTicTacToe({ rows: 3.5 }), /rows, found 3.5/],
    [() => buildTicTacToe({}, { maxBytes: NaN }), /maxBytes/],
    [() => buildStaircase({ first: [[1, 2.5]], second: [[1, 2]] }), /first\[0\]\[1\], found 2.5/],
    [() => buildStaircase({ first: [[1]], second: [[null]] }), /second\[0\]\[0\], found null/],
    [() => parseMatrices("1", "1", { header: "no" }), /header/],
  ];
  for (const [build, message] of builds)
    await assert.rejects(build, { name: "TypeError", message });
});
