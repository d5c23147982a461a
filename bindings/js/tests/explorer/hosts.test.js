// The package in other pages: a site that `retrotab-site` wrote, and a project under Vite.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";

import { createServer } from "vite";

import { serve } from "../../scripts/server.js";
import { install, scratch, tablePath, writeSite } from "../fixtures.js";
import { allow, pageTest } from "./browser.js";

const root = scratch();
writeSite(tablePath("tapatan.rtab"), join(root, "games/tapatan"), "--title", "<b>Tom & $&</b>");
writeSite(tablePath("staircase-10x10.rtab"), join(root, "grid"));
const { url, server } = await serve(0, root);
after(() => server.close());
allow(url);

pageTest("a site plays its one table from a subfolder", async (_, visit) => {
  const explorer = await visit(`${url}games/tapatan/`);
  assert.equal(await explorer.text("title"), "<b>Tom & $&</b>");
  assert.equal(await explorer.page.title(), "<b>Tom & $&</b>");
  assert.equal(await explorer.page.locator("#shelf, #sources").count(), 0);
  await explorer.play([2, 2]);
  await explorer.settled();
  const friend = await visit(explorer.page.url());
  assert.match(await friend.text("verdict"), /^The first player wins/);
  assert.equal(await friend.text("play"), await explorer.text("play"));
});

pageTest("a piece that hangs or is damaged can be tried again", async (_, visit) => {
  const explorer = await visit(`${url}grid/`);
  const start = await explorer.text("play");
  let answer = () => {};
  await explorer.page.route("**/*.bin", (route) => answer(route));

  await explorer.page.getByRole("button", { name: "Fetch the best line" }).click();
  await explorer.press("Cancel");
  assert.equal(await explorer.problem(), null);

  answer = (route) => route.fulfill({ body: "<html>Not found</html>" });
  await explorer.press("Fetch the best line");
  assert.match(await explorer.problem(), /\.bin is damaged/);
  assert.equal(await explorer.text("play"), start);

  answer = (route) => route.continue();
  await explorer.press("Try again");
  assert.equal(await explorer.page.locator("#line button").count(), 100);
});

pageTest("a click does not move for the table while its reply is fetched", async (_, visit) => {
  const explorer = await visit(`${url}grid/#opponent=second`);
  const cells = explorer.page.locator("#board .cell");
  const taken = explorer.page.locator("#board .taken");
  const held = [];
  // A request is held only once the user's own move is on show.
  await explorer.page.route("**/*.bin", async (route) =>
    (await taken.count()) % 2 === 1 ? held.push(route) : route.continue(),
  );
  for (let turn = 0; turn < 30 && held.length === 0; turn++) {
    await cells.and(explorer.page.locator("[aria-disabled=false]")).last().click();
    while (held.length === 0 && (await taken.count()) < 2 * turn + 2);
  }
  await explorer.page.waitForTimeout(300);
  const [before, requests] = [await taken.count(), held.length];
  await cells.and(explorer.page.locator("[aria-disabled=false]")).last().click({ force: true });
  await explorer.page.waitForTimeout(300);
  assert.equal(held.length, requests, "the reply was not given up for another move");
  assert.deepEqual([before % 2, await taken.count()], [1, before]);
});

pageTest("the package loads under Vite's dev server", async (explorer) => {
  const project = join(root, "games");
  install(project);
  writeFileSync(
    join(project, "index.html"),
    `<link rel="icon" href="data:," />
     <script type="module">
       import { buildTicTacToe, openUrl } from "retrotab";
       const [board, site] = [await buildTicTacToe(), await openUrl("tapatan")];
       document.body.append(\`values \${board.value(".OO/X.O/OXO:x")} \${await site.value("start")}\`);
     </script>`,
  );
  const options = { host: "127.0.0.1", port: 0, hmr: false };
  const vite = await createServer({ root: project, logLevel: "silent", server: options });
  try {
    const [address] = (await vite.listen()).resolvedUrls.local;
    allow(address);
    const bundled = explorer.page.waitForRequest(/\.vite\/deps\/retrotab/);
    await explorer.page.goto(address);
    await Promise.all([bundled, explorer.page.getByText("values 2 1").waitFor()]);
  } finally {
    await vite.close();
  }
});
