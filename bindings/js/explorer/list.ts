// The moves by name, below the board. They are all that a game without a board has, and the only
// way to a move that touches no point, such as a pass. The built-in games need no list.

import type { NamedMove } from "../lib/index.js";
import { play } from "./actions.js";
import { byId, make } from "./dom.js";
import { rove } from "./roving.js";
import { type Scene, watchScene } from "./store.js";
import * as words from "./words.js";

const BY_NAME = new Intl.Collator("en", { numeric: true });

export function startList(): void {
  const list = byId("moves", HTMLDivElement);
  rove(list);
  watchScene((scene) => {
    const { game, setup, picked } = scene;
    list.hidden = game.description.game !== "rules";
    const moves = list.hidden ? [] : game.movesFrom(picked);
    // Their order would give the hidden values away.
    if (!setup.reveal || game.isThrow) moves.sort((a, b) => BY_NAME.compare(a.move, b.move));
    const hadFocus = list.contains(document.activeElement);
    const buttons = moves.map((move) => button(scene, move));
    list.replaceChildren(...buttons);
    list.scrollTo(0, 0);
    if (buttons[0]) buttons[0].tabIndex = 0;
    if (hadFocus) (buttons[0] ?? byId("undo", HTMLButtonElement)).focus({ preventScroll: true });
  });
}

function button({ game, setup }: Scene, move: NamedMove): HTMLButtonElement {
  const worth = setup.reveal ? words.worth(game, move) : null;
  const chance = move.probability === null ? "" : words.percent(move.probability);
  const detail = [chance, worth?.main, worth?.detail].filter(Boolean).join(" ");
  const styles = ["move", ...(worth?.styles ?? [])].join(" ");
  const element = make("button", styles, make("b", "", move.move), make("span", "", detail));
  element.title = move.move;
  element.ariaLabel = [move.move, chance, worth?.spoken].filter(Boolean).join(", ");
  element.tabIndex = -1;
  element.addEventListener("click", () => play([move]));
  return element;
}
