// What the page says at its foot: that it is working, or what went wrong.

import type { Progress } from "../lib/index.js";
import { byId, onClick, setText } from "./dom.js";

/** An error with a command that gets round it. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly command: string,
  ) {
    super(message);
  }
}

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

  begin(task: string): void {
    this.end();
    this.dismiss();
    setText("task", task);
    this.#progress.removeAttribute("value");
    this.#main?.setAttribute("aria-busy", "true");
    this.#timer = window.setTimeout(() => (this.#working.hidden = false), PATIENCE_MS);
  }

  advance({ done, total }: Progress): void {
    this.#progress.value = done / total;
  }

  end(): void {
    clearTimeout(this.#timer);
    this.#working.hidden = true;
    this.#main?.setAttribute("aria-busy", "false");
  }

  report(error: unknown): void {
    this.#problem.hidden = false;
    setText("message", error instanceof Error ? error.message : String(error));
    setText("command", error instanceof Problem ? error.command : "");
  }

  dismiss(): void {
    this.#problem.hidden = true;
  }
}
