import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

const top = new URL("../../../", import.meta.url);

export const tablePath = (name) => fileURLToPath(new URL(`tables/${name}`, top));
export const tableBytes = (name) => readFileSync(tablePath(name));

/** A table that tests/tables/make.py recorded. That file has its rules. */
export const recordedPath = (name) =>
  fileURLToPath(new URL(`tables/${name}.rtab`, import.meta.url));

/** A folder that lasts until the file's tests end. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "retrotab-"));
  after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Packs what is built, installs it in an empty project, and gives npm's account of the package. */
export function install(project) {
  const npm = (...args) => execFileSync("npm", args, { cwd: project, encoding: "utf8" });
  writeFileSync(join(project, "package.json"), '{ "private": true }');
  const source = fileURLToPath(new URL("..", import.meta.url));
  const [packed] = JSON.parse(npm("pack", "--json", "--ignore-scripts", source));
  npm("install", "--offline", "--no-audit", `./${packed.filename}`);
  return packed;
}

/** Runs `retrotab-site`, and gives what it printed. */
export function writeSite(...args) {
  const command = fileURLToPath(new URL("../dist/site/main.js", import.meta.url));
  return execFileSync(process.execPath, [command, ...args], { encoding: "utf8", stdio: "pipe" });
}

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
