// The ways to a table: downloading one that comes with the page, solving a recipe, and reading a file.

import { type AnyTable, open, RetrotabError } from "../lib/index.js";
import type { Job } from "./actions.js";
import type { Source } from "./game.js";
import { inThePagesWords, NOT_LOADED, Problem } from "./problem.js";
import { MAX_BYTES, type Recipe, type Reply } from "./recipe.js";

/** A 20×20 staircase has 138 billion, and takes most of a machine with 24 GB. */
const MOST_POSITIONS = 2e11;
/** A board of up to so many cells can be solved here in full. */
const MOST_CELLS = 16;

export async function download(name: string, { signal }: Job): Promise<AnyTable> {
  const response = await fetch(new URL(`../tables/${name}`, import.meta.url), { signal });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return open<AnyTable>(await response.arrayBuffer());
}

/** Whether a position is a board that a `tiny` table leaves out, and that solving here would give. */
export function needsEveryBoard(table: Source["table"], position: string): boolean {
  const { description } = table;
  if (description.game !== "tictactoe" || description.encoding !== "tiny") return false;
  try {
    if (description.rows * description.columns <= MOST_CELLS) void table.value(position);
    return false;
  } catch (error) {
    return error instanceof RetrotabError && error.message.includes("`fast`");
  }
}

/** Solves in a new worker. Ending the worker is what cancels, and what gives its memory back. */
export async function solve(recipe: Recipe, { signal, onProgress }: Job): Promise<AnyTable> {
  signal.throwIfAborted();
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  const solved = new Promise<Uint8Array>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(new Error("cancelled")));
    worker.addEventListener("error", () => reject(new Problem(NOT_LOADED)));
    worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
      if (data.kind === "progress") onProgress(data.progress);
      else if (data.kind === "solved") resolve(data.bytes);
      else if (data.code === "too-large") reject(tooBigToSolve(recipe, data.size));
      else reject(new Problem(data.code ? inThePagesWords(data.message) : NOT_LOADED));
    });
    worker.postMessage(recipe);
  });
  return open<AnyTable>(await solved.finally(() => worker.terminate()));
}

export async function read(file: File): Promise<AnyTable> {
  // Of a large file, the start is enough to tell whether it is a table at all.
  const isTooBig = file.size > MAX_BYTES;
  const bytes = await (isTooBig ? file.slice(0, 4096) : file).arrayBuffer().catch(() => {
    throw new Problem(`${file.name} could not be read. If it is a folder, choose a file in it.`);
  });
  try {
    return verified(await open<AnyTable>(bytes));
  } catch (error) {
    if (!(error instanceof RetrotabError)) throw error;
    if (error.code === "too-large") throw tooBigToRead(file, error.message);
    throw isTooBig && error.message.includes("truncated")
      ? tooBigToRead(file, `it is past the limit of ${MAX_BYTES / 1e6} MB`)
      : new Problem(`${file.name}: ${error.message}`);
  }
}

/** Damage is better told at once than in the middle of a game. */
function verified(table: AnyTable): AnyTable {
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
    { command: "retrotab play FILE" },
  );
}

function tooBigToSolve(recipe: Recipe, size: readonly [number, number] | null): Problem {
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
  const build = `retrotab build ${buildArguments(recipe)} -o table.rtab --encoding tiny`;
  const saving = {
    board: "Use",
    contest: "Save the text as input.txt, and use",
    matrices: "Save the matrices as A.csv and B.csv, and use",
  };
  return new Problem(
    `This table is too big for a browser, where solving may take ${MAX_BYTES / 1e6} MB. ` +
      `${saving[recipe.kind]} the command, which first checks that the machine has room:`,
    { command: `${build}\nretrotab play table.rtab` },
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
