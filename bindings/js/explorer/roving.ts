import { hasModifier } from "./dom.js";

const ARROWS: Record<string, readonly [number, number] | undefined> = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

/** Makes the buttons in `group` one stop for the Tab key. The arrow keys move among them. */
export function rove(group: HTMLElement): void {
  const buttons = () => [...group.querySelectorAll("button")];
  group.addEventListener("focusin", ({ target }) => {
    for (const button of buttons()) button.tabIndex = button === target ? 0 : -1;
  });
  group.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow || hasModifier(event) || !(event.target instanceof Element)) return;
    event.preventDefault();
    const from = centre(event.target);
    let [nearest, least] = [undefined as HTMLElement | undefined, Infinity];
    for (const button of buttons()) {
      const to = centre(button);
      const [x, y] = [to.x - from.x, to.y - from.y];
      const [along, across] = [x * arrow[0] + y * arrow[1], x * arrow[1] + y * arrow[0]];
      // A button that is in line wins over a nearer one that is off to the side.
      const distance = along + 4 * Math.abs(across);
      if (along > 1 && distance < least) [nearest, least] = [button, distance];
    }
    nearest?.focus();
  });
}

export function centre(element: Element): { x: number; y: number } {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
