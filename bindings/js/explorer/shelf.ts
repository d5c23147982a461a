// The game on show, and those that were set aside for it, which Undo and Back return to.

import type { Table } from "../lib/index.js";
import type { Game } from "./game.js";

/** A table can take hundreds of megabytes, so older games go when their tables do. */
const TABLES_KEPT = 2;

export class Shelf {
  /** The last is on show. */
  #games: Game[] = [];

  get current(): Game | undefined {
    return this.#games.at(-1);
  }

  get previous(): Game | undefined {
    return this.#games.at(-2);
  }

  /** The latest first. */
  get tables(): Table[] {
    return [...new Set(this.#games.map(({ table }) => table).reverse())];
  }

  /** Puts a game in place of the last so many. With none, the current one is set aside. */
  put(game: Game, inPlaceOf: number): void {
    const before = this.tables;
    this.#games = [...this.#games.slice(0, this.#games.length - inPlaceOf), game];
    const kept = this.tables.slice(0, TABLES_KEPT);
    this.#games = this.#games.filter(({ table }) => kept.includes(table));
    for (const table of before) if (!kept.includes(table)) table.free();
  }
}
