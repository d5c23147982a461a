import * as check from "./arguments.js";
import { load } from "./load.js";
import { WasmTable } from "./table.js";
import type { AnyTable, Bytes, Table } from "./types.js";

/**
 * Opens a copy of the bytes of a `.rtab` file: the table of a built-in game, or one that carries
 * its rules. For the latter, TypeScript programs write `open<RulesTable>` or `open<AnyTable>`.
 */
export async function open<T extends AnyTable = Table>(bytes: Bytes): Promise<T> {
  const reader = await load("reader");
  const view = check.bytes("the table", bytes);
  const handle =
    reader.Handle.openUnlessModule(view, view.length) ??
    (await load("engine")).Handle.open(view, view.length);
  return new WasmTable(handle) as AnyTable as T;
}
