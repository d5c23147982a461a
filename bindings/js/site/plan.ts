// Choosing how to cut a table. Short pieces cost a visitor fewer bytes, but hosts limit the number
// of files. So sample games are played at each length, to find the longest that keeps moves cheap.

import { createHash } from "node:crypto";

import { Game, type Setup } from "../explorer/game.js";
import type { Host } from "../lib/host.js";
import { type AnyDescription, type AnyTable, open } from "../lib/index.js";
import { load } from "../lib/load.js";
import { CHUNK_BYTES, cut, FORMAT, MANIFEST, type Manifest } from "../lib/pieces.js";
import { piecePath, piecesOf } from "../lib/pieces.js";
import { openAt } from "../lib/remote.js";

const LONGEST_PIECE = 16 * CHUNK_BYTES;
/** A move may cost 500 kB. The margin is for the positions that the sample misses. */
const BUDGET = 350_000;
const SAMPLE = { games: 6, plies: 40 };

/** The bytes of table that the page fetched for the first position, and for each later one. */
export interface Traffic {
  readonly first: number;
  readonly moves: readonly number[];
}

export interface Site {
  readonly description: AnyDescription;
  readonly manifest: Manifest;
  readonly piece: (number: number) => Uint8Array;
  readonly traffic: Traffic;
}

export async function plan(file: Uint8Array): Promise<Site> {
  const table = await open<AnyTable>(file);
  const { description } = table;
  table.verify();
  table.free();
  const rules = description.game === "rules" ? description.rules : null;
  const build = rules === "module" ? "engine" : "reader";
  const { checksum } = await load(build);
  const hash = createHash("sha256").update(file);

  for (let pieceBytes = LONGEST_PIECE; ; pieceBytes /= 2) {
    const id = hash.copy().update(String(pieceBytes)).digest("hex").slice(0, 16);
    const bare: Manifest = {
      format: FORMAT,
      id,
      bytes: file.length,
      pieceBytes,
      build,
      opening: [],
    };
    const piece = (number: number) => cut(bare, number, file, checksum);
    const host = new Rehearsal(bare, piece);
    (await openAt(host)).free();
    const manifest = { ...bare, opening: host.fetched };
    const traffic = await sample(() => new Rehearsal(manifest, piece));
    // A record is read whole on opening, so shorter pieces would save nothing there.
    const isCheap = Math.max(rules === "record" ? 0 : traffic.first, ...traffic.moves) <= BUDGET;
    if (isCheap || pieceBytes === CHUNK_BYTES) return { description, manifest, piece, traffic };
  }
}

/** Plays as the page does, each game as a new visitor. */
async function sample(visit: () => Rehearsal): Promise<Traffic> {
  const traffic = { first: 0, moves: [] as number[] };
  for (let seed = 0; seed < SAMPLE.games; seed++) {
    const host = visit();
    const table = await openAt(host);
    const setup: Setup = {
      opponent: null,
      level: seed % 2 ? "easy" : "perfect",
      seed,
      reveal: true,
    };
    let game = await Game.at({ table, fields: {} });
    traffic.first = host.bytes;
    for (let ply = 0; ply < SAMPLE.plies && !game.isOver; ply++) {
      const [before, next] = [host.bytes, await game.advanced(setup)];
      // A puzzle's goal has no best move.
      game = next === game ? await game.play(game.moves.slice(0, 1)) : next;
      traffic.moves.push(host.bytes - before);
    }
    table.free();
  }
  return traffic;
}

/** A site that has not been written yet, and a count of what is fetched from it. */
class Rehearsal implements Host {
  readonly fetched: number[] = [];
  bytes = 0;
  readonly #numbers: Map<string, number>;

  constructor(
    readonly manifest: Manifest,
    readonly piece: (number: number) => Uint8Array,
  ) {
    this.#numbers = new Map(piecesOf(manifest).map((it) => [piecePath(manifest, it), it]));
  }

  read(path: string): Promise<Uint8Array> {
    if (path === MANIFEST) return Promise.resolve(Buffer.from(JSON.stringify(this.manifest)));
    const number = this.#numbers.get(path) ?? NaN;
    const file = this.piece(number);
    this.fetched.push(number);
    this.bytes += file.length;
    return Promise.resolve(file);
  }

  abort(): void {}
}
