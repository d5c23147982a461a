import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";

import { buildStaircase, open, openUrl } from "retrotab";

import { damagedTable, KNOWN_ANSWERS, matrix, recordedPath, scratch } from "../fixtures.js";
import { tableBytes, tablePath, writeSite } from "../fixtures.js";

const root = scratch();
const GRID = "staircase-10x10.rtab";
writeSite(tablePath(GRID), join(root, "grid"));

/** A plain host. A test may replace what it answers for pieces; with null it never answers. */
let tamper, served;
beforeEach(() => void ([tamper, served] = [(bytes) => bytes, 0]));
const server = createServer(({ url }, response) => {
  try {
    const file = readFileSync(join(root, url));
    const body = url.endsWith(".bin") ? tamper(file, url) : file;
    served += body?.length ?? 0;
    if (body) response.end(body);
  } catch {
    response.writeHead(404).end();
  }
}).listen(0, "127.0.0.1");
await once(server, "listening");
after(() => server.close().closeAllConnections());
const site = (name) => `http://127.0.0.1:${server.address().port}/${name}`;

const KNOWN = KNOWN_ANSWERS.filter(({ table, error }) => table === GRID && error === null);
const valuesOf = (table) => table.values(KNOWN.map(({ position }) => position));
const VALUES = Float64Array.from(KNOWN, ({ value }) => value);

test("a site gives the known answers, and a value fetches only part of it", async () => {
  const table = await openUrl(site("grid"));
  await table.value(table.start);
  assert.ok(served < table.description.bytes / 2, `${served} bytes`);
  for (const known of KNOWN) {
    const cells = (moves) => moves.map(({ row, column }) => [row, column]);
    assert.deepEqual(cells(await table.bestLine(known.position)), known.line);
    assert.equal((await table.state(known.position)).value, known.value);
  }
  await assert.rejects(table.value("1,2"), { code: "position" });
  await table.verify();
  assert.deepEqual(await table.toBytes(), Uint8Array.from(tableBytes(GRID)));
});

test("a site answers as its file does, for each kind of table", async () => {
  const names = ["connect-four-5x4.rtab", "tapatan.rtab", "tictactoe-classic-4x4.rtab"];
  for (const path of [...names.map(tablePath), recordedPath("gamble")]) {
    writeSite(path, join(root, "each"));
    const tables = [
      await open(readFileSync(path)),
      await openUrl(pathToFileURL(join(root, "each"))),
    ];
    const [expected, found] = await Promise.all(
      tables.map(async (table) => {
        const [opponent, answers] = [table.opponent({ level: "hard", seed: 5 }), []];
        let position = table.start;
        for (let move; answers.length < 60 && (move = await opponent.choose(position));) {
          position = move.next;
          for (const probe of ["moves", "bestLine", "diagram"])
            answers.push(await table[probe](position));
        }
        return answers;
      }),
    );
    assert.ok(expected.length > 0);
    assert.deepEqual(found, expected);
    assert.equal(readdirSync(join(root, "each/table")).length, 2, "the earlier pieces are gone");
  }
});

test("a bad piece is an error and never a value, and the call can be repeated", async () => {
  const scores = matrix(10, 10, (row, column) => (7919 * row * column + row) % 100_000);
  const other = await buildStaircase({ first: scores, second: scores });
  writeFileSync(join(root, "other.rtab"), other.toBytes());
  writeSite(join(root, "other.rtab"), join(root, "other"));
  const [id] = readdirSync(join(root, "other/table")).filter((name) => name !== "index.json");
  const stale = (_, url) =>
    readFileSync(join(root, url.replace(/grid.table.\w+/, `other/table/${id}`)));

  for (const [fault, message] of [
    [(bytes) => bytes.map((byte, at) => byte ^ (at === 99)), /damaged/],
    [(bytes) => bytes.subarray(1), /damaged/],
    [(_, url) => readFileSync(join(root, url.replace(/\d+\.bin/, "0.bin"))), /damaged/],
    [stale, /another table|answered 404/],
    [() => assert.fail(), /answered 404/],
    [() => null, /no answer in 2 s/],
  ]) {
    const table = await openUrl(`${site("grid")}/index.html`, { timeout: 2000 });
    tamper = fault;
    await assert.rejects(valuesOf(table), { code: "table", message });
    tamper = (bytes) => bytes;
    assert.deepEqual(await valuesOf(table), VALUES);
  }
});

test("a folder that is no site is refused", async () => {
  await assert.rejects(openUrl(site("nothing")), { code: "table", message: /index.json.*404/ });
  mkdirSync(join(root, "odd/table"), { recursive: true });
  writeFileSync(join(root, "odd/table/index.json"), "<html>");
  await assert.rejects(openUrl(site("odd")), { code: "table", message: /index.json is damaged/ });
});

test("the command refuses a bad table, and overwrites nothing but a site", () => {
  const [folder, bad] = [join(root, "mine"), join(root, "bad.rtab")];
  writeFileSync(bad, damagedTable());
  assert.throws(() => writeSite(bad, folder), { status: 1, stderr: /bad.rtab: .*damaged/ });
  assert.ok(!existsSync(folder));
  assert.throws(() => writeSite(bad), { status: 2, stderr: /Usage/ });

  mkdirSync(folder);
  writeFileSync(join(folder, "index.html"), "mine");
  assert.throws(() => writeSite(tablePath(GRID), folder), { stderr: /index.html exists/ });
  assert.deepEqual(readdirSync(folder), ["index.html"]);
});
