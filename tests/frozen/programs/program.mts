// A TypeScript program written against 0.1.0. Never edit it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

import { buildStaircase, buildTicTacToe, open, parseStaircase, RetrotabError } from "retrotab";
import type { Description, Encoding, ErrorCode, Move, Rule, Side, State, Table } from "retrotab";

// These stop compiling if their unions grow.
const GOALS: Record<Rule, string> = { difference: "lines", classic: "a line", misere: "no line" };
const SIGNS: Record<Side, number> = { O: 1, X: -1, first: 1, second: -1 };
const BLAME: Record<ErrorCode, string> = {
  table: "file",
  position: "player",
  game: "author",
  input: "author",
  "too-large": "machine",
};

function title(about: Description): string {
  switch (about.game) {
    case "tictactoe":
      return `${about.rows}x${about.columns} for ${GOALS[about.rule]}`;
    case "staircase":
      return `${about.first.length} rows of scores`;
  }
}

function taken(state: State): number {
  return "cells" in state
    ? state.cells.flat().filter((mark) => mark !== null).length
    : state.lengths.reduce((sum, length) => sum + length);
}

function moverValue(table: Table, position: string): number {
  return SIGNS[table.state(position).toMove] * table.value(position);
}

const old = await open(await readFile("tests/frozen/v1/difference-3x3-small.rtab"));
assert.equal(title(old.description), "3x3 for lines");
assert.equal(old.description.formatVersion, 1);
assert.equal(moverValue(old, ".OO/X.O/OXO:x"), -2);
assert.equal(taken(old.state(".OO/X.O/OXO:x")), 7);

const encoding: Encoding = old.description.encoding;
const board = await buildTicTacToe({ rule: "classic" }, { encoding, maxBytes: 1e8 });
const best: Move | null = board.bestMove("XO./.../...");
assert.ok(best?.best);
assert.deepEqual([best.row, best.column, best.winner, best.plies], [1, 0, "X", 5]);
assert.equal(board.play("XO./.../...", best), best.next);
assert.equal(board.state(best.next).lines.X, 0);

const grid = await buildStaircase(await parseStaircase("2 3 2 7 3 9 1 2 3 7 2 2 3 1"));
assert.equal(title(grid.description), "2 rows of scores");
assert.deepEqual([...grid.values([grid.start, "2,0"])], [2, 7]);
assert.deepEqual(
  grid.bestLine("2,0").map((move) => move.score),
  [9, -2, 1, -1],
);

const blames = (whom: string) => (error: unknown) =>
  error instanceof RetrotabError && BLAME[error.code] === whom;
assert.throws(() => grid.moves("1,2"), blames("player"));
await assert.rejects(open(grid.toBytes().subarray(1)), blames("file"));
grid.free();
