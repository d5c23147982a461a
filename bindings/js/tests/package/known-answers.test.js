import assert from "node:assert/strict";
import { test } from "node:test";

import { open, RetrotabError } from "retrotab";

import { KNOWN_ANSWERS, tableBytes } from "../fixtures.js";

const fields = ({ row, column, value, plies, best }) => [row, column, value, plies, Number(best)];
const winnerOf = ({ value, plies }) =>
  plies === null || value === 0 ? null : value > 0 ? "O" : "X";

for (const name of new Set(KNOWN_ANSWERS.map(({ table }) => table))) {
  const table = await open(tableBytes(name));
  const rows = KNOWN_ANSWERS.filter((row) => row.table === name);
  const legal = rows.filter(({ error }) => error === null);

  test(`${name}: values, moves and lines`, () => {
    assert.ok(legal.length > 0);
    for (const known of legal) {
      const { position } = known;
      const state = table.state(position);
      assert.deepEqual(
        [state.position, state.toMove, state.value, state.plies, state.winner],
        [position, known.toMove, known.value, known.plies, winnerOf(known)],
      );
      assert.equal(table.value(position), known.value, position);

      const moves = table.moves(position);
      assert.deepEqual(moves.map(fields), known.moves, position);
      assert.deepEqual(table.bestMove(position), moves[0] ?? null, position);
      const best = known.moves.filter((move) => move.at(-1) === 1);
      assert.deepEqual(table.bestMoves(position).map(fields), best, position);
      for (const move of moves) {
        assert.equal(move.winner, winnerOf(move));
        assert.equal(table.play(position, move), move.next);
        assert.equal(move.score + table.value(move.next), move.value);
      }

      const line = table.bestLine(position).map(({ row, column }) => [row, column]);
      assert.deepEqual(line, known.line, position);
    }
  });

  test(`${name}: a batch`, () => {
    const many = Array(20).fill(legal).flat();
    const values = table.values(many.map(({ position }) => position).values());
    assert.deepEqual(
      values,
      Float64Array.from(many, ({ value }) => value),
    );
    assert.deepEqual(table.values([]), new Float64Array());
  });

  test(`${name}: illegal positions`, () => {
    const illegal = rows.filter(({ error }) => error !== null);
    assert.ok(illegal.length > 0);
    for (const { position, error: phrase } of illegal) {
      const refusal = (error) =>
        error instanceof RetrotabError &&
        error.code === "position" &&
        error.message.includes(phrase);
      for (const probe of ["value", "state", "moves", "bestMove", "bestMoves", "bestLine"]) {
        assert.throws(() => table[probe](position), refusal, `${probe}(${position})`);
      }
      assert.throws(
        () => table.values([table.start, position]),
        (error) => refusal(error) && error.message.startsWith("positions[1]: "),
      );
    }
  });
}
