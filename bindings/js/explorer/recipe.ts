// What the page and its worker say to each other.

import type { ErrorCode, Progress, TicTacToeGame } from "../lib/index.js";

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
