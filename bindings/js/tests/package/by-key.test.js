import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { open, openByKey } from "retrotab";

import { tableBytes } from "../fixtures.js";

const frozen = (name) =>
  readFileSync(new URL(`../../../../tests/frozen/v2/${name}.rtab`, import.meta.url));

// A chain of 33,100 positions in which each move scores 1, so that the even ones are worth 1.
const CHAIN = { name: "graph", parameters: [33100] };
const chainKey = (nth) =>
  BigInt.asUintN(128, (((nth / 64n) * 0x2360ed051fc65da44385df649fccf645n) << 24n) | nth);

test("Tapatan has its published openings in both encodings", async () => {
  for (const encoding of ["fast", "tiny"]) {
    const table = await openByKey(frozen(`tapatan-${encoding}`), { name: "tapatan" });
    assert.equal(table.description.encoding, encoding);
    // The key after the first piece is that piece's bit, and the other side is to move.
    const replies = Array.from({ length: 9 }, (_, point) => table.outcomeOfReached(1 << point));
    const values = replies.map(({ value }) => value);
    assert.deepEqual(values, [0, 1, 0, 1, -1, 1, 0, 1, 0]);
    assert.equal(replies[0].plies, null);
    assert.deepEqual(table.outcomeOfReached(0), { value: 1, plies: replies[4].plies + 1 });
    table.verify();
  }
});

test("a key has 128 bits and a tier", async () => {
  const table = await openByKey(frozen("chain-fast"), CHAIN);
  assert.deepEqual(table.outcome(chainKey(64n)), { value: 1, plies: null });
  assert.deepEqual(table.outcome(chainKey(33001n), 1), { value: 0, plies: null });
  assert.throws(() => table.outcome(chainKey(64n), 1), { code: "position" });
  assert.throws(() => table.outcome(64), { code: "position", message: /not in the table/ });
  for (const key of [-1, 1.5, 2 ** 53, 1n << 128n, "0"]) {
    assert.throws(() => table.outcome(key), TypeError);
  }
  table.free();
  assert.throws(() => table.outcome(0), /freed/);
});

test("a tiny table needs the caller's word", async () => {
  const table = await openByKey(frozen("chain-tiny"), CHAIN);
  assert.throws(() => table.outcome(0), { code: "position", message: /no keys/ });
  assert.equal(table.outcomeOfReached(0).value, 1);
});

test("other rules are refused", async () => {
  for (const rules of [{ name: "graph" }, { ...CHAIN, name: "chain" }]) {
    await assert.rejects(openByKey(frozen("chain-fast"), rules), {
      code: "table",
      message: /found "graph" with \[33100\]/,
    });
  }
  const board = tableBytes("tictactoe.rtab");
  await assert.rejects(openByKey(board, { name: "tictactoe" }), { code: "table" });
  await assert.rejects(open(frozen("chain-fast")), { code: "table" });
});
