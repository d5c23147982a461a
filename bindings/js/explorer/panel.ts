// The analysis beside the board, and its controls.

import * as actions from "./actions.js";
import { byId, hasModifier, make, onClick, onSubmit, setText } from "./dom.js";
import { LEVELS } from "./game.js";
import { rove } from "./roving.js";
import { type Scene, state, watchScene } from "./store.js";
import * as words from "./words.js";

const KEYS: Record<string, string | undefined> = { r: "restart", u: "undo", b: "step" };
const OPPONENTS = [null, "maximiser", "minimiser"] as const;
/** A best line can have a million plies. */
const MOST_STEPS_SHOWN = 500;

const opponent = byId("opponent", HTMLSelectElement);
const level = byId("level", HTMLSelectElement);
const position = byId("position", HTMLInputElement);
const reveal = byId("reveal", HTMLInputElement);
const line = byId("line", HTMLOListElement);

export function startPanel(catalogue: actions.Catalogue): void {
  for (const id of ["restart", "undo", "step"] as const) {
    onClick(id, () => byId(id, HTMLButtonElement).ariaDisabled === "true" || actions[id]());
  }
  document.addEventListener("keydown", (event) => {
    const id = KEYS[event.key.toLowerCase()];
    if (!id || hasModifier(event) || takesLetters(event.target)) return;
    event.preventDefault();
    byId(id, HTMLButtonElement).click();
  });
  onSubmit("jump", () => actions.jump(position.value, catalogue));
  reveal.addEventListener("change", () => actions.configure({ reveal: reveal.checked }));
  level.append(...LEVELS.map((each) => new Option(words.capital(each), each)));
  level.addEventListener("change", () => {
    actions.configure({ level: LEVELS[level.selectedIndex] ?? "perfect" });
  });
  watchOpponent();
  rove(line);

  watchScene((scene, drawn) => {
    const { game } = scene;
    if (game.source !== drawn?.source) {
      const { maximiser, minimiser } = game.description;
      const options = [maximiser, minimiser].map((side) => new Option(`Plays ${side}`, side));
      opponent.replaceChildren(new Option("None", ""), ...options);
      opponent.disabled = level.disabled = game.scoring === "puzzle";
      setText("about", words.about(game.description));
    }
    // What is half typed stays until the position itself changes.
    if (game.state.position !== drawn?.state.position) position.value = game.state.position;
    draw(scene);
    drawLine(scene);
  });
}

/** A key changes the list at each side that it passes, so then the table waits for Enter or Tab. */
function watchOpponent(): void {
  let [isByKey, isUndecided] = [false, false];
  const decide = () => {
    if (isUndecided) actions.answer();
    isByKey = isUndecided = false;
  };
  opponent.addEventListener("change", () => {
    actions.configure({ opponent: OPPONENTS[opponent.selectedIndex] ?? null });
    isUndecided = true;
    if (!isByKey) decide();
  });
  opponent.addEventListener("keydown", ({ key }) => {
    if (key === "Enter" || key === "Tab") decide();
    else isByKey = true;
  });
  opponent.addEventListener("pointerdown", () => (isByKey = false));
  opponent.addEventListener("blur", () => (isByKey = isUndecided = false));
}

function draw(scene: Scene): void {
  const { game, setup } = scene;
  const { hasEnded } = game;
  setText("turn", words.turn(game));
  byId("turn", HTMLElement).dataset.mover = hasEnded ? "" : game.state.toMove;
  setText("verdict", setup.reveal || hasEnded ? words.verdict(game) : "Values are hidden");
  setText("tally", words.tally(scene));
  setText("legend", words.legend(scene));
  setText("notation", words.notation(game.description));
  setText(
    "step",
    game.awaitsTheTable(setup) ? "Table’s move" : game.isThrow ? "Throw" : "Best move",
  );
  byId("step", HTMLElement).toggleAttribute("data-repeats", !game.awaitsTheTable(setup));
  const allowed = {
    restart: !game.isAtStart,
    undo: game.turns.length > 0 || state.games.length > 1,
    step: game.isThrow || game.moves.some(({ best }) => best),
  };
  // Not `disabled`, which would drop the keyboard's focus.
  for (const [id, isAllowed] of Object.entries(allowed)) {
    byId(id, HTMLButtonElement).ariaDisabled = String(!isAllowed);
  }
  opponent.value = game.tablesSide(setup) ?? "";
  level.value = setup.level;
  reveal.checked = setup.reveal;
}

function drawLine({ game, setup }: Scene): void {
  const { description } = game;
  const moves = game.line?.slice(0, MOST_STEPS_SHOWN) ?? [];
  let total = game.scored;
  const buttons = moves.map(({ side, move, score }, index) => {
    total += score;
    const name = game.scoring === "puzzle" ? `${index + 1}.` : words.SHORT_NAMES[side];
    const button = make("button", "", make("b", words.role(description, side), name), ` ${move}`);
    if (description.game !== "tictactoe" && game.scoring === "sum") {
      button.append(` → ${words.signed(total)}`);
    }
    button.addEventListener("click", () => actions.play(moves.slice(0, index + 1)));
    return button;
  });
  if (game.line === null) {
    buttons.push(make("button", "", "Fetch the best line"));
    buttons[0]?.addEventListener("click", actions.fetchLine);
  }
  buttons.forEach((button, index) => (button.tabIndex = index === 0 ? 0 : -1));
  const items = buttons.map((button) => make("li", "", button));
  const more = (game.line?.length ?? 0) - moves.length;
  if (more > 0) items.push(make("li", "hint", `and ${more.toLocaleString("en")} more`));

  if (line.contains(document.activeElement))
    byId("step", HTMLElement).focus({ preventScroll: true });
  line.replaceChildren(...(setup.reveal ? items : []));
  line.scrollTo(0, 0);
  byId("continuation", HTMLElement).classList.toggle("blank", line.childElementCount === 0);
}

/** In a list, letters find an entry. */
function takesLetters(target: EventTarget | null): boolean {
  const fields = "textarea, select, input:not([type='checkbox'], [type='radio'], [type='file'])";
  return target instanceof Element && target.matches(fields);
}
