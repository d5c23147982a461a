import type { Cell, Level, Move, Side, State, Table } from "../lib/index.js";

export interface Turn {
  readonly side: Side;
  readonly move: Move;
}

/** How a game is played and shown, whatever its moves. */
export interface Setup {
  /** The side that the table plays. */
  readonly opponent: Side | null;
  readonly level: Level;
  readonly seed: number;
  readonly reveal: boolean;
}

export const LEVELS: readonly Level[] = ["easy", "medium", "hard", "perfect"];

export function newSeed(): number {
  return Math.floor(Math.random() * 1e6);
}

export function sameCell(a: Cell, b: Cell): boolean {
  return a.row === b.row && a.column === b.column;
}

/**
 * A game in progress. It never changes: each action gives a new game, which has already made all
 * its probes. So a damaged part of a table refuses the action and leaves the page as it was.
 */
export class Game {
  readonly state: State;
  readonly moves: readonly Move[];
  readonly bestLine: readonly Turn[];
  readonly inLines: readonly Cell[];

  private constructor(
    readonly table: Table,
    /** The position before the first turn. */
    readonly origin: string,
    readonly turns: readonly Turn[],
    readonly setup: Setup,
  ) {
    let position = turns.at(-1)?.move.next ?? origin;
    this.state = table.state(position);
    this.moves = table.moves(position);
    this.inLines = table.inLines(position);
    this.bestLine = table.bestLine(position).map((move) => {
      const side = table.state(position).toMove;
      position = move.next;
      return { side, move };
    });
  }

  static at(table: Table, position = table.start): Game {
    const setup = { opponent: null, level: "perfect", seed: newSeed(), reveal: true } as const;
    return new Game(table, table.state(position).position, [], setup);
  }

  get isOver(): boolean {
    return this.moves.length === 0;
  }

  get isAtStart(): boolean {
    return this.turns.length === 0 && this.origin === this.table.start;
  }

  get canUndo(): boolean {
    return this.turns.some(({ side }) => side !== this.setup.opponent);
  }

  get awaitsTheTable(): boolean {
    return !this.isOver && this.state.toMove === this.setup.opponent;
  }

  /** What the turns so far have added to the result. */
  get scored(): number {
    return this.turns.reduce((sum, { move }) => sum + move.score, 0);
  }

  /** Takes a cell, if that is a legal move. */
  play(cell: Cell): Game {
    const move = this.moves.find((each) => sameCell(each, cell));
    return move ? this.#after([{ side: this.state.toMove, move }]) : this;
  }

  /** Plays the start of the best line. */
  follow(plies: number): Game {
    return this.#after(this.bestLine.slice(0, plies));
  }

  /** The game after the table's move, if it is to move. Nothing else makes it move. */
  answered(): Game {
    if (!this.awaitsTheTable) return this;
    const { level, seed } = this.setup;
    const opponent = this.table.opponent({ level, seed: seed * 1024 + this.turns.length });
    const move = opponent.choose(this.state.position);
    return move ? this.play(move) : this;
  }

  /** Takes back the user's last move, and the table's reply to it. */
  undo(): Game {
    const last = this.turns.findLastIndex(({ side }) => side !== this.setup.opponent);
    return last < 0
      ? this
      : new Game(this.table, this.origin, this.turns.slice(0, last), this.setup);
  }

  /** A new game from a position, in which the table may answer otherwise. */
  jump(position: string): Game {
    return Game.at(this.table, position).with({ ...this.setup, seed: newSeed() });
  }

  with(changes: Partial<Setup>): Game {
    return new Game(this.table, this.origin, this.turns, { ...this.setup, ...changes });
  }

  #after(turns: readonly Turn[]): Game {
    return new Game(this.table, this.origin, [...this.turns, ...turns], this.setup);
  }
}
