// From bindings/js, after `npm run build`: node examples/perfect-play.js

import { readFile } from "node:fs/promises";

import { buildStaircase, open } from "retrotab";

const file = new URL("../../../tables/tictactoe-classic.rtab", import.meta.url);
const boards = await open(await readFile(file));
const { winner, plies } = boards.state("XO./.../...");
console.log(`${winner} wins in ${plies} plies`);

const grid = await buildStaircase({
  first: [
    [2, 7, 3],
    [9, 1, 2],
  ],
  second: [
    [3, 7, 2],
    [2, 3, 1],
  ],
});
console.log(`the first player gains ${grid.value(grid.start)}`);
for (const { row, column, score } of grid.bestLine(grid.start)) {
  console.log(`row ${row}, column ${column} scores ${score}`);
}
