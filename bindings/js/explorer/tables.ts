// The two ways to a table: solving a recipe, and reading a file.

import { open, type Progress, RetrotabError, type Table } from "../lib/index.js";
import { Problem } from "./notice.js";
import { MAX_BYTES, type Recipe, type Reply } from "./recipe.js";

/** Solves in a new worker. Ending the worker is what cancels, and what gives its memory back. */
export async function solve(
  recipe: Recipe,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<Table> {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  const solved = new Promise<Uint8Array>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(new Error("cancelled")));
    worker.addEventListener("error", () => reject(new Error("the solver could not be started")));
    worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
      if (data.kind === "progress") onProgress(data.progress);
      else if (data.kind === "solved") resolve(data.bytes);
      else if (data.code === "too-large") reject(tooBigToSolve(recipe, data.message));
      else reject(new Error(data.message));
    });
    worker.postMessage(recipe);
  });
  return open(await solved.finally(() => worker.terminate()));
}

export async function read(file: File): Promise<Table> {
  if (file.size > MAX_BYTES) {
    throw tooBigToRead(file, `it is past the limit of ${MAX_BYTES / 1e6} MB`);
  }
  try {
    return verified(await open(await file.arrayBuffer()));
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    const isTooBig = error instanceof RetrotabError && error.code === "too-large";
    throw isTooBig
      ? tooBigToRead(file, error.message)
      : new Error(`${file.name}: ${error.message}`);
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

function tooBigToSolve(recipe: Recipe, reason: string): Problem {
  return new Problem(
    `This table is too big for a browser: ${reason}. The command can build it:`,
    `retrotab build ${buildArguments(recipe)} -o table.rtab\nretrotab play table.rtab`,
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
      const header =
        recipe.header === undefined ? "" : recipe.header ? " --header" : " --no-header";
      return `staircase --first A.csv --second B.csv${header}`;
    }
  }
}
