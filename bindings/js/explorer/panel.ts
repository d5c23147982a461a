// The analysis beside the grid, and its controls.

import type { Description } from "../lib/index.js";
import { byId, hasModifier, make, onClick, onSubmit, setText } from "./dom.js";
import type { Game } from "./game.js";
import * as words from "./words.js";

export type Action = (game: Game) => Game;

const BUTTONS: { id: string; key: string; action: Action; allowed: (game: Game) => boolean }[] = [
  {
    id: "restart",
    key: "r",
    action: (game) => game.restart(),
    allowed: (game) => game.canUndo || game.origin !== game.table.start,
  },
  { id: "undo", key: "u", action: (game) => game.undo(), allowed: (game) => game.canUndo },
  { id: "step", key: "b", action: (game) => game.follow(1), allowed: (game) => !game.isOver },
];

export class Panel {
  readonly #opponent = byId("opponent", HTMLSelectElement);
  readonly #position = byId("position", HTMLInputElement);
  readonly #reveal = byId("reveal", HTMLInputElement);
  readonly #act: (action: Action) => void;

  constructor(act: (action: Action) => void) {
    this.#act = act;
    for (const { id, action } of BUTTONS) onClick(id, () => act(action));
    onSubmit("jump", () => act((game) => game.jump(this.#position.value)));
    this.#reveal.addEventListener("change", () => act((game) => game));
    this.#opponent.addEventListener("change", () => {
      act((game) => {
        const sides = sidesOf(game.table.description);
        return game.against(sides.find((side) => side === this.#opponent.value) ?? null);
      });
    });
    document.addEventListener("keydown", (event) => {
      if (hasModifier(event) || isTyping(event)) return;
      const button = BUTTONS.find(({ key }) => key === event.key.toLowerCase());
      if (button) act(button.action);
    });
  }

  get reveal(): boolean {
    return this.#reveal.checked;
  }

  draw(game: Game): void {
    setText("turn", words.turn(game));
    setText("verdict", this.reveal || game.isOver ? words.verdict(game) : "Values are hidden");
    setText("tally", words.tally(game));
    setText("legend", game.isOver ? "" : words.legend(game));
    document.body.classList.toggle("concealed", !this.reveal);
    // Not `disabled`, which would drop the keyboard's focus.
    for (const { id, allowed } of BUTTONS) {
      byId(id, HTMLButtonElement).ariaDisabled = String(!allowed(game));
    }
    this.#position.value = game.state.position;
    this.#opponent.replaceChildren(
      new Option("None", ""),
      ...sidesOf(game.table.description).map((side) => new Option(words.opponent(side), side)),
    );
    this.#opponent.value = game.opponent ?? "";
    this.#drawLine(game);
  }

  #drawLine(game: Game): void {
    const { description } = game.table;
    let total = game.scored;
    const steps = game.bestLine.map(({ side, move }, index) => {
      total += move.score;
      const name = make("b", words.role(description, side), words.SHORT_NAMES[side]);
      const button = make("button", "", name, ` ${words.cellName(move)}`);
      if (description.game === "staircase") button.append(` → ${words.signed(total)}`);
      button.addEventListener("click", () => {
        this.#act((game) => game.follow(index + 1));
        // This button has just left the page.
        byId("step", HTMLButtonElement).focus({ preventScroll: true });
      });
      return make("li", "", button);
    });
    byId("line", HTMLOListElement).replaceChildren(...steps);
    byId("continuation", HTMLDivElement).hidden = game.isOver;
  }
}

function sidesOf({ maximiser, minimiser }: Description) {
  return [maximiser, minimiser];
}

function isTyping({ target }: KeyboardEvent): boolean {
  const fields = "textarea, select, input:not([type='checkbox'], [type='radio'], [type='file'])";
  return target instanceof Element && target.matches(fields);
}
