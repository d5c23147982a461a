import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const top = new URL("../../../", import.meta.url);

export const tablePath = (name) => fileURLToPath(new URL(`tables/${name}`, top));
export const tableBytes = (name) => readFileSync(tablePath(name));

/** The contest's sample, whose published answer is 2. */
export const SAMPLE = {
  first: [
    [2, 7, 3],
    [9, 1, 2],
  ],
  second: [
    [3, 7, 2],
    [2, 3, 1],
  ],
};

export function matrix(rows, columns, score) {
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => score(row, column)),
  );
}

/** The 10×10 table, with a bit flipped in each of its chunks of values but the first few. */
export function damagedTable() {
  const bytes = tableBytes("staircase-10x10.rtab");
  for (let at = 8192; at < bytes.length - 8192; at += 4096) bytes[at] ^= 1;
  return bytes;
}

const orNull = (field) => (field === "-" ? null : Number(field));
const items = (field) =>
  field === "-" ? [] : field.split(" ").map((item) => item.split(",").map(orNull));

/** The rows of tests/known-answers.tsv, whose first lines describe the fields. */
export const KNOWN_ANSWERS = readFileSync(new URL("tests/known-answers.tsv", top), "utf8")
  .split(/\r?\n/)
  .filter((line) => line && !line.startsWith("#"))
  .map((text) => {
    const [table, position, toMove, value, plies, moves, line, error] = text.split("\t");
    return {
      table,
      position,
      toMove,
      value: orNull(value),
      plies: orNull(plies),
      moves: items(moves),
      line: items(line),
      error: error === "-" ? null : error,
    };
  });
