// The ways to a table: the one that comes with the page, solving a recipe, and reading a file.

import { open, type Progress, RetrotabError, type Table } from "../lib/index.js";
import { NOT_LOADED, Problem } from "./notice.js";
import { MAX_BYTES, type Recipe, type Reply } from "./recipe.js";

/** A 20×20 staircase has 138 billion, and takes most of a machine with 24 GB. */
const MOST_POSITIONS = 2e11;
/** A board of up to so many cells can be solved here in full. */
const MOST_CELLS = 16;

/** Four in a row on 4×4 needs no solving. */
export async function shipped(recipe: Recipe): Promise<Table | null> {
  if (recipe.kind !== "board") return null;
  const { rows, columns, line = 4, rule } = recipe.game;
  if (rows !== 4 || columns !== 4 || line !== 4 || rule !== "classic") return null;
  const response = await fetch(new URL("./tictactoe-classic-4x4.rtab", import.meta.url));
  if (!response.ok) throw new Problem(NOT_LOADED);
  return open(await response.arrayBuffer());
}

/** Whether a position is a board that a `tiny` table leaves out, and that solving here would give. */
export function needsEveryBoard(table: Table, position: string): boolean {
  const { rows, columns, encoding } = table.description;
  try {
    if (encoding === "tiny" && rows * columns <= MOST_CELLS) table.value(position);
    return false;
  } catch (error) {
    return error instanceof RetrotabError && error.message.includes("`fast`");
  }
}

/** Solves in a new worker. Ending the worker is what cancels, and what gives its memory back. */
export async function solve(
  recipe: Recipe,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<Table> {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  const solved = new Promise<Uint8Array>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(new Error("cancelled")));
    worker.addEventListener("error", () => reject(new Problem(NOT_LOADED)));
    worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
      if (data.kind === "progress") onProgress(data.progress);
      else if (data.kind === "solved") resolve(data.bytes);
      else if (data.code === "too-large") reject(tooBigToSolve(recipe, data.message, data.size));
      else reject(new Problem(data.code ? inThePagesWords(data.message) : NOT_LOADED));
    });
    worker.postMessage(recipe);
  });
  return open(await solved.finally(() => worker.terminate()));
}

function inThePagesWords(message: string): string {
  return message
    .replaceAll("with the option header", "under First row")
    .replaceAll("with the option index", "under First column");
}

export async function read(file: File): Promise<Table> {
  // Of a large file, the start is enough to tell whether it is a table at all.
  const isTooBig = file.size > MAX_BYTES;
  const bytes = await (isTooBig ? file.slice(0, 4096) : file).arrayBuffer().catch(() => {
    throw new Problem(`${file.name} could not be read. If it is a folder, choose a file in it.`);
  });
  try {
    return verified(await open(bytes));
  } catch (error) {
    if (!(error instanceof RetrotabError)) throw error;
    if (error.code === "too-large") throw tooBigToRead(file, error.message);
    throw isTooBig && error.message.includes("truncated")
      ? tooBigToRead(file, `it is past the limit of ${MAX_BYTES / 1e6} MB`)
      : new Problem(`${file.name}: ${error.message}`);
  }
}

/** Damage is better told at once than in the middle of a game. */
function verified(table: Table): Table {
  try {
    table.verify();
    return table;
  } catch (error) {
    table.free();
    throw error;
  }
}

function tooBigToRead(file: File, reason: string): Problem {
  return new Problem(
    `${file.name} is too big for a browser: ${reason}. The command opens a table of any size:`,
    "retrotab play FILE",
  );
}

function tooBigToSolve(
  recipe: Recipe,
  reason: string,
  size: readonly [number, number] | null,
): Problem {
  const [rows, columns] = size ?? [0, 0];
  let positions = 1;
  for (let row = 1; row <= rows; row++) positions *= (columns + row) / row;
  if (positions > MOST_POSITIONS) {
    const count = positions.toExponential(1).replace("e+", " × 10^");
    return new Problem(
      `A ${rows}×${columns} staircase has ${count} positions, far too many for a browser. ` +
        "On a machine with 24 GB, the command too stops at about 20×20.",
    );
  }
  const saving = {
    board: "Use",
    contest: "Save the text as input.txt, and use",
    matrices: "Save the matrices as A.csv and B.csv, and use",
  };
  return new Problem(
    `This table is too big for a browser: ${reason}. ${saving[recipe.kind]} the command, ` +
      "which first checks that the machine has room:",
    `retrotab build ${buildArguments(recipe)} -o table.rtab --encoding tiny\nretrotab play table.rtab`,
  );
}

/** The library has accepted the recipe by now, so it holds nothing that a shell would act on. */
function buildArguments(recipe: Recipe): string {
  switch (recipe.kind) {
    case "board": {
      const { rows = 3, columns = 3, line, rule } = recipe.game;
      const flags = [
        `--size ${rows}x${columns}`,
        line && `--line ${line}`,
        rule && `--rule ${rule}`,
      ];
      return ["tictactoe", ...flags].filter(Boolean).join(" ");
    }
    case "contest":
      return "staircase input.txt";
    case "matrices": {
      const flag = (name: "header" | "index") =>
        recipe[name] === undefined ? "" : recipe[name] ? ` --${name}` : ` --no-${name}`;
      return `staircase --first A.csv --second B.csv${flag("header")}${flag("index")}`;
    }
  }
}
