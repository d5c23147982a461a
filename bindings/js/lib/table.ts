import * as check from "./arguments.js";
import type { Cell, Description, Move, Opponent, OpponentOptions, State, Table } from "./types.js";
import { type Handle, Player } from "./wasm/retrotab.js";

export class WasmTable<D extends Description, S extends State> implements Table<D, S> {
  readonly description: D;
  readonly start: string;
  #handle: Handle | null;

  constructor(handle: Handle) {
    this.#handle = handle;
    this.description = handle.description() as D;
    this.start = handle.start();
  }

  get #live(): Handle {
    if (this.#handle === null) throw new TypeError("the table has been freed");
    return this.#handle;
  }

  value(position: string): number {
    return this.#live.value(notation(position));
  }

  values(positions: Iterable<string>): Float64Array {
    const all = check.list("positions", positions);
    return this.#live.values(all.map((each, index) => check.text(`positions[${index}]`, each)));
  }

  state(position: string): S {
    return this.#live.state(notation(position)) as S;
  }

  moves(position: string): Move[] {
    return this.#live.moves(notation(position)) as Move[];
  }

  bestMoves(position: string): Move[] {
    return this.moves(position).filter((move) => move.best);
  }

  bestMove(position: string): Move | null {
    return this.#live.bestMove(notation(position)) as Move | null;
  }

  bestLine(position: string): Move[] {
    return this.#live.bestLine(notation(position)) as Move[];
  }

  opponent(options: OpponentOptions = {}): Opponent {
    const { level = "perfect", seed = 0 } = check.options("the options", options, [
      "level",
      "seed",
    ]);
    const player = new Player(check.text("level", level), check.integer("seed", seed, 64));
    return { choose: (position) => this.#live.choose(player, notation(position)) as Move | null };
  }

  inLines(position: string): Cell[] {
    return this.#live.inLines(notation(position)) as Cell[];
  }

  play(position: string, { row, column }: Cell): string {
    const from = notation(position);
    return this.#live.play(from, check.count("row", row), check.count("column", column));
  }

  verify(): void {
    this.#live.verify();
  }

  toBytes(): Uint8Array {
    return this.#live.bytes();
  }

  free(): void {
    this.#handle?.free();
    this.#handle = null;
  }
}

function notation(position: unknown): string {
  return check.text("the position", position);
}
