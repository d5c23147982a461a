// What the page and its worker say to each other.

import type { AnyDescription, ErrorCode, Matrix, Progress, TicTacToeGame } from "../lib/index.js";

/** The most that a table, or the building of one, may take of a browser's memory. */
export const MAX_BYTES = 256_000_000;

/** A game to solve, as the user gave it. The library is the judge of whether it makes sense. */
export type Recipe =
  | { readonly kind: "board"; readonly game: Partial<TicTacToeGame> }
  | { readonly kind: "contest"; readonly text: string }
  | {
      readonly kind: "matrices";
      readonly first: string;
      readonly second: string;
      readonly header: boolean | undefined;
      readonly index: boolean | undefined;
    };

/** The recipe of a built-in game. */
export function recipeOf(description: AnyDescription): Recipe | null {
  if (description.game === "rules") return null;
  if (description.game === "staircase") {
    const written = (matrix: Matrix) => matrix.map((row) => row.join(",")).join("\n");
    const [first, second] = [written(description.first), written(description.second)];
    return { kind: "matrices", first, second, header: false, index: false };
  }
  const { rows, columns, line, rule } = description;
  return { kind: "board", game: { rows, columns, line, rule } };
}

export type Reply =
  | { readonly kind: "progress"; readonly progress: Progress }
  | { readonly kind: "solved"; readonly bytes: Uint8Array }
  | {
      readonly kind: "failed";
      readonly code: ErrorCode | null;
      readonly message: string;
      /** The rows and columns of a staircase, once they have been read. */
      readonly size: readonly [number, number] | null;
    };
