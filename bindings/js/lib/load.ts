import instantiate from "./wasm/retrotab.js";

let loading: Promise<unknown> | undefined;

/** Loads the WebAssembly module on first use. After a failure, the next call tries again. */
export function load(): Promise<unknown> {
  loading ??= instantiate({ module_or_path: source() }).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function source(): Promise<Uint8Array | Response> {
  // Bundlers know this form, and copy the file.
  const url = new URL("./wasm/retrotab_bg.wasm", import.meta.url);
  // Node cannot fetch a file. An `import` of its module would break a bundle for the browser.
  const files = url.protocol === "file:" && globalThis.process?.getBuiltinModule("node:fs");
  return files ? files.promises.readFile(url) : fetch(url);
}
