// The part of the address after #, which a browser never sends to the server. It holds the whole
// game, matrices included, so whoever opens a link solves the same table afresh.

import type { Cell, Description, Matrix, Rule, Table } from "../lib/index.js";
import { Game } from "./game.js";
import type { Recipe } from "./recipe.js";
import { cellName } from "./words.js";

export function addressOf(game: Game): string {
  const { table, turns, origin, state, opponent } = game;
  const fields = {
    ...gameFields(table.description),
    position: state.position,
    from: turns.length > 0 && origin !== table.start ? origin : "",
    moves: turns.map(({ move }) => cellName(move)).join(","),
    opponent: opponent ?? "",
  };
  // No value has a character that needs escaping, and the address is easier to read without.
  const pairs = Object.entries(fields).filter(([, value]) => value !== "");
  return `#${pairs.map((pair) => pair.join("=")).join("&")}`;
}

function gameFields(description: Description): Record<string, string> {
  if (description.game === "staircase") {
    const written = (matrix: Matrix) => matrix.map((row) => row.join(",")).join("/");
    const { first, second } = description;
    return { game: "staircase", first: written(first), second: written(second) };
  }
  const { rows, columns, line, rule } = description;
  return { game: "tictactoe", size: `${rows}x${columns}`, line: String(line), rule };
}

export class Link {
  readonly #fields: URLSearchParams;

  constructor(hash: string) {
    this.#fields = new URLSearchParams(hash.slice(1));
  }

  /** The game to solve. What the link leaves out is as in 3×3 classic tic-tac-toe. */
  recipe(): Recipe {
    const game = this.#fields.get("game") ?? "tictactoe";
    if (game === "staircase") {
      const matrix = (name: string) => (this.#fields.get(name) ?? "").replaceAll("/", "\n");
      return { kind: "matrices", first: matrix("first"), second: matrix("second"), header: false };
    }
    if (game !== "tictactoe") throw refusal("tictactoe or staircase", "game", game);
    const size = this.#numbers("size", /^(\d+)x(\d+)$/i, "rows x columns, such as 3x4,");
    const [rows, columns] = size;
    const [line] = this.#numbers("line", /^(\d+)$/, "a whole number");
    const rule = (this.#fields.get("rule") ?? "classic") as Rule;
    return { kind: "board", game: { rows, columns, line, rule } };
  }

  /** Whether the link was made from a table of this very game. */
  isOf({ description }: Table): boolean {
    const fields = Object.entries(gameFields(description));
    return fields.every(([name, value]) => this.#fields.get(name) === value);
  }

  /** The link's position, with the moves that it lists if they lead there. */
  gameOn(table: Table): Game {
    const position = this.#fields.get("position");
    const bare = Game.at(table, position ?? table.start);
    const played = Game.replay(table, this.#fields.get("from") ?? table.start, this.#moves());
    const leadsThere = position === null || played?.state.position === bare.state.position;
    const { maximiser, minimiser } = table.description;
    const opponent = [maximiser, minimiser].find((side) => side === this.#fields.get("opponent"));
    return (played && leadsThere ? played : bare).against(opponent ?? null);
  }

  #moves(): Cell[] {
    const names = (this.#fields.get("moves") ?? "").matchAll(/r(\d+)c(\d+)/g);
    return Array.from(names, ([, row, column]) => ({
      row: Number(row) - 1,
      column: Number(column) - 1,
    }));
  }

  #numbers(name: string, pattern: RegExp, expected: string): number[] {
    const text = this.#fields.get(name);
    if (text === null) return [];
    const match = pattern.exec(text);
    if (!match) throw refusal(expected, name, text);
    return match.slice(1).map(Number);
  }
}

function refusal(expected: string, name: string, found: string): Error {
  return new Error(`expected ${expected} for the link's ${name}, found ${JSON.stringify(found)}`);
}
