// A group of buttons marked `data-roving` is one stop of the Tab key, and the arrow keys move within it.
import { $$, on, whenFilled } from "./dom.js";

const buttonsOf = (group) => $$("button:enabled", group);

/** Make this button the one that Tab comes to. */
export function makeStop(button) {
  for (const other of buttonsOf(button.closest("[data-roving]"))) other.tabIndex = other === button ? 0 : -1;
}

/** The nearest of the buttons that stand in another row than `from`, and in the first such row. */
function inNextRow(from, buttons) {
  const row = buttons.find((button) => button.offsetTop !== from.offsetTop)?.offsetTop;
  const distance = (button) => Math.abs(button.offsetLeft - from.offsetLeft);
  return buttons.filter((button) => button.offsetTop === row).sort((one, other) => distance(one) - distance(other))[0];
}

whenFilled((place) => {
  for (const group of $$("[data-roving]", place)) {
    const stop = group.querySelector("[aria-current]") ?? buttonsOf(group)[0];
    if (stop) makeStop(stop);
  }
});
on("focusin", "[data-roving] button", makeStop);
on("keydown", "[data-roving] button", (button, event) => {
  const buttons = buttonsOf(button.closest("[data-roving]"));
  const before = buttons.slice(0, buttons.indexOf(button)).reverse();
  const after = buttons.slice(buttons.indexOf(button) + 1);
  const find = {
    ArrowLeft: () => before[0],
    ArrowRight: () => after[0],
    ArrowUp: () => inNextRow(button, before),
    ArrowDown: () => inNextRow(button, after),
    Home: () => before.at(-1),
    End: () => after.at(-1),
  }[event.key];
  if (!find || event.altKey) return;
  event.preventDefault();
  find()?.focus();
});
