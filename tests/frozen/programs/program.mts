// A TypeScript program written against the released manual. See README.md before you edit it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

import {
  buildStaircase,
  buildTicTacToe,
  open,
  openByKey,
  parseMatrices,
  parseStaircase,
  RetrotabError,
} from "retrotab";

const old = await open(await readFile("tests/frozen/v1/difference-3x3-small.rtab"));
old.verify();
const { encoding, formatVersion, positions } = old.description;
assert.deepEqual([encoding, formatVersion, positions], ["small", 1, 39366]);
assert.equal(old.value(".OO/X.O/OXO:x"), 2);
assert.equal(old.state(".OO/X.O/OXO:x").toMove, "X");

const board = await buildTicTacToe({ rule: "classic" }, { encoding, maxBytes: 1e8 });
const best = board.bestMove("XO./.../...");
assert.ok(best?.best);
assert.deepEqual([best.row, best.column, best.winner, best.plies], [1, 0, "X", 5]);
assert.equal(board.play("XO./.../...", best), best.next);
assert.equal(board.state(best.next).lines.X, 0);
assert.equal(board.bestMoves("XO./.../...").length, 3);
assert.equal(board.inLines("XXX/OO./...").length, 3);
const block = board.opponent({ level: "medium", seed: 7 }).choose("XX./.O./...");
assert.deepEqual([block?.row, block?.column], [0, 2]);

const grid = await buildStaircase(await parseStaircase("2 3 2 7 3 9 1 2 3 7 2 2 3 1"));
const matrices = await parseMatrices("2,7,3\n9,1,2", "3,7,2\n2,3,1", { header: false });
assert.deepEqual((await buildStaircase(matrices)).toBytes(), grid.toBytes());
assert.deepEqual([...grid.values([grid.start, "2,0"])], [2, 7]);
assert.deepEqual(
  grid.bestLine("2,0").map((move) => move.score),
  [9, -2, 1, -1],
);

const hasCode = (code: string) => (error: unknown) =>
  error instanceof RetrotabError && error.code === code;
assert.throws(() => grid.moves("1,2"), hasCode("position"));
await assert.rejects(open(grid.toBytes().subarray(1)), hasCode("table"));
grid.free();

// In Tapatan, the side that faces a first piece in the centre loses.
const fast = await readFile("tests/frozen/v2/tapatan-fast.rtab");
assert.equal((await openByKey(fast, { name: "tapatan" })).outcome(16).value, -1);
await assert.rejects(openByKey(fast, { name: "tapatan", parameters: [3] }), RetrotabError);
const tiny = await readFile("tests/frozen/v2/tapatan-tiny.rtab");
const keyless = await openByKey(tiny, { name: "tapatan" });
assert.equal(keyless.outcomeOfReached(16n, 0).value, -1);
assert.throws(() => keyless.outcome(16), RetrotabError);
