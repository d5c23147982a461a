// Tables that carry their rules.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { open } from "retrotab";

import { recordedPath, tableBytes } from "../fixtures.js";
import { ANSWERS, hostileTable } from "../hostile.js";

const recorded = (name) => open(readFileSync(recordedPath(name)));

test("Tapatan has its published openings, on a board of nine points", async () => {
  const table = await open(tableBytes("tapatan.rtab"));
  const { game, name, scoring, rules } = table.description;
  assert.deepEqual([game, name, scoring, rules], ["rules", "tapatan", "outcome", "module"]);

  // The centre wins, a corner draws and an edge loses.
  const moves = table.moves("start").sort((a, b) => a.points[0] - b.points[0]);
  assert.deepEqual(
    moves.map(({ value }) => value),
    [0, -1, 0, -1, 1, -1, 0, -1, 0],
  );
  const centre = table.bestMove(table.start);
  assert.deepEqual(centre, moves[4]);
  assert.equal(table.play(table.start, centre.move), centre.next);
  assert.deepEqual([...table.values([centre.move, centre.next])], [1, 1]);

  const { look, points } = table.diagram(centre.next);
  assert.equal(look, "dots");
  assert.deepEqual(
    points.map(({ owner }) => owner),
    [null, null, null, null, "first", null, null, null, null],
  );
  assert.notEqual(table.draw(centre.next), table.draw(table.start));

  const line = table.bestLine(table.start);
  assert.equal(line.length, centre.plies);
  const { kind, winner } = table.state(line.at(-1).next);
  assert.deepEqual([kind, winner], ["finished", "first"]);
  await table.prove();
});

test("Connect Four on 5×4 is a draw, which perfect opponents keep", async () => {
  const table = await open(tableBytes("connect-four-5x4.rtab"));
  assert.deepEqual(table.description.parameters, [5n, 4n]);
  const opponent = table.opponent({ seed: 3 });
  let [position, plies] = [table.start, 0];
  for (let move; (move = opponent.choose(position)); plies++) position = move.next;
  assert.deepEqual([plies, table.value(position)], [20, 0]);
});

test("an illegal move lists the legal ones", async () => {
  const table = await recorded("gamble");
  const refusal = { code: "position", message: /legal moves are keep, risk/ };
  assert.throws(() => table.play("start", "fold"), refusal);
  assert.throws(() => table.value("keep fold"), refusal);
  assert.throws(() => table.play("start", { row: 0, column: 0 }), TypeError);
});

test("a recorded game has its moves by name", async () => {
  const table = await recorded("heap");
  assert.equal(table.moves("start").length, 65);
  assert.deepEqual(
    table.bestMoves("start").map(({ move, plies }) => [move, plies]),
    [["take 2", 7]],
  );
  assert.equal(table.diagram("start"), null);
  await table.prove();
});

test("a puzzle counts the moves to its goal", async () => {
  const table = await recorded("dial");
  assert.equal(table.state("start").kind, "goal");
  let position = table.start;
  for (let mark = 1; mark < 12; mark++) {
    position = table.play(position, "<b>&+1,%");
    assert.equal(table.state(position).plies, Math.min(mark, 12 - mark));
  }
});

test("a throw has its outcomes, with their probabilities", async () => {
  const table = await recorded("gamble");
  assert.ok(Math.abs(table.value("start") - 4 / 3) <= table.description.error + 1e-15);
  assert.equal(table.bestMove("start").move, "risk");
  assert.deepEqual(
    table.moves("risk").map(({ move, probability }) => [move, probability]),
    [
      ["hit", 1 / 3],
      ["miss", 2 / 3],
    ],
  );
  assert.deepEqual(
    [table.step("risk", "miss").score, table.step("risk hit", "collect").score],
    [0, 4],
  );
});

test("the built-in games have names, a diagram and a proof too", async () => {
  const table = await open(tableBytes("tictactoe-classic.rtab"));
  assert.equal(table.bestMove("XO./.../...").move, "r2c1");
  assert.equal(table.play("XO./.../...", "r2c1"), "XO./X../...:o");
  assert.deepEqual(table.diagram("XO./.../...").points[1], { x: 1, y: 0, owner: "O", label: "" });
  await table.prove();
});

test("a module that traps, loops or gives nonsense is refused, and harms no other", async () => {
  const sound = await open(tableBytes("tapatan.rtab"));
  const messages = { trap: /unreachable/, loop: /endless loop/, nonsense: /outside its memory/ };
  for (const [fault, message] of Object.entries(messages)) {
    await assert.rejects(open(await hostileTable(ANSWERS[fault])), { code: "table", message });
  }
  assert.equal(sound.value("start"), 1);
});
