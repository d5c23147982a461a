import assert from "node:assert/strict";
import { test } from "node:test";

import { open } from "retrotab";

import { damagedTable, SAMPLE, tableBytes } from "../fixtures.js";

const board = tableBytes("tictactoe.rtab");
const sample = tableBytes("staircase-sample.rtab");

test("a table describes itself", async () => {
  const file = { encoding: "fast", formatVersion: 1 };
  assert.deepEqual((await open(board)).description, {
    ...{ game: "tictactoe", rows: 3, columns: 3, line: 3, rule: "difference" },
    ...{ maximiser: "O", minimiser: "X", positions: 39366, bytes: board.length, ...file },
  });
  assert.deepEqual((await open(sample)).description, {
    ...{ game: "staircase", rows: 2, columns: 3, ...SAMPLE },
    ...{ maximiser: "first", minimiser: "second", positions: 10, bytes: sample.length, ...file },
  });
});

test("a state spells out a short form", async () => {
  const { position, cells, lines } = (await open(board)).state("xxx_o____ o");
  assert.equal(position, "XXX/.O./...:o");
  assert.deepEqual(cells, [
    ["X", "X", "X"],
    [null, "O", null],
    [null, null, null],
  ]);
  assert.deepEqual(lines, { O: 0, X: 1 });
  assert.deepEqual((await open(sample)).state("2").lengths, [2, 0]);
});

test("a table opens from a buffer or any view, and keeps its own copy", async () => {
  const padded = new Uint8Array(sample.length + 5);
  padded.set(sample, 3);
  const forms = [
    Uint8Array.from(sample).buffer,
    padded.subarray(3, -2),
    new DataView(padded.buffer, 3, sample.length),
  ];
  const tables = await Promise.all(forms.map(open));
  padded.fill(0);
  for (const table of tables) {
    table.toBytes().fill(0);
    assert.equal(table.value(table.start), 2);
    assert.deepEqual(table.toBytes(), Uint8Array.from(sample));
  }
});

test("each kind of bad file has its message", async () => {
  const files = [
    [Buffer.alloc(0), /is empty/],
    [tableBytes("staircase-sample.txt"), /not a retrotab table/],
    [board.subarray(0, -1), /truncated/],
    [Buffer.concat([board, Buffer.alloc(1)]), /extra bytes/],
  ];
  for (const [bytes, message] of files) {
    await assert.rejects(open(bytes), { name: "RetrotabError", code: "table", message });
  }
  await assert.rejects(open(new ArrayBuffer(2 ** 31)), { code: "too-large", message: /2.15 GB/ });
});

test("probes and verify refuse damaged values", async () => {
  (await open(tableBytes("staircase-10x10.rtab"))).verify();
  const table = await open(damagedTable());
  const damage = { code: "table", message: /damaged in its values/ };
  const middle = "9,8,7,6,5,4,3,2,1";
  assert.throws(() => table.verify(), damage);
  assert.throws(() => table.values([middle]), damage);
  for (const probe of ["value", "state", "moves", "bestMove", "bestLine"]) {
    assert.throws(() => table[probe](middle), damage);
  }
});

test("no flipped bit gives a wrong value", async () => {
  const answer = async (bytes) => (await open(bytes)).value("0");
  for (let bit = 0; bit < 8 * sample.length; bit++) {
    const flipped = Uint8Array.from(sample);
    flipped[bit >> 3] ^= 1 << (bit & 7);
    await assert.rejects(answer(flipped), { code: "table" }, `bit ${bit}`);
  }
});

test("an illegal move names the rule that it breaks", async () => {
  const table = await open(sample);
  assert.equal(table.play("1", { row: 1, column: 0 }), "1,1");
  for (const [row, column, message] of [
    [0, 0, /already taken/],
    [1, 1, /taken first/],
    [2, 0, /outside/],
  ]) {
    assert.throws(() => table.play("1", { row, column }), { code: "position", message });
  }
});

test("an argument of the wrong type is never read as another", async () => {
  const table = await open(sample);
  await assert.rejects(open("grid.rtab"), TypeError);
  assert.throws(() => table.value(3), TypeError);
  assert.throws(() => table.values("31"), TypeError);
  assert.throws(() => table.values(["1", 1]), { name: "TypeError", message: /positions\[1\]/ });
  for (const row of [0.5, -1, NaN, 2 ** 32, "0", undefined]) {
    assert.throws(() => table.play("0", { row, column: 0 }), { name: "TypeError", message: /row/ });
  }
});

test("the module outlasts many refusals", async () => {
  const table = await open(sample);
  for (let round = 0; round < 20_000; round++) assert.throws(() => table.moves("1,2"), /longer/);
  assert.equal(table.value("0"), 2);
});

test("a freed table says so", async () => {
  const table = await open(sample);
  table.free();
  table.free();
  assert.throws(() => table.value("0"), /has been freed/);
});

test("an opponent repeats its seed, varies without it, and finds the line it made", async () => {
  const table = await open(tableBytes("tictactoe-classic.rtab"));
  const game = (options) => {
    const [opponent, positions] = [table.opponent(options), [table.start]];
    for (let move; (move = opponent.choose(positions.at(-1)));) positions.push(move.next);
    return positions.at(-1);
  };
  const ends = (level) => Array.from({ length: 20 }, (_, seed) => game({ level, seed }));
  assert.deepEqual(ends("easy"), ends("easy"));
  assert.ok(new Set(ends("perfect")).size > 3);
  assert.ok(ends("perfect").every((end) => table.value(end) === 0));
  assert.ok(ends("easy").some((end) => table.value(end) !== 0));
  assert.throws(() => table.opponent({ level: "expert" }), { code: "game" });
  assert.deepEqual(
    table.inLines("XO./XO./X..:o"),
    [0, 1, 2].map((row) => ({ row, column: 0 })),
  );
});
