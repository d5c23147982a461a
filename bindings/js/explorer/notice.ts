// What the page says, just below whatever caused it: that it is working, or what went wrong.

import { type Progress, RetrotabError } from "../lib/index.js";
import { byId, onClick, setText } from "./dom.js";

/** The id of the element that a notice goes below. */
export type Place = "play" | "jump" | "board-form" | "staircase-form" | "drop";

/** An error in the page's own words, with any command that gets round it. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly command = "",
  ) {
    super(message);
  }
}

export const NOT_LOADED =
  "A part of the page could not be loaded. Check the connection, and reload.";

/** Work that ends sooner than this shows no bar, which would only flash. */
const PATIENCE_MS = 200;

export class Notices {
  readonly #main = document.getElementsByTagName("main")[0];
  readonly #working = byId("working", HTMLDivElement);
  readonly #progress = byId("progress", HTMLProgressElement);
  readonly #problem = byId("problem", HTMLDivElement);
  #timer: number | undefined;

  constructor(cancel: () => void) {
    onClick("cancel", cancel);
    onClick("dismiss", () => this.dismiss());
    document.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      cancel();
      this.dismiss();
    });
  }

  begin(task: string, place: Place): void {
    this.end();
    this.dismiss();
    byId(place, HTMLElement).after(this.#working);
    setText("task", task);
    this.#progress.removeAttribute("value");
    this.#main?.setAttribute("aria-busy", "true");
    this.#timer = window.setTimeout(() => reveal(this.#working), PATIENCE_MS);
  }

  advance({ done, total }: Progress): void {
    this.#progress.value = done / total;
  }

  end(): void {
    clearTimeout(this.#timer);
    this.#working.hidden = true;
    this.#main?.setAttribute("aria-busy", "false");
  }

  /** Any other error than a refusal is the browser's, when it could not fetch a file of the site. */
  report(error: unknown, place: Place): void {
    const isRefusal = error instanceof Problem || error instanceof RetrotabError;
    setText("message", isRefusal ? error.message : NOT_LOADED);
    setText("command", error instanceof Problem ? error.command : "");
    byId(place, HTMLElement).after(this.#problem);
    reveal(this.#problem);
  }

  dismiss(): void {
    this.#problem.hidden = true;
  }
}

function reveal(notice: HTMLElement): void {
  notice.hidden = false;
  notice.scrollIntoView({ block: "nearest" });
}
