// A table of which only some pieces are in memory. A probe that reads any other piece fails, so the
// pager fetches the pieces that were missed and makes the probe again.

import { type Host, Unanswered } from "./host.js";
import { type Handle, load } from "./load.js";
import { type Manifest, piecePath, piecesOf, unseal } from "./pieces.js";

/** Browsers queue requests, and the time that one waits there counts towards its timeout. */
const MOST_REQUESTS = 32;

export class Pager {
  readonly #manifest: Manifest;
  readonly #host: Host;
  readonly #held = new Set<number>();
  readonly #missed = new Set<number>();
  readonly #requests = new Map<number, Promise<void>>();
  #keep: (offset: number, bytes: Uint8Array) => void = () => {};

  constructor(manifest: Manifest, host: Host) {
    this.#manifest = manifest;
    this.#host = host;
  }

  /** Opens the table. The pieces that are fetched from then on go into it. */
  async open(): Promise<Handle> {
    const { bytes, build, opening } = this.#manifest;
    const early = new Map<number, Uint8Array>();
    this.#keep = (offset, piece) => early.set(offset, piece);
    const [{ Handle }] = await Promise.all([load(build), this.fetch(opening)]);
    const has = (start: number, end: number) => {
      const lacking = piecesOf(this.#manifest, start, end).filter((it) => !this.#held.has(it));
      for (const number of lacking) this.#missed.add(number);
      return lacking.length === 0;
    };
    const handle = await this.run(() => Handle.openPartial(bytes, early, has));
    early.clear();
    this.#keep = (offset, piece) => handle.fill(offset, piece);
    return handle;
  }

  /** Drops the pieces that are still to come, so that the table can be freed. */
  close(): void {
    this.#keep = () => {};
    this.#host.abort();
  }

  /**
   * What a probe returns or throws once it misses no piece. After a miss, `lookAhead` reads what
   * the probe will go on to read, so that several pieces are fetched in one round.
   */
  async run<T>(probe: () => T, lookAhead?: () => void): Promise<T> {
    for (;;) {
      const answer = this.attempt(probe);
      if (answer) return answer.value;
      lookAhead?.();
      await this.fetch([...this.#missed]);
    }
  }

  /** What a probe returns or throws, or null if it missed a piece and so cannot be trusted. */
  attempt<T>(probe: () => T): { value: T } | null {
    this.#missed.clear();
    try {
      const value = probe();
      if (this.#missed.size === 0) return { value };
    } catch (error) {
      if (this.#missed.size === 0) throw error;
    }
    return null;
  }

  /** Fetches those of the pieces that are not in memory. */
  async fetch(numbers = piecesOf(this.#manifest) as readonly number[]): Promise<void> {
    for (let done = 0; done < numbers.length; done += MOST_REQUESTS) {
      const batch = numbers.slice(done, done + MOST_REQUESTS).filter((it) => !this.#held.has(it));
      const requests = batch.map((number) => this.#requests.get(number) ?? this.#request(number));
      // All must end before a failure is told, or the next try would join one that is doomed.
      await Promise.allSettled(requests);
      await Promise.all(requests);
    }
  }

  #request(number: number): Promise<void> {
    const request = this.#download(number).finally(() => this.#requests.delete(number));
    this.#requests.set(number, request);
    return request;
  }

  async #download(number: number): Promise<void> {
    const manifest = this.#manifest;
    const read = async (afresh: boolean) => {
      const file = await this.#host.read(piecePath(manifest, number), afresh);
      const { checksum } = await load(manifest.build);
      return unseal(manifest, number, file, checksum);
    };
    // A cache may hold a bad copy, and would give the same one to every later try.
    const bytes = await read(false).catch((error: unknown) => {
      if (error instanceof Unanswered) throw error;
      return read(true);
    });
    this.#keep(number * manifest.pieceBytes, bytes);
    this.#held.add(number);
  }
}
