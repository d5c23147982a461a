// The board of any game, drawn from its diagram; or its drawing in text, if it has no diagram.

import type { Diagram } from "../lib/index.js";
import { pick } from "./actions.js";
import { byId, make } from "./dom.js";
import { type Face, facesOf } from "./faces.js";
import type { Game } from "./game.js";
import { centre, rove } from "./roving.js";
import { watchScene } from "./store.js";

const board = byId("board", HTMLDivElement);
const frame = byId("frame", HTMLDivElement);
const drawing = byId("drawing", HTMLPreElement);

/** A button for each point of the diagram. They last as long as the board, and so does the focus. */
let buttons: HTMLButtonElement[] = [];

export function startBoard(): void {
  rove(board);
  const observer = new ResizeObserver(tellOfScrolling);
  for (const element of [frame, board, drawing]) observer.observe(element);

  watchScene((scene, drawn) => {
    const { game } = scene;
    const { picture } = game;
    const isText = typeof picture === "string";
    [board.hidden, drawing.hidden] = [isText, !isText];
    drawing.textContent = isText ? picture : "";
    byId("stage", HTMLElement).dataset.look = isText ? "text" : picture.look;
    if (isText) return drawing.style.setProperty("--lines", String(picture.split("\n").length));

    if (game.source !== drawn?.source || shape(picture) !== shape(drawn.picture))
      lay(game, picture);
    facesOf(scene, picture).forEach((face, point) => buttons[point] && paint(buttons[point], face));
    if (game !== drawn) followPlay(game);
  });
}

export function focusBoard(): void {
  const stops = byId("stage", HTMLElement).querySelectorAll<HTMLElement>("[tabindex='0']");
  [...stops].find((stop) => stop.offsetParent)?.focus({ preventScroll: true });
}

/** All positions of a game should have one shape, but nothing makes a stranger's rules keep to it. */
function shape(picture: Diagram | string): string {
  if (typeof picture === "string") return "";
  return JSON.stringify([picture.points.map(({ x, y }) => [x, y]), picture.lines]);
}

function lay(game: Game, diagram: Diagram): void {
  const { points } = diagram;
  const extent = (axis: "x" | "y") => points.reduce((most, it) => Math.max(most, it[axis] + 1), 1);
  const [columns, rows] = [extent("x"), extent("y")];
  const rowElements = Array.from({ length: rows }, () =>
    Object.assign(make("div", ""), { role: "row" }),
  );
  buttons = points.map(({ x, y }, point) => {
    const button = make("button", "cell");
    button.role = "gridcell";
    button.tabIndex = point === 0 ? 0 : -1;
    button.style.gridArea = `${y + 1} / ${x + 1}`;
    button.addEventListener("click", () => pick(aimedAt(diagram, point)));
    rowElements[y]?.append(button);
    return button;
  });
  board.replaceChildren(joiningLines(diagram, columns, rows), ...rowElements);
  for (const [name, value] of Object.entries({ rows, columns, digits: longestNumber(game) })) {
    board.style.setProperty(`--${name}`, String(value));
  }
  board.dataset.game = game.description.game;
  tellOfScrolling();
}

/** A piece is dropped into a frame of holes by a click anywhere in its column. */
function aimedAt({ look, points }: Diagram, point: number): number {
  if (look !== "holes") return point;
  const isOpen = (other: number) => buttons[other]?.ariaDisabled === "false";
  const open = [...points.keys()].filter((it) => points[it]?.x === points[point]?.x && isOpen(it));
  return open.length === 1 ? (open[0] ?? point) : point;
}

function joiningLines({ points, lines }: Diagram, columns: number, rows: number): SVGElement {
  const create = (tag: string) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, path] = [create("svg"), create("path")];
  const place = (point: number) => `${points[point]?.x ?? 0} ${points[point]?.y ?? 0}`;
  path.setAttribute("d", lines.map(([from, to]) => `M${place(from)}L${place(to)}`).join(""));
  svg.setAttribute("viewBox", `-0.5 -0.5 ${columns} ${rows}`);
  svg.ariaHidden = "true";
  svg.append(path);
  return svg;
}

function paint(button: HTMLButtonElement, face: Face): void {
  const text = (className: string, words: string) => {
    const span = make("span", className, words);
    span.style.setProperty("--length", String(Math.max(1, [...words].length)));
    return span;
  };
  button.className = ["cell", ...face.styles].join(" ");
  button.ariaLabel = face.spoken;
  button.ariaDisabled = String(!face.playable);
  button.replaceChildren(
    ...(face.piece === undefined ? [] : [text("piece", face.piece)]),
    text("main", face.main),
    ...face.details.map((line) => text("detail", line)),
  );
}

/** Scrolls a large board to the legal move that is nearest to the latest. The page stays still. */
function followPlay(game: Game): void {
  if (game.isAtStart) frame.scrollTo(0, 0);
  const latest = board.querySelector(".latest");
  const from = latest && centre(latest);
  const distance = (to: Element) =>
    from ? Math.hypot(centre(to).x - from.x, centre(to).y - from.y) : 0;
  const open = [...board.querySelectorAll("[aria-disabled=false]")];
  const cell = open.sort((a, b) => distance(a) - distance(b))[0] ?? latest;
  if (!cell) return;
  const [inner, outer] = [cell.getBoundingClientRect(), frame.getBoundingClientRect()];
  const shift = (start: "left" | "top", end: "right" | "bottom", size: number) => {
    const isClear = inner[start] - size >= outer[start] && inner[end] + size <= outer[end];
    return isClear ? 0 : (inner[start] + inner[end] - outer[start] - outer[end]) / 2;
  };
  frame.scrollBy(shift("left", "right", inner.width), shift("top", "bottom", inner.height));
}

function tellOfScrolling(): void {
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = frame;
  byId("scrolls", HTMLElement).hidden = scrollWidth <= clientWidth && scrollHeight <= clientHeight;
}

/** Room for any value of a staircase, fixed once so that the grid does not shift during play. */
function longestNumber({ description }: Game): number {
  if (description.game !== "staircase") return 4;
  const second = description.second.flat();
  const stakes = description.first
    .flat()
    .map((a, at) => Math.max(Math.abs(a), Math.abs(second[at] ?? 0)));
  const most = stakes.reduce((sum, stake) => sum + stake);
  // A score is written after "A " and its sign, and a value after its sign.
  return Math.max(4, String(most).length + 1, String(Math.max(...stakes)).length + 2);
}
