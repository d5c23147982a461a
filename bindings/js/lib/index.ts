/**
 * Perfect play from the tables of solved games, in Node and in browsers.
 *
 * ```js
 * const table = await buildTicTacToe({ rule: "classic" });
 * table.bestMove("XO./.../..."); // { row: 1, column: 0, winner: "X", plies: 5, ... }
 * ```
 *
 * @module
 */

export { buildStaircase, buildTicTacToe } from "./build.js";
export type { Integer, KeyDescription, KeyOutcome, KeyTable, RulesName } from "./by-key.js";
export { openByKey } from "./by-key.js";
export { type ErrorCode, RetrotabError } from "./error.js";
export { type MatrixOptions, parseMatrices, parseStaircase } from "./input.js";
export { open } from "./open.js";
export { openUrl, type RemoteOpponent, type RemoteTable, type UrlOptions } from "./remote.js";
export type * from "./types.js";
