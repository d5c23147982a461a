import type { Cell, Move, Side, State, Table } from "../lib/index.js";

export interface Turn {
  readonly side: Side;
  readonly move: Move;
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

  private constructor(
    readonly table: Table,
    /** The position before the first turn. */
    readonly origin: string,
    readonly turns: readonly Turn[],
    /** The side that the table plays. */
    readonly opponent: Side | null,
  ) {
    let position = turns.at(-1)?.move.next ?? origin;
    this.state = table.state(position);
    this.moves = table.moves(position);
    this.bestLine = table.bestLine(position).map((move) => {
      const side = table.state(position).toMove;
      position = move.next;
      return { side, move };
    });
  }

  static at(table: Table, position = table.start): Game {
    return new Game(table, table.state(position).position, [], null);
  }

  /** The game after these cells are taken from `origin`, or null if one of them cannot be. */
  static replay(table: Table, origin: string, cells: readonly Cell[]): Game | null {
    const turns: Turn[] = [];
    let position = origin;
    for (const cell of cells) {
      const move = table.moves(position).find((each) => sameCell(each, cell));
      if (!move) return null;
      turns.push({ side: table.state(position).toMove, move });
      position = move.next;
    }
    return new Game(table, table.state(origin).position, turns, null);
  }

  get isOver(): boolean {
    return this.moves.length === 0;
  }

  get canUndo(): boolean {
    return this.turns.some(({ side }) => side !== this.opponent);
  }

  /** What the turns so far have added to the result. */
  get scored(): number {
    return this.turns.reduce((sum, { move }) => sum + move.score, 0);
  }

  /** Takes a cell, if that is a legal move. */
  play(cell: Cell): Game {
    const move = this.moves.find((each) => sameCell(each, cell));
    return move ? this.#with([...this.turns, { side: this.state.toMove, move }]) : this;
  }

  /** Plays the start of the best line. */
  follow(plies: number): Game {
    return this.#with([...this.turns, ...this.bestLine.slice(0, plies)]);
  }

  /** Takes back the user's last move, and the table's reply to it. */
  undo(): Game {
    const last = this.turns.findLastIndex(({ side }) => side !== this.opponent);
    return last < 0 ? this : this.#with(this.turns.slice(0, last));
  }

  restart(): Game {
    return this.jump(this.table.start);
  }

  jump(position: string): Game {
    return Game.at(this.table, position).against(this.opponent);
  }

  against(opponent: Side | null): Game {
    return this.#with(this.turns, opponent);
  }

  /** The game with these turns, and then the table's reply if it is to move. */
  #with(turns: readonly Turn[], opponent = this.opponent): Game {
    const game = new Game(this.table, this.origin, turns, opponent);
    return game.state.toMove === opponent && !game.isOver ? game.follow(1) : game;
  }
}
