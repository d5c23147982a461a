// The WebAssembly comes in three builds, each of which adds to the one before, so that a page
// fetches no more than it uses. Each is embedded in a JavaScript module, because bundlers and their
// dev servers disagree on how to find a .wasm file, and every one of them can follow an import.

import type * as solver from "./wasm/solver.js";

export type { Handle, KeyHandle } from "./wasm/solver.js";

type Reader = Pick<typeof solver, "Handle" | "KeyHandle" | "checksum">;

interface Builds {
  /** Probes every table that needs no engine. */
  reader: Reader;
  /** Also runs rules that are a WebAssembly module. */
  engine: Reader;
  /** Also solves, proves and reads matrices. */
  solver: typeof solver;
}

const FILES = {
  reader: () => Promise.all([import("./wasm/reader.js"), import("./wasm/reader-code.js")]),
  engine: () => Promise.all([import("./wasm/engine.js"), import("./wasm/engine-code.js")]),
  solver: () => Promise.all([import("./wasm/solver.js"), import("./wasm/solver-code.js")]),
};

const loading = new Map<keyof Builds, Promise<unknown>>();

/** Loads a build on first use. After a failure, the next call tries again. */
export function load<B extends keyof Builds>(build: B): Promise<Builds[B]> {
  const loaded = loading.get(build) ?? instantiate(build);
  loading.set(build, loaded);
  loaded.catch(() => loading.delete(build));
  return loaded as Promise<Builds[B]>;
}

async function instantiate(build: keyof Builds): Promise<unknown> {
  const [bindings, { gzipBase64 }] = await FILES[build]();
  const packed = new Response(Uint8Array.from(atob(gzipBase64), (byte) => byte.charCodeAt(0)));
  const code = new Response(packed.body?.pipeThrough(new DecompressionStream("gzip")));
  await bindings.default({ module_or_path: await code.arrayBuffer() });
  return bindings;
}
