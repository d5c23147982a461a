// Writing a site's folder: the explorer, the part of the package that it needs, and the table.

import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { title as titleOf } from "../explorer/words.js";
import { MANIFEST, type Manifest, parseManifest, piecePath, piecesOf } from "../lib/pieces.js";
import type { Site } from "./plan.js";

const BUILT = fileURLToPath(new URL("..", import.meta.url));
/** What a site has in its folder. Anything else there, such as `.git` or `CNAME`, is left alone. */
const NAMES = ["index.html", "explorer", "lib", "table"];

/** The manifest of the site that is in a folder already, if there is one. */
function earlier(folder: string): Promise<Manifest | null> {
  return readFile(join(folder, MANIFEST))
    .then(parseManifest)
    .catch(() => null);
}

/** Refuses a folder in which a site would overwrite anything but an earlier site. */
export async function claim(folder: string): Promise<void> {
  const taken = NAMES.find((name) => existsSync(join(folder, name)));
  if (taken && !(await earlier(folder))) {
    throw new Error(
      `${join(folder, taken)} exists and is not part of a site: choose another folder`,
    );
  }
}

/** Gives the number of pieces, and the compressed length of the page with its scripts. */
export async function write(folder: string, site: Site, title = titleOf(site.description)) {
  const put = async (path: string, bytes: string | Uint8Array) => {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), bytes);
  };
  const { manifest } = site;
  const replaced = await earlier(folder);
  // A new folder gets its manifest first, so that a run that was stopped can be repeated. An
  // earlier site keeps its own until the new pieces are all there.
  if (!replaced) await put(MANIFEST, JSON.stringify(manifest));
  const numbers = piecesOf(manifest);
  for (const number of numbers) await put(piecePath(manifest, number), site.piece(number));

  let pageBytes = 0;
  for (const [path, text] of await pageFiles(manifest, title)) {
    await put(path, text);
    pageBytes += gzipSync(text).length;
  }
  await put(MANIFEST, JSON.stringify(manifest));
  if (replaced && replaced.id !== manifest.id) {
    await rm(join(folder, dirname(piecePath(replaced, 0))), { recursive: true, force: true });
  }
  return { pieces: numbers.length, pageBytes };
}

async function pageFiles({ build }: Manifest, title: string): Promise<Map<string, string>> {
  const paths = [`lib/wasm/${build}.js`, `lib/wasm/${build}-code.js`];
  for (const part of ["explorer", "lib"]) {
    const names = await readdir(join(BUILT, part));
    paths.push(...names.filter((it) => /\.(js|css|svg)$/.test(it)).map((it) => `${part}/${it}`));
  }
  const read = (path: string) => readFile(join(BUILT, path), "utf8");
  const files = new Map([["index.html", sitePage(await read("index.html"), title)]]);
  for (const path of paths) files.set(path, await read(path));
  return files;
}

/** The explorer's page, without the parts that choose a game, and started by another script. */
function sitePage(html: string, title: string): string {
  const escaped = title.replace(/[&<>]/g, (symbol) => `&#${symbol.charCodeAt(0)};`);
  return html
    .replace(/ *<!-- Not in a site -->.*?<!-- End -->\n/gs, "")
    .replace("explorer/main.js", "explorer/site.js")
    .replace(/(?<=<title>|<span id="title">)[^<]*/g, () => escaped);
}
