// Reading the files of a site.

import { RetrotabError } from "./error.js";

/** The failure of a request that timed out or was aborted. */
export class Unanswered extends RetrotabError {}

export interface Host {
  /** The file at a path within the site. With `afresh`, no cache may answer. */
  read(path: string, afresh: boolean): Promise<Uint8Array>;
  /** Makes the reads that are under way fail. */
  abort(): void;
}

export class WebHost implements Host {
  readonly #folder: URL;
  readonly #timeout: number;
  #controller = new AbortController();

  constructor(url: string | URL, timeout: number) {
    if (!URL.canParse(url, globalThis.location?.href)) {
      throw new TypeError(`expected an https:, http: or file: URL, found ${JSON.stringify(url)}`);
    }
    this.#folder = new URL(url, globalThis.location?.href);
    this.#folder.pathname = this.#folder.pathname.replace(/(\/index\.html|\/)?$/, "/");
    this.#timeout = timeout;
  }

  async read(path: string, afresh: boolean): Promise<Uint8Array> {
    const url = new URL(path, this.#folder);
    const signal = AbortSignal.any([this.#controller.signal, AbortSignal.timeout(this.#timeout)]);
    try {
      // Node cannot fetch a file. An `import` of its module would break a bundle for the browser.
      const files = url.protocol === "file:" && globalThis.process?.getBuiltinModule("node:fs");
      if (files) return await files.promises.readFile(url, { signal });
      const response = await fetch(url, { signal, cache: afresh ? "reload" : "default" });
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      return new Uint8Array(await response.arrayBuffer());
    } catch (error) {
      const isLate = (signal.reason as Error | undefined)?.name === "TimeoutError";
      const reason = isLate ? `no answer in ${this.#timeout / 1000} s` : (error as Error).message;
      throw new (signal.aborted ? Unanswered : RetrotabError)(
        "table",
        `cannot fetch ${url.href}: ${reason}`,
      );
    }
  }

  abort(): void {
    this.#controller.abort();
    this.#controller = new AbortController();
  }
}
