import * as check from "./arguments.js";
import { RetrotabError } from "./error.js";
import { load } from "./load.js";
import { WasmTable } from "./table.js";
import type {
  BuildOptions,
  Move,
  StaircaseDescription,
  StaircaseGame,
  StaircaseState,
  StaircaseTable,
  TicTacToeDescription,
  TicTacToeGame,
  TicTacToeState,
  TicTacToeTable,
} from "./types.js";

/**
 * Solves a board, on the calling thread. The defaults are the command's: 3×3, a line as long as
 * the shorter side, and the rule `difference`.
 */
export async function buildTicTacToe(
  game: Partial<TicTacToeGame> = {},
  options: BuildOptions = {},
): Promise<TicTacToeTable> {
  const { solveTicTacToe } = await load("solver");
  const {
    rows = 3,
    columns = 3,
    line = Math.min(rows, columns),
    rule = "difference",
  } = check.options("the game", game, ["rows", "columns", "line", "rule"]);
  const handle = solveTicTacToe(
    check.count("rows", rows),
    check.count("columns", columns),
    check.count("line", line),
    check.text("rule", rule),
    settings(options),
  );
  return new WasmTable<TicTacToeDescription, TicTacToeState, Move>(handle);
}

/** Solves a staircase, on the calling thread. */
export async function buildStaircase(
  game: StaircaseGame,
  options: BuildOptions = {},
): Promise<StaircaseTable> {
  const { solveStaircase } = await load("solver");
  const first = flatten("first", game.first);
  const second = flatten("second", game.second);
  if (first.rows !== second.rows || first.columns !== second.columns) {
    const [a, b] = [first, second].map(({ rows, columns }) => `${rows}x${columns}`);
    throw new RetrotabError("game", `the first matrix is ${a}, but the second is ${b}`);
  }
  const { rows, columns, scores } = first;
  const handle = solveStaircase(rows, columns, scores, second.scores, settings(options));
  return new WasmTable<StaircaseDescription, StaircaseState, Move>(handle);
}

/** What `src/solve.rs` reads. */
interface Settings {
  encoding: string | undefined;
  maxBytes: number;
  report: (done: number, total: number) => void;
}

function settings(options: BuildOptions): Settings {
  const {
    encoding,
    maxBytes = 1e9,
    onProgress,
  } = check.options("the options", options, ["encoding", "maxBytes", "onProgress"]);
  if (typeof maxBytes !== "number" || !(maxBytes >= 0)) {
    throw check.wrongType("maxBytes", "a number from 0 up", maxBytes);
  }
  return {
    encoding: encoding === undefined ? undefined : check.text("encoding", encoding),
    maxBytes,
    report: (done, total) => onProgress?.({ done, total }),
  };
}

interface FlatMatrix {
  rows: number;
  columns: number;
  scores: Float64Array;
}

function flatten(name: string, matrix: unknown): FlatMatrix {
  const rows = check.list(name, matrix).map((row, index) => check.list(`${name}[${index}]`, row));
  const columns = rows[0]?.length ?? 0;
  const scores = rows.flatMap((scores, row) => {
    if (scores.length !== columns) {
      const fault = `row ${row + 1} has ${scores.length} scores, but row 1 has ${columns}`;
      throw new RetrotabError("game", `in the ${name} matrix, ${fault}`);
    }
    return scores.map((score, column) => {
      if (Number.isSafeInteger(score)) return score as number;
      throw check.wrongType(`${name}[${row}][${column}]`, "a safe integer", score);
    });
  });
  return { rows: rows.length, columns, scores: Float64Array.from(scores) };
}
