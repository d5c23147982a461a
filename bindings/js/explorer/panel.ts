// The analysis beside the grid, and its controls.

import { byId, hasModifier, make, onClick, onSubmit, setText } from "./dom.js";
import { type Game, LEVELS } from "./game.js";
import * as words from "./words.js";

/** What the panel can ask of the page. */
export interface Controls {
  readonly act: (action: (game: Game) => Game) => void;
  readonly undo: () => void;
  readonly restart: () => void;
  readonly jump: (position: string) => void;
}

const KEYS: Record<string, string | undefined> = { r: "restart", u: "undo", b: "step" };

export class Panel {
  readonly #opponent = byId("opponent", HTMLSelectElement);
  readonly #level = byId("level", HTMLSelectElement);
  readonly #position = byId("position", HTMLInputElement);
  readonly #reveal = byId("reveal", HTMLInputElement);
  readonly #line = byId("line", HTMLOListElement);
  readonly #act: Controls["act"];
  #drawn: Game | undefined;

  constructor({ act, undo, restart, jump }: Controls) {
    this.#act = act;
    const step = () => act((game) => (game.awaitsTheTable ? game : game.follow(1)).answered());
    for (const [id, press] of Object.entries({ restart, undo, step })) {
      onClick(id, () => byId(id, HTMLButtonElement).ariaDisabled === "true" || press());
    }
    document.addEventListener("keydown", (event) => {
      const id = KEYS[event.key.toLowerCase()];
      if (!id || hasModifier(event) || isTyping(event)) return;
      event.preventDefault();
      byId(id, HTMLButtonElement).click();
    });
    onSubmit("jump", () => jump(this.#position.value));
    this.#reveal.addEventListener("change", () => {
      act((game) => game.with({ reveal: this.#reveal.checked }));
    });
    this.#level.append(...LEVELS.map((level) => new Option(words.capital(level), level)));
    this.#level.addEventListener("change", () => {
      act((game) => game.with({ level: LEVELS[this.#level.selectedIndex] ?? "perfect" }));
    });
    this.#watchOpponent();
  }

  /** A key changes the list at each side that it passes, so the table moves only once it is left. */
  #watchOpponent(): void {
    let [isByKey, isUndecided] = [false, false];
    const decide = () => {
      if (isUndecided) this.#act((game) => game.answered());
      isByKey = isUndecided = false;
    };
    this.#opponent.addEventListener("change", () => {
      this.#act((game) => {
        const opponent = sidesOf(game).find((side) => side === this.#opponent.value) ?? null;
        return game.with({ opponent });
      });
      isUndecided = true;
      if (!isByKey) decide();
    });
    this.#opponent.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") decide();
      else isByKey = true;
    });
    this.#opponent.addEventListener("pointerdown", () => (isByKey = false));
    this.#opponent.addEventListener("blur", decide);
  }

  draw(game: Game, canReturn: boolean): void {
    const { opponent, level, reveal } = game.setup;
    setText("turn", words.turn(game));
    setText("verdict", reveal || game.isOver ? words.verdict(game) : "Values are hidden");
    setText("tally", words.tally(game));
    setText("legend", words.legend(game));
    setText("notation", words.notation(game));
    setText("step", game.awaitsTheTable ? "Table’s move" : "Best move");
    const allowed = {
      restart: !game.isAtStart,
      undo: game.canUndo || canReturn,
      step: !game.isOver,
    };
    // Not `disabled`, which would drop the keyboard's focus.
    for (const [id, isAllowed] of Object.entries(allowed)) {
      byId(id, HTMLButtonElement).ariaDisabled = String(!isAllowed);
    }
    if (game.table !== this.#drawn?.table) {
      const options = sidesOf(game).map((side) => new Option(words.opponent(side), side));
      this.#opponent.replaceChildren(new Option("None", ""), ...options);
    }
    this.#position.value = game.state.position;
    this.#opponent.value = opponent ?? "";
    this.#level.value = level;
    this.#reveal.checked = reveal;
    this.#drawLine(game);
    this.#drawn = game;
  }

  #drawLine(game: Game): void {
    const { description } = game.table;
    let total = game.scored;
    const steps = game.bestLine.map(({ side, move }, index) => {
      total += move.score;
      const name = make("b", words.role(description, side), words.SHORT_NAMES[side]);
      const button = make("button", "", name, ` ${words.cellName(move)}`);
      if (description.game === "staircase") button.append(` → ${words.signed(total)}`);
      button.addEventListener("click", ({ detail }) => {
        // The second click of a pair lands on the step that has moved here since the first.
        if (detail > 1) return;
        this.#act((game) => game.follow(index + 1).answered());
        // This button has just left the page.
        byId("step", HTMLButtonElement).focus({ preventScroll: true });
      });
      return make("li", "", button);
    });
    this.#line.replaceChildren(...steps);
    byId("continuation", HTMLDivElement).hidden = game.isOver || !game.setup.reveal;
    this.#line.scrollTop = 0;
  }
}

function sidesOf({ table: { description } }: Game) {
  return [description.maximiser, description.minimiser];
}

/** The panel's own lists are short, and need no letters to find an entry. */
function isTyping({ target }: KeyboardEvent): boolean {
  const fields =
    "textarea, form select, input:not([type='checkbox'], [type='radio'], [type='file'])";
  return target instanceof Element && target.matches(fields);
}
