// Tapatan's table with another module in place of its rules, and with checksums to match.

import assert from "node:assert/strict";

import { load } from "../dist/lib/load.js";
import { tableBytes } from "./fixtures.js";

/** The instructions with which a module answers every question. */
export const ANSWERS = {
  trap: [0x00], // unreachable
  loop: [0x03, 0x40, 0x0c, 0x00, 0x0b, 0x00], // loop; br 0; end; unreachable
  nonsense: [0x42, 0x7f], // i64.const -1
};

const sized = (bytes) => [bytes.length, ...bytes];
const list = (...items) => [items.length, ...items.flat()];
const section = (id, ...items) => [id, ...sized(list(...items))];
const exported = (name, kind, index) => [...sized([...Buffer.from(name)]), kind, index];
const body = (code) => sized([0, ...code, 0x0b]);

/** A module that has the exports of docs/modules.md. A custom section fills it up to `length`. */
function assemble(answer, length) {
  const [i32, i64] = [0x7f, 0x7e];
  const bytes = [
    ...Buffer.from("\0asm\x01\0\0\0"),
    ...section(1, [0x60, 0, 1, i32], [0x60, 2, i32, i32, 1, i64]),
    ...section(3, [0], [0], [1]),
    ...section(5, [0, 1]),
    ...section(
      7,
      exported("memory", 2, 0),
      exported("retrotab_version", 0, 0),
      exported("retrotab_input", 0, 1),
      exported("retrotab_ask", 0, 2),
    ),
    ...section(10, body([0x41, 1]), body([0x41, 0]), body(answer)),
  ];
  const rest = length - bytes.length - 4;
  bytes.push(0, (rest & 127) | 128, ((rest >> 7) & 127) | 128, rest >> 14);
  return Buffer.concat([Buffer.from(bytes), Buffer.alloc(rest)]);
}

export async function hostileTable(answer) {
  const file = tableBytes("tapatan.rtab");
  const number = (at) => Number(file.readBigUInt64LE(at));
  // These offsets are those of docs/format.md.
  const [first, directory] = [104 + 8 * number(64), number(80)];
  const checksums = directory + 16 * number(56);
  const entry = file.indexOf("module  ", directory);
  assert.ok(entry > directory);
  const [start, end] = [number(entry - 8), number(entry + 8)];
  assemble(answer, end - start).copy(file, start);

  const { checksum } = await load("reader");
  for (let chunk = 0; chunk * 4096 < checksums; chunk++) {
    const [from, to] = [Math.max(first, chunk * 4096), Math.min(checksums, (chunk + 1) * 4096)];
    const sum = BigInt.asUintN(64, checksum(file.subarray(from, to)) + BigInt(chunk));
    file.writeBigUInt64LE(sum, checksums + 8 * chunk);
  }
  return file;
}
