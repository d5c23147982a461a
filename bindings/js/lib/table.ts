import * as check from "./arguments.js";
import { type Handle, load } from "./load.js";
import type * as api from "./types.js";

/** A table in WebAssembly's memory. */
export class WasmTable<
  D extends api.AnyDescription,
  S extends api.AnyState,
  M extends api.NamedMove,
> implements api.AnyTable<D, S, M> {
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

  moves(position: string): M[] {
    return this.#live.moves(notation(position)) as M[];
  }

  bestMoves(position: string): M[] {
    return this.moves(position).filter((move) => move.best);
  }

  bestMove(position: string): M | null {
    return this.#live.bestMove(notation(position)) as M | null;
  }

  bestLine(position: string): M[] {
    return this.#live.bestLine(notation(position)) as M[];
  }

  opponent(options: api.OpponentOptions = {}): api.Opponent<M> {
    const propose = this.proposer(options);
    return { choose: (position) => propose(position)() };
  }

  /** An opponent whose choice takes effect, and is given, only when the proposal is called. */
  proposer(options: api.OpponentOptions = {}): (position: string) => () => M | null {
    const { level = "perfect", seed = 0 } = check.options("the options", options, [
      "level",
      "seed",
    ]);
    this.#live.checkLevel(check.text("level", level));
    let state = check.integer("seed", seed, 64);
    return (position) => {
      const [move, after] = this.#live.choose(level, state, notation(position)) as [
        M | null,
        bigint,
      ];
      return () => {
        state = after;
        return move;
      };
    };
  }

  inLines(position: string): api.Cell[] {
    return this.#live.inLines(notation(position)) as api.Cell[];
  }

  step(position: string, move: string): api.Step {
    return this.#live.step(notation(position), check.text("the move", move)) as api.Step;
  }

  play(position: string, move: api.Cell | string): string {
    if (typeof move === "string" || this.description.game === "rules") {
      return this.step(position, move as string).next;
    }
    const from = notation(position);
    return this.#live.take(from, check.count("row", move.row), check.count("column", move.column));
  }

  draw(position: string): string {
    return this.#live.draw(notation(position));
  }

  diagram(position: string): api.Diagram | null {
    return this.#live.diagram(notation(position)) as api.Diagram | null;
  }

  verify(): void {
    this.#live.verify();
  }

  async prove(): Promise<void> {
    const bytes = this.toBytes();
    (await load("solver")).prove(bytes, bytes.length);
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
