// The browser, the site on a loopback port, and the few things that the tests do with the page.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";

import { chromium, firefox } from "playwright-core";

import { serve } from "../../scripts/server.js";

function find(...names) {
  const folders = process.env.PATH.split(delimiter);
  const paths = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  return paths.find((path) => existsSync(path)) ?? assert.fail(`found no ${names[0]} on PATH`);
}

/** A stock Firefox is driven over WebDriver BiDi. Playwright 1.65 needs a newer one than Debian's. */
export const isFirefox = process.env.BROWSER === "firefox";
const browser = await (isFirefox
  ? firefox.launch({ channel: "moz-firefox", executablePath: find("firefox-esr", "firefox") })
  : chromium.launch({
      executablePath: process.env.CHROMIUM ?? find("chromium", "chromium-browser", "google-chrome"),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    }));
export const { url, server } = await serve(0);
const origins = [url];

/** Lets the pages of the tests make requests to another server on this machine. */
export function allow(origin) {
  origins.push(origin);
}

after(async () => {
  await browser.close();
  server.close();
});

/** A test on a fresh visit. It also fails on any error in the page, and any request to another host. */
export function pageTest(name, body, options = {}) {
  test(name, async () => {
    const context = await browser.newContext({
      viewport: { width: 1000, height: 800 },
      ...options,
    });
    const faults = [];
    context.on("request", (request) => {
      if (!origins.some((it) => request.url().startsWith(it))) faults.push(request.url());
    });
    context.on("weberror", (error) => faults.push(String(error.error())));
    // A request that the page's policy blocks is never made, but it is logged.
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    const visit = async (address = url) => {
      const explorer = new Explorer(await context.newPage());
      await explorer.page.goto(address);
      await explorer.settled();
      return explorer;
    };
    try {
      await body(await visit(), visit, faults);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

class Explorer {
  constructor(page) {
    this.page = page;
  }

  settled() {
    return this.page.locator("main[aria-busy=false]").waitFor({ state: "attached" });
  }

  /** Rows and columns count from 1, as on the page. */
  cell(row, column) {
    return this.page.getByRole("gridcell", { name: `row ${row}, column ${column}:` });
  }

  async play(...cells) {
    for (const [row, column] of cells) await this.cell(row, column).click();
  }

  /** A button of the list of moves. */
  move(name) {
    return this.page
      .locator("#moves button")
      .filter({ has: this.page.getByText(name, { exact: true }) });
  }

  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    await this.settled();
  }

  async fill(fields) {
    for (const [id, text] of Object.entries(fields)) {
      const field = this.page.locator(`#${id}`);
      // Firefox's driver would add to a number, and not replace it.
      if (isFirefox) await field.clear();
      await field.fill(String(text));
    }
  }

  /** Firefox's driver has no touch. */
  tap(row, column) {
    return this.cell(row, column)[isFirefox ? "click" : "tap"]();
  }

  async solveBoard(rule, rows, columns, length) {
    await this.page.locator("#rule").selectOption(rule);
    await this.fill({ rows, columns, length });
    await this.press("Solve the board");
  }

  async solveContest(contest) {
    await this.page.getByLabel("Contest input").check();
    await this.fill({ contest });
    await this.press("Solve the staircase");
  }

  async solveMatrices(first, second) {
    await this.page.getByLabel("Two matrices").check();
    await this.fill({ first, second });
    await this.press("Solve the staircase");
  }

  async choose(path) {
    await this.page.locator("#file").setInputFiles(path);
    await this.settled();
  }

  async drop(name, bytes) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, base64]) => {
        const transfer = new DataTransfer();
        const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
        transfer.items.add(new File([bytes], name));
        return transfer;
      },
      [name, Buffer.from(bytes).toString("base64")],
    );
    for (const type of ["dragover", "drop"])
      await this.page.dispatchEvent("header", type, { dataTransfer });
    await this.settled();
  }

  address() {
    return this.page.evaluate(() => location.hash);
  }

  box(selector) {
    return this.page.locator(selector).boundingBox();
  }

  /** Holds back the worker's script, which makes a solve last until the result is called. */
  async holdSolver() {
    const held = [];
    let isHolding = true;
    await this.page
      .context()
      .route("**/worker.js", (route) => (isHolding ? held.push(route) : route.continue()));
    return async () => {
      isHolding = false;
      await Promise.all(held.map((route) => route.continue()));
      await this.settled();
    };
  }

  position() {
    return this.page.locator("#position").inputValue();
  }

  text(id) {
    return this.page.locator(`#${id}`).innerText();
  }

  /** What the page says went wrong, or null. */
  async problem() {
    const alert = this.page.getByRole("alert");
    return (await alert.isVisible()) ? alert.innerText() : null;
  }
}
