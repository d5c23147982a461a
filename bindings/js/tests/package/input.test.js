import assert from "node:assert/strict";
import { test } from "node:test";

import { parseMatrices, parseStaircase } from "retrotab";

import { SAMPLE } from "../fixtures.js";

test("a contest input is read as people paste or save it", async () => {
  const pasted = "2 3\r\nA:\r\n２ 7 3\r\n9 1 2\r\n\r\nB:\r\n3 7 2.0\r\n2 3 1";
  assert.deepEqual(await parseStaircase(pasted), SAMPLE);
  assert.deepEqual(await parseStaircase(Buffer.from(`\ufeff${pasted}`, "utf16le")), SAMPLE);
});

test("matrices are read as a spreadsheet or pandas saves them", async () => {
  assert.deepEqual(await parseMatrices("2\t7\t3\n9\t1\t2\n", ",0,1,2\n0,3,7,2\n1,2,3,1\n"), SAMPLE);
});

test("a first row of 0,1,2 needs the header option", async () => {
  const text = "0,1,2\n4,5,6\n";
  await assert.rejects(parseMatrices(text, text), { code: "input", message: /the option header$/ });
  assert.deepEqual((await parseMatrices(text, text, { header: true })).first, [[4, 5, 6]]);
  assert.deepEqual((await parseMatrices(text, text, { header: false })).first, [
    [0, 1, 2],
    [4, 5, 6],
  ]);
});

test("a first column that counts the rows needs the index option", async () => {
  const text = "0,4,5\n1,6,7\n";
  await assert.rejects(parseMatrices(text, text), { code: "input", message: /the option index$/ });
  const firstRow = async (index) => (await parseMatrices(text, text, { index })).first[0];
  assert.deepEqual(await firstRow(true), [4, 5]);
  assert.deepEqual(await firstRow(false), [0, 4, 5]);
});

test("bad text is refused with its place", async () => {
  await assert.rejects(parseStaircase("1 2\n3 4\n5 6.5"), {
    code: "input",
    message: /line 3.*6\.5/,
  });
  await assert.rejects(parseMatrices("1,2,3\n4,5,6", "1,2,3\n4,5"), {
    code: "input",
    message: /^second matrix: .*line 2/,
  });
  await assert.rejects(parseMatrices("1,2", "1\n2"), { code: "input" });
});
