import * as check from "./arguments.js";
import { load } from "./load.js";
import { WasmTable } from "./table.js";
import type { Bytes, Table } from "./types.js";
import { Handle } from "./wasm/retrotab.js";

/** Opens a copy of the bytes of a `.rtab` file. */
export async function open(bytes: Bytes): Promise<Table> {
  await load();
  const view = check.bytes("the table", bytes);
  return new WasmTable(Handle.open(view, view.length));
}
