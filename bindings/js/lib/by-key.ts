import * as check from "./arguments.js";
import { type KeyHandle, load } from "./load.js";
import type { Bytes, Encoding, Scoring } from "./types.js";

/** A whole number. One past 2^53 - 1 must be a bigint. */
export type Integer = number | bigint;

/** The name and the parameters that the game's Rust rules have. */
export interface RulesName {
  readonly name: string;
  readonly parameters?: Iterable<Integer>;
}

export interface KeyDescription {
  readonly scoring: Scoring;
  /** The keys that play reaches, finished ones included. */
  readonly positions: number;
  readonly encoding: Encoding;
  /** The length of the table's file. */
  readonly bytes: number;
}

/** How a position ends for its mover. */
export interface KeyOutcome {
  /** 1, 0 or -1; or under `sum`, what the mover has yet to gain over the other side. */
  readonly value: number;
  /** The moves to a win or a loss. Null for a draw, and under `sum`. */
  readonly plies: number | null;
}

/** A game that was solved from its rules, for a program that has those rules itself. */
export interface KeyTable {
  readonly description: KeyDescription;
  /**
   * The outcome of an unfinished position, by its key and its tier, which is 0 by default. It throws
   * if play cannot reach the position, and always for a `tiny` table, which cannot tell.
   */
  outcome(key: Integer, tier?: Integer): KeyOutcome;
  /**
   * The same in either encoding, on your word that play from the start has led to the position and
   * that it is unfinished. For any other, a `tiny` table may answer with noise.
   */
  outcomeOfReached(key: Integer, tier?: Integer): KeyOutcome;
  /** Checks every byte, and throws at the first damaged part. A probe checks only what it reads. */
  verify(): void;
  /** Gives the table's memory back now, rather than when it is collected. Later probes throw. */
  free(): void;
}

/** Opens a copy of the bytes of a `.rtab` file, and refuses a table of any other rules. */
export async function openByKey(bytes: Bytes, rules: RulesName): Promise<KeyTable> {
  const { KeyHandle } = await load("reader");
  const view = check.bytes("the table", bytes);
  const { name, parameters = [] } = check.options("the rules", rules, ["name", "parameters"]);
  const numbers = BigInt64Array.from(check.list("parameters", parameters), (each, index) =>
    check.integer(`parameters[${index}]`, each, 64, "signed"),
  );
  return new WasmKeyTable(KeyHandle.open(view, view.length, check.text("name", name), numbers));
}

class WasmKeyTable implements KeyTable {
  readonly description: KeyDescription;
  #handle: KeyHandle | null;

  constructor(handle: KeyHandle) {
    this.#handle = handle;
    this.description = handle.description() as KeyDescription;
  }

  get #live(): KeyHandle {
    if (this.#handle === null) throw new TypeError("the table has been freed");
    return this.#handle;
  }

  #probe(key: Integer, tier: Integer, isReached: boolean): KeyOutcome {
    const wide = check.integer("the key", key, 128);
    return this.#live.outcome(check.integer("the tier", tier, 64), wide, isReached) as KeyOutcome;
  }

  outcome(key: Integer, tier: Integer = 0): KeyOutcome {
    return this.#probe(key, tier, false);
  }

  outcomeOfReached(key: Integer, tier: Integer = 0): KeyOutcome {
    return this.#probe(key, tier, true);
  }

  verify(): void {
    this.#live.verify();
  }

  free(): void {
    this.#handle?.free();
    this.#handle = null;
  }
}
