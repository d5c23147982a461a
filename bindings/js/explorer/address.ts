// The part of the address after #, which a browser never sends to the server. It holds the whole
// game, matrices included, so whoever opens a link solves the same table afresh.

import type { Description, Matrix, Rule, Table } from "../lib/index.js";
import { Game, LEVELS } from "./game.js";
import { Problem } from "./notice.js";
import type { Recipe } from "./recipe.js";
import { cellName } from "./words.js";

export function addressOf(game: Game): string {
  const { table, turns, origin, state, setup } = game;
  const fields = {
    ...gameFields(table.description),
    position: state.position,
    from: turns.length > 0 && origin !== table.start ? origin : "",
    moves: turns.map(({ move }) => cellName(move)).join(","),
    opponent: setup.opponent ?? "",
    level: setup.level === "perfect" ? "" : setup.level,
    seed: setup.opponent ? String(setup.seed) : "",
    values: setup.reveal ? "" : "hidden",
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
      const [first, second] = [matrix("first"), matrix("second")];
      return { kind: "matrices", first, second, header: false, index: false };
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

  /** Where play begins. */
  get position(): string | null {
    return this.#fields.get(this.#fields.has("from") ? "from" : "position");
  }

  /** The link's game. A field that is at fault is reported and left out. */
  gameOn(table: Table, report: (error: unknown) => void): Game {
    const { maximiser, minimiser } = table.description;
    const steps: ((game: Game) => Game)[] = [
      () => this.#at(table, "position"),
      (game) => this.#played(game),
      (game) => game.with({ opponent: this.#choice("opponent", [maximiser, minimiser]) }),
      (game) => game.with({ level: this.#choice("level", LEVELS) ?? "perfect" }),
      (game) => game.with({ reveal: this.#choice("values", ["shown", "hidden"]) !== "hidden" }),
      (game) => {
        const [seed = game.setup.seed] = this.#numbers("seed", /^(\d{1,12})$/, "a whole number");
        return game.with({ seed });
      },
    ];
    return steps.reduce((game, step) => {
      try {
        return step(game);
      } catch (error) {
        report(error);
        return game;
      }
    }, Game.at(table));
  }

  #at(table: Table, name: string): Game {
    try {
      return Game.at(table, this.#fields.get(name) ?? table.start);
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      throw new Problem(`the link's ${name}: ${error.message}`);
    }
  }

  /** The game with the link's moves, which must lead to its position if it gives one. */
  #played(bare: Game): Game {
    const names = (this.#fields.get("moves") ?? "").split(/[,\s]+/).filter(Boolean);
    if (names.length === 0 && !this.#fields.has("from")) return bare;
    const game = names.reduce(
      (game, name) => {
        const move = game.moves.find((each) => cellName(each) === name.toLowerCase());
        if (!move) throw refusal("legal moves, such as r1c1,r1c2,", "moves", name);
        return game.play(move);
      },
      this.#at(bare.table, "from"),
    );
    if (!this.#fields.has("position") || game.state.position === bare.state.position) return game;
    throw new Problem(`the link's moves lead to ${game.state.position}, and not to its position`);
  }

  #choice<T extends string>(name: string, choices: readonly T[]): T | null {
    const text = this.#fields.get(name);
    if (!text) return null;
    const choice = choices.find((each) => each.toLowerCase() === text.toLowerCase());
    if (!choice) throw refusal(choices.join(" or "), name, text);
    return choice;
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
  return new Problem(`expected ${expected} for the link's ${name}, found ${JSON.stringify(found)}`);
}
