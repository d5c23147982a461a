/**
 * The first click of a pair often changes what lies under the pointer: another move comes there, or
 * the board is scrolled into view. So the second click counts only on the same button, and only if
 * that button is marked `data-repeats` and still has the same label.
 */
export function guardDoubleClicks(): void {
  let first: { button: Element | null; label: string | undefined } | undefined;
  const guard = (event: MouseEvent) => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (event.detail <= 1) {
      first = { button, label: button?.textContent };
    } else if (button) {
      const isSame = button === first?.button && button.textContent === first.label;
      if (isSame && button.hasAttribute("data-repeats")) return;
      event.stopPropagation();
      event.preventDefault();
    }
  };
  addEventListener("click", guard, { capture: true });
}
