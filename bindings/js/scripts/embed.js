// Turns dist/lib/wasm/BUILD_bg.wasm into the JavaScript module that lib/load.ts imports.

import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const stem = `dist/lib/wasm/${process.argv[2]}`;
const packed = gzipSync(readFileSync(`${stem}_bg.wasm`), { level: 9 }).toString("base64");
writeFileSync(`${stem}-code.js`, `export const gzipBase64 = "${packed}";\n`);
writeFileSync(`${stem}-code.d.ts`, "export const gzipBase64: string;\n");
for (const suffix of ["_bg.wasm", "_bg.wasm.d.ts"]) rmSync(stem + suffix);
