#!/usr/bin/env node
// The command `retrotab-site`.

import { readFile } from "node:fs/promises";
import { parseArgs } from "node:util";

import { plan } from "./plan.js";
import { claim, write } from "./write.js";

const USAGE = `Writes a static web site that plays one table, and fetches only the pieces that it needs.

Usage: retrotab-site TABLE FOLDER [--title TEXT]

  TABLE         A table of a built-in game, or one that carries its rules
  FOLDER        Where to write the site; an earlier site there is replaced
  --title TEXT  The page's heading; by default the game's name`;

function commandLine() {
  const { values, positionals } = parseArgs({
    options: { title: { type: "string" }, help: { type: "boolean", short: "h" } },
    allowPositionals: true,
  });
  if (values.help) return null;
  const [table, folder, ...others] = positionals;
  if (table && folder && others.length === 0) return { table, folder, title: values.title };
  throw new Error("expected a table and a folder");
}

function kilobytes(bytes: number): string {
  return `${Math.ceil(bytes / 1000).toLocaleString("en")} kB`;
}

async function publish(path: string, folder: string, title: string | undefined): Promise<void> {
  await claim(folder);
  const site = await readFile(path)
    .then(plan)
    .catch((error: Error) => Promise.reject(new Error(`${path}: ${error.message}`)));
  const { pieces, pageBytes } = await write(folder, site, title);
  const { first, moves } = site.traffic;
  const mean = moves.reduce((sum, bytes) => sum + bytes, 0) / Math.max(1, moves.length);
  console.log(`Wrote ${folder}, with the table in ${pieces} piece${pieces === 1 ? "" : "s"}.`);
  console.log(
    `The first position fetches ${kilobytes(pageBytes)} of page, compressed, and ` +
      `${kilobytes(first)} of table.\nIn sample games a move fetched ${kilobytes(mean)} on ` +
      `average, and at most ${kilobytes(Math.max(0, ...moves))}.`,
  );
}

/** A file's name may hold control characters, which a terminal would obey. */
function fail(error: unknown, code: number, advice = ""): never {
  const message = (error as Error).message.replace(/\p{Cc}/gu, (it) => encodeURIComponent(it));
  console.error(`retrotab-site: ${message}${advice}`);
  process.exit(code);
}

let request;
try {
  request = commandLine();
} catch (error) {
  fail(error, 2, `\n\n${USAGE}`);
}
if (request === null) console.log(USAGE);
else await publish(request.table, request.folder, request.title).catch((error) => fail(error, 1));
