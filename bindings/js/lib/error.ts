/**
 * What was refused.
 *
 * - `table`: bytes that are no table, a damaged one, rules that fail, or a piece that did not come
 * - `position`: an illegal position or move, or a board that a `tiny` table does not hold
 * - `game`: a size, rule, encoding, level or matrix that makes no game
 * - `input`: text that is not a contest input or a matrix
 * - `too-large`: a table or a build that memory does not allow
 */
export type ErrorCode = "table" | "position" | "game" | "input" | "too-large";

/** A refusal. Its message is for people, so it counts rows and columns from 1. */
export class RetrotabError extends Error {
  override readonly name = "RetrotabError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
