import * as check from "./arguments.js";
import { load } from "./load.js";
import type { Bytes, StaircaseGame } from "./types.js";

/** Reads a staircase in the contest's format: `n m`, matrix A, then matrix B. */
export async function parseStaircase(input: string | Bytes): Promise<StaircaseGame> {
  const { readContest } = await load("solver");
  return readContest(encoded("the input", input)) as StaircaseGame;
}

export interface MatrixOptions {
  /** Whether the first row of each holds names. Left out, the text decides, or is refused. */
  readonly header?: boolean;
  /** Whether the first column of each names the rows. Left out, the text decides, or is refused. */
  readonly index?: boolean;
}

/** Reads a staircase from two matrices, as a spreadsheet, NumPy or pandas saves them. */
export async function parseMatrices(
  first: string | Bytes,
  second: string | Bytes,
  options: MatrixOptions = {},
): Promise<StaircaseGame> {
  const { readMatrices } = await load("solver");
  const { header, index } = check.options("the options", options, ["header", "index"]);
  return readMatrices(
    encoded("first", first),
    encoded("second", second),
    optionalBoolean("header", header),
    optionalBoolean("index", index),
  ) as StaircaseGame;
}

function optionalBoolean(name: string, value: unknown): boolean | undefined {
  if (value === undefined || typeof value === "boolean") return value;
  throw check.wrongType(name, "true or false", value);
}

function encoded(name: string, input: string | Bytes): Uint8Array {
  return typeof input === "string" ? new TextEncoder().encode(input) : check.bytes(name, input);
}
