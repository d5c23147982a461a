// Packs what is built, installs it in an empty project, and uses it there.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { install, scratch, tablePath } from "../fixtures.js";

const source = fileURLToPath(new URL("../..", import.meta.url));
const project = scratch();
const packed = install(project);

const run = (command, ...args) => execFileSync(command, args, { cwd: project, encoding: "utf8" });
const write = (name, text) => writeFileSync(join(project, name), text);

test("the package has the library, the site's parts and its licences, and nothing else", () => {
  const others = packed.files
    .map(({ path }) => path)
    .filter((path) => !/^dist\/(lib|site|explorer)\//.test(path));
  assert.deepEqual(others.sort(), [
    "README.md",
    "dist/LICENSE-APACHE",
    "dist/LICENSE-MIT",
    "dist/index.html",
    "package.json",
  ]);
});

test("an installed package type-checks and runs", () => {
  write(
    "main.mts",
    `import { buildTicTacToe, type Mark, type Table } from "retrotab";
     const board = await buildTicTacToe();
     const side: Mark = board.state(board.start).toMove;
     const table: Table = board;
     // @ts-expect-error: there is no such rule
     () => buildTicTacToe({ rule: "gomoku" });
     console.log(side, table.value(".OO/X.O/OXO:x"));`,
  );
  run(join(source, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "main.mts");
  assert.equal(run(process.execPath, "main.mjs"), "X 2\n");
});

test("the installed command writes a site", () => {
  run(join(project, "node_modules/.bin/retrotab-site"), tablePath("tapatan.rtab"), "site");
  assert.ok(existsSync(join(project, "site/index.html")));
});

test("the example runs", () => {
  const output = run(process.execPath, join(source, "examples/perfect-play.js"));
  assert.match(output, /^X wins in 5 plies\nthe first player gains 2\nrow 0, column 0 scores 2\n/);
});
