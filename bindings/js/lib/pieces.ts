// How a site stores a table: a manifest, and the table's file cut into pieces of equal length.

import { RetrotabError } from "./error.js";

/** The manifest's path within a site. */
export const MANIFEST = "table/index.json";
export const FORMAT = "retrotab-site 1";

export interface Manifest {
  readonly format: typeof FORMAT;
  /** 16 hexadecimal digits of a hash, which differs for another table or length of piece. */
  readonly id: string;
  /** The length of the table's file. */
  readonly bytes: number;
  readonly pieceBytes: number;
  /** The build of the WebAssembly that the table needs. */
  readonly build: "reader" | "engine";
  /** The pieces that opening the table reads, so that they can be fetched together. */
  readonly opening: readonly number[];
}

/** The table format's hash function. */
export type Checksum = (bytes: Uint8Array) => bigint;

/** Pieces hold whole chunks of the file, which have this length. */
export const CHUNK_BYTES = 4096;
const SEAL_BYTES = 8;

export function piecePath({ id }: Manifest, number: number): string {
  return `table/${id}/${number}.bin`;
}

/** The numbers of the pieces that hold the bytes from `start` to `end`. */
export function piecesOf(manifest: Manifest, start = 0, end = manifest.bytes): number[] {
  const first = Math.floor(start / manifest.pieceBytes);
  const length = Math.ceil(Math.min(end, manifest.bytes) / manifest.pieceBytes) - first;
  return Array.from({ length }, (_, index) => first + index);
}

/** The seal covers the table and the place too, so that no other piece can stand in for this one. */
function seal({ id }: Manifest, number: number, bytes: Uint8Array, checksum: Checksum): bigint {
  return BigInt.asUintN(64, checksum(bytes) + BigInt(`0x${id}`) + BigInt(number));
}

/** The file of a piece: its part of the table, and then its seal. */
export function cut(manifest: Manifest, number: number, table: Uint8Array, checksum: Checksum) {
  const bytes = table.subarray(number * manifest.pieceBytes, (number + 1) * manifest.pieceBytes);
  const file = new Uint8Array(bytes.length + SEAL_BYTES);
  file.set(bytes);
  new DataView(file.buffer).setBigUint64(
    bytes.length,
    seal(manifest, number, bytes, checksum),
    true,
  );
  return file;
}

/** The part of the table in the file of a piece, once it has been checked. */
export function unseal(manifest: Manifest, number: number, file: Uint8Array, checksum: Checksum) {
  const length = Math.min(manifest.pieceBytes, manifest.bytes - number * manifest.pieceBytes);
  const bytes = file.subarray(0, length);
  const stored = () => new DataView(file.buffer, file.byteOffset).getBigUint64(length, true);
  if (file.length === length + SEAL_BYTES && stored() === seal(manifest, number, bytes, checksum)) {
    return bytes;
  }
  const path = piecePath(manifest, number);
  throw new RetrotabError("table", `${path} is damaged, or is a piece of another table`);
}

export function parseManifest(file: Uint8Array): Manifest {
  try {
    const manifest = JSON.parse(new TextDecoder().decode(file)) as Manifest;
    const { format, id, bytes, pieceBytes, build, opening } = manifest;
    const isSound =
      format === FORMAT &&
      /^[0-9a-f]{16}$/.test(id) &&
      [bytes, pieceBytes / CHUNK_BYTES].every(
        (count) => Number.isSafeInteger(count) && count > 0,
      ) &&
      ["reader", "engine"].includes(build) &&
      opening.every((number) => Number.isInteger(number) && number >= 0) &&
      opening.every((number) => number * pieceBytes < bytes);
    if (isSound) return manifest;
  } catch {
    // Any other text or shape gets the same message.
  }
  throw new RetrotabError("table", `${MANIFEST} is damaged, or is not of the format "${FORMAT}"`);
}
