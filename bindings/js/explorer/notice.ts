// What the page says: that it is working, or what went wrong. Notices float at an edge of the
// window, so they are always in view and move nothing.

import { cancel, dismiss } from "./actions.js";
import { byId, onClick, setText } from "./dom.js";
import { state, watch } from "./store.js";

/** Work that ends sooner than this shows no bar, which would only flash. */
const PATIENCE_MS = 200;

export function startNotices(): void {
  const working = byId("working", HTMLDivElement);
  const progress = byId("progress", HTMLProgressElement);
  const notice = byId("problem", HTMLDivElement);
  let timer: number | undefined;

  onClick("cancel", cancel);
  onClick("dismiss", dismiss);
  onClick("retry", () => state.problem?.remedy.retry?.());
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    cancel();
    dismiss();
  });

  watch(({ loading, probing, problem }, before) => {
    const task = loading ?? probing;
    byId("main", HTMLElement).ariaBusy = String(task !== null);
    if (task) {
      setText("task", task.label);
      if (task.progress === undefined) progress.removeAttribute("value");
      else progress.value = task.progress;
      timer ??= window.setTimeout(() => reveal(working), PATIENCE_MS);
    } else {
      clearTimeout(timer);
      timer = undefined;
      working.hidden = true;
    }

    if (problem === before.problem) return;
    setText("message", problem?.message ?? "");
    setText("command", problem?.remedy.command ?? "");
    byId("retry", HTMLButtonElement).hidden = !problem?.remedy.retry;
    if (problem) reveal(notice);
    else notice.hidden = true;
  });
}

/** It goes to the edge that is further from the form in use. */
function reveal(notice: HTMLElement): void {
  const form = document.activeElement?.closest("form")?.getBoundingClientRect();
  const isLow = form !== undefined && form.top + form.bottom > innerHeight;
  byId("notices", HTMLDivElement).classList.toggle("above", isLow);
  notice.hidden = false;
}
