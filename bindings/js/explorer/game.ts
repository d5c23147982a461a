import type { AnyState, AnyTable, Cell, Diagram, Level, NamedMove } from "../lib/index.js";
import type { RemoteTable, Step } from "../lib/index.js";

/** A table, in memory or on a site, and the fields of a link that lead to it. */
export interface Source {
  readonly table: AnyTable | RemoteTable;
  readonly fields: Readonly<Record<string, string>>;
}

export type Role = "maximiser" | "minimiser";

/** How games are played and shown. It belongs to the page, so Undo leaves it as it is. */
export interface Setup {
  /** The side that the table plays. */
  readonly opponent: Role | null;
  readonly level: Level;
  readonly seed: number;
  readonly reveal: boolean;
}

export const LEVELS: readonly Level[] = ["easy", "medium", "hard", "perfect"];

export function newSeed(): number {
  return Math.floor(Math.random() * 1e6);
}

/**
 * Whether a table is on a site and too long to fetch whole for one move. The page then reads no
 * further ahead than the moves on show, unless it is asked for the best line.
 */
function isCostly({ table }: Source): boolean {
  return "abort" in table && table.description.bytes > 300_000;
}

/** Rules may let one side move for ever, so the table stops after this many moves in a row. */
const LONGEST_REPLY = 100;

/**
 * A game in progress. It never changes: each action gives a new game, once all its probes have
 * succeeded. So a damaged or missing part of a table refuses the action and changes nothing.
 */
export class Game {
  private constructor(
    readonly source: Source,
    /** The position before the first turn. */
    readonly origin: string,
    readonly turns: readonly Step[],
    readonly state: AnyState,
    /** Best first. */
    readonly moves: readonly NamedMove[],
    /** The board, or a drawing in text if the game describes none. */
    readonly picture: Diagram | string,
    readonly inLines: readonly Cell[],
    /** Null until it has been fetched. */
    readonly line: readonly NamedMove[] | null,
  ) {}

  /** The game that has had these turns since `origin`. */
  static async at(
    source: Source,
    origin = source.table.start,
    turns: readonly Step[] = [],
    wantsLine = !isCostly(source),
  ): Promise<Game> {
    const { table } = source;
    const at = turns.at(-1)?.next ?? origin;
    const [state, moves] = await Promise.all([
      later(() => table.state(at)),
      later(() => table.moves(at)),
    ]);
    const picture = (await table.diagram(at)) ?? (await table.draw(at));
    const line = wantsLine || moves.length === 0 ? await table.bestLine(at) : null;
    const from = turns.length > 0 ? origin : state.position;
    return new Game(source, from, turns, state, moves, picture, await table.inLines(at), line);
  }

  get description() {
    return this.source.table.description;
  }

  get scoring() {
    const { description, state } = this;
    if (description.game === "rules") return description.scoring;
    return state.plies === null ? "sum" : "outcome";
  }

  get isOver(): boolean {
    return this.moves.length === 0;
  }

  get isThrow(): boolean {
    return "kind" in this.state && this.state.kind === "chance";
  }

  /** A solved puzzle may still have moves. */
  get hasEnded(): boolean {
    return this.isOver || ("kind" in this.state && this.state.kind === "goal");
  }

  get isAtStart(): boolean {
    return this.turns.length === 0 && this.origin === this.source.table.start;
  }

  /** What the turns so far have added to the result. */
  get scored(): number {
    return this.turns.reduce((sum, { score }) => sum + score, 0);
  }

  /** The side that the table plays in this game. A puzzle has no opponent. */
  tablesSide({ opponent }: Setup) {
    return opponent && this.scoring !== "puzzle" ? this.description[opponent] : null;
  }

  awaitsTheTable(setup: Setup): boolean {
    return !this.isOver && this.state.toMove === this.tablesSide(setup);
  }

  play(steps: readonly Step[]): Promise<Game> {
    return Game.at(this.source, this.origin, [...this.turns, ...steps]);
  }

  withLine(): Promise<Game> {
    return Game.at(this.source, this.origin, this.turns, true);
  }

  /** The game after a throw of the dice, or after the move that the table picks at its level. */
  async advanced({ level, seed }: Setup): Promise<Game> {
    const best = this.moves.filter((move) => move.best);
    const opponent = this.source.table.opponent({ level, seed: seed * 1024 + this.turns.length });
    // The library's perfect player looks for traps, which reads every reply to every best move.
    const move =
      level === "perfect" && best.length > 0 && isCostly(this.source)
        ? best[(seed + this.turns.length) % best.length]
        : await opponent.choose(this.state.position);
    return move ? this.play([move]) : this;
  }

  /** The game after the table's moves, if it is to move. */
  async answered(setup: Setup, most = LONGEST_REPLY): Promise<Game> {
    if (most === 0 || !this.awaitsTheTable(setup)) return this;
    return (await this.advanced(setup)).answered(setup, most - 1);
  }

  /** Takes back the user's last move and the replies to it, or else all of the table's moves. */
  undone(setup: Setup): Promise<Game> {
    const last = this.turns.findLastIndex(({ side }) => side !== this.tablesSide(setup));
    return Game.at(this.source, this.origin, this.turns.slice(0, Math.max(0, last)));
  }

  /** The moves that begin with these points of the board, best first. */
  movesFrom(picked: readonly number[]): NamedMove[] {
    return this.moves.filter(({ points }) => picked.every((point, nth) => points[nth] === point));
  }
}

/** A table in memory throws where one on a site rejects. This makes both reject. */
async function later<T>(probe: () => T | Promise<T>): Promise<T> {
  return await probe();
}
