// The part of the address after #, which a browser never sends to the server. It names the table,
// and holds the position, the moves that led to it and how the page is set up.

import { type AnyDescription, RetrotabError, type Step } from "../lib/index.js";
import { Game, LEVELS, newSeed, type Role, type Setup, type Source } from "./game.js";
import { inThePagesWords } from "./problem.js";

const PLAY_FIELDS = ["position", "from", "moves", "opponent", "level", "seed", "values"];

export function addressOf(game: Game, setup: Setup): string {
  const { source, turns, origin, state } = game;
  const opponent = game.tablesSide(setup);
  const fields = {
    ...source.fields,
    position: state.position,
    from: turns.length > 0 && origin !== source.table.start ? origin : "",
    moves: turns.map(({ move }) => move.replace(/[%,]/g, encodeURIComponent)).join(","),
    opponent: opponent ?? "",
    level: setup.level === "perfect" ? "" : setup.level,
    seed: opponent ? String(setup.seed) : "",
    values: setup.reveal ? "" : "hidden",
  };
  const pairs = Object.entries(fields).filter(([, value]) => value !== "");
  // These three signs need no escaping after the #, and the address is easier to read with them.
  return `#${String(new URLSearchParams(pairs)).replace(/%(2C|2F|3A)/g, decodeURIComponent)}`;
}

/** A link that is being read. A field that is at fault is noted and left out. */
export class Link {
  readonly faults: string[] = [];
  readonly #fields: URLSearchParams;

  constructor(hash: string) {
    this.#fields = new URLSearchParams(hash.slice(1));
  }

  get(name: string): string | null {
    return this.#fields.get(name);
  }

  /** Whether the link was made from this very table. */
  isOf({ fields }: Source): boolean {
    return Object.entries(fields).every(([name, value]) => (this.get(name) ?? "") === value);
  }

  /** Where play begins. */
  get origin(): string | null {
    return this.get("from") ?? this.get("position");
  }

  /** Notes each field that is neither one of these nor about play. */
  expectOnly(tableFields: readonly string[]): void {
    const known = [...tableFields, ...PLAY_FIELDS];
    for (const name of new Set(this.#fields.keys())) {
      if (known.includes(name)) continue;
      this.faults.push(`the link has a field ${quoted(name)}, but expected ${known.join(", ")}`);
    }
  }

  choice<T extends string>(name: string, choices: readonly T[]): T | undefined {
    const text = this.get(name);
    const choice = choices.find((each) => each.toLowerCase() === text?.toLowerCase());
    if (text && !choice) this.#refuse(choices.join(" or "), name, text);
    return choice;
  }

  numbers(name: string, pattern = /^(\d{1,12})$/, expected = "a whole number"): number[] {
    const text = this.get(name);
    const match = text === null ? null : pattern.exec(text);
    if (text !== null && !match) this.#refuse(expected, name, text);
    return match?.slice(1).map(Number) ?? [];
  }

  /** All of the setup but the opponent, whose name depends on the game. */
  setup(): Omit<Setup, "opponent"> {
    return {
      level: this.choice("level", LEVELS) ?? "perfect",
      seed: this.numbers("seed")[0] ?? newSeed(),
      reveal: this.choice("values", ["shown", "hidden"]) !== "hidden",
    };
  }

  opponent({ maximiser, minimiser }: AnyDescription): Role | null {
    const side = this.choice("opponent", [maximiser, minimiser]);
    return side ? (side === maximiser ? "maximiser" : "minimiser") : null;
  }

  /** The game with the link's moves, which must lead to its position if it gives one. */
  async gameOn(source: Source): Promise<Game> {
    const position = await this.#position(source, "position");
    const hasHistory = this.get("moves") || this.#fields.has("from");
    const origin = hasHistory ? await this.#position(source, "from") : null;
    const turns = origin === null ? null : await this.#turns(source, origin);
    if (origin !== null && turns !== null) {
      const end = turns.at(-1)?.next ?? origin;
      const isBound = this.#fields.has("position") && position !== null;
      if (!isBound || end === position) return Game.at(source, origin, turns);
      this.faults.push(`the link's moves lead to ${end}, and not to its position`);
    }
    return Game.at(source, position ?? undefined);
  }

  /** The position in a field, which is the start if the field is left out. Null if it is at fault. */
  async #position({ table }: Source, name: string): Promise<string | null> {
    try {
      return (await table.state(this.get(name) ?? table.start)).position;
    } catch (error) {
      this.faults.push(`the link's ${name}: ${inThePagesWords(refusal(error))}`);
      return null;
    }
  }

  async #turns({ table }: Source, origin: string): Promise<Step[] | null> {
    const turns: Step[] = [];
    const separator = table.description.game === "rules" ? "," : /[,\s]/;
    for (const escaped of (this.get("moves") ?? "").split(separator).filter(Boolean)) {
      const name = escaped.replace(/%(25|2C)/g, decodeURIComponent);
      try {
        turns.push(await table.step(turns.at(-1)?.next ?? origin, name));
      } catch (error) {
        this.faults.push(`the link's moves: ${refusal(error)}`);
        return null;
      }
    }
    return turns;
  }

  #refuse(expected: string, name: string, found: string): void {
    this.faults.push(`expected ${expected} for the link's ${name}, found ${quoted(found)}`);
  }
}

function quoted(text: string): string {
  return JSON.stringify(text.slice(0, 60));
}

/** Why a position or a move was refused. Any other error is no fault of the link, and is thrown. */
function refusal(error: unknown): string {
  if (error instanceof RetrotabError && error.code === "position") return error.message;
  throw error;
}
