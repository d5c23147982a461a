// The table of a site that `retrotab-site` wrote.

import * as check from "./arguments.js";
import { type Host, WebHost } from "./host.js";
import { Pager } from "./pager.js";
import { MANIFEST, parseManifest } from "./pieces.js";
import { WasmTable } from "./table.js";
import type { AnyTable, NamedMove, OpponentOptions } from "./types.js";

export interface UrlOptions {
  /** The milliseconds after which a request counts as failed. The default is 20,000. */
  readonly timeout?: number;
  /** Stops the opening. Once the table is open, {@link RemoteTable.abort} stops its requests. */
  readonly signal?: AbortSignal;
}

export interface RemoteOpponent<M extends NamedMove = NamedMove> {
  choose(position: string): Promise<M | null>;
}

type Promised<T> = T extends (...args: infer A) => infer R
  ? (...args: A) => Promise<Awaited<R>>
  : T;

/**
 * A table that is fetched as it is probed. Its methods are those of `T`, but return promises. One
 * that rejects because a piece did not come can simply be called again.
 */
export type RemoteTable<T extends AnyTable = AnyTable> = {
  readonly [K in Exclude<keyof T, "opponent" | "free">]: Promised<T[K]>;
} & {
  opponent(options?: OpponentOptions): RemoteOpponent<ReturnType<T["moves"]>[number]>;
  /** Makes the calls that are waiting for a piece reject. The table can still be used. */
  abort(): void;
  free(): void;
};

/** Opens the table of the site in the folder at `url`, and fetches only the pieces that it needs. */
export async function openUrl<T extends AnyTable = AnyTable>(
  url: string | URL,
  options: UrlOptions = {},
): Promise<RemoteTable<T>> {
  const { timeout = 20_000, signal } = check.options("the options", options, ["timeout", "signal"]);
  const address = url instanceof URL ? url : check.text("the URL", url);
  const host = new WebHost(address, check.count("timeout", timeout));
  const abort = () => host.abort();
  signal?.throwIfAborted();
  signal?.addEventListener("abort", abort);
  try {
    return (await openAt(host)) as unknown as RemoteTable<T>;
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}

export async function openAt(host: Host): Promise<RemoteTable> {
  const pager = new Pager(parseManifest(await host.read(MANIFEST, true)), host);
  const handle = await pager.open();
  const table = await pager.run(() => new WasmTable(handle));

  const ofMoves = <T>(position: string, probe: () => T) =>
    pager.run(probe, () => handle.probeSuccessors(position));
  const bestMove = (position: string) => ofMoves(position, () => table.bestMove(position));
  const ofWholeFile = <T>(work: () => T | Promise<T>) => pager.fetch().then(work);

  /** Starting the line again at every miss would take quadratic time, so its plies go first. */
  async function bestLine(position: string): Promise<NamedMove[]> {
    let reached: string | undefined = position;
    for (let plies = 1; reached !== undefined; plies *= 2) {
      const line = pager.attempt(() => table.bestLine(position));
      if (line) return line.value;
      for (let ply = 0; ply < plies && reached !== undefined; ply++) {
        reached = (await bestMove(reached))?.next;
      }
    }
    return pager.run(() => table.bestLine(position));
  }

  return {
    description: table.description,
    start: table.start,
    value: (position) => pager.run(() => table.value(position)),
    async values(positions) {
      const all = check.list("positions", positions) as string[];
      return pager.run(() => table.values(all));
    },
    state: (position) => pager.run(() => table.state(position)),
    moves: (position) => ofMoves(position, () => table.moves(position)),
    bestMoves: (position) => ofMoves(position, () => table.bestMoves(position)),
    bestMove,
    bestLine,
    opponent(options) {
      const propose = table.proposer(options);
      return { choose: async (position) => (await ofMoves(position, () => propose(position)))() };
    },
    step: (position, move) => pager.run(() => table.step(position, move)),
    play: (position, move) => pager.run(() => table.play(position, move)),
    draw: (position) => pager.run(() => table.draw(position)),
    diagram: (position) => pager.run(() => table.diagram(position)),
    inLines: (position) => pager.run(() => table.inLines(position)),
    verify: () => ofWholeFile(() => table.verify()),
    prove: () => ofWholeFile(() => table.prove()),
    toBytes: () => ofWholeFile(() => table.toBytes()),
    abort: () => host.abort(),
    free() {
      pager.close();
      table.free();
    },
  };
}
