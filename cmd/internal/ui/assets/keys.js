// The keyboard: one set of keys for every screen.
import { keyHints } from "../../page/assets/chrome.js";
import { address, changed, go, here } from "./address.js";
import { rowOf } from "./rows.js";

export const keyLegend = () => keyHints({ "1 2 3": "screens", "/": "search", "j k": "move", enter: "open", esc: "close" });

/** @param {Element} element */
function onScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 50 && bottom <= innerHeight + 1;
}

/**
 * Goes to the next item, or to the first on the screen. An open call follows.
 * @param {1 | -1} step
 */
function move(step) {
  const items = [...document.querySelectorAll("main .item")].filter((item) => item.checkVisibility());
  const { call } = here();
  const current = [document.activeElement, rowOf(call)].find((item) => item && items.includes(item) && onScreen(item));
  const next = current ? items[items.indexOf(current) + step] : items.find(onScreen) ?? items[0];
  if (!(next instanceof HTMLElement)) return;
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
  if (call && next.dataset.call) go(changed({ call: next.dataset.call }), true);
}

function search() {
  go(here().screen === "calls" ? changed({}) : address("calls"));
  document.querySelector("input")?.select();
  document.querySelector("input")?.focus();
}

/** @type {Record<string, () => void>} */
const actions = {
  1: () => go(address("")),
  2: () => go(address("calls")),
  3: () => go(address("runs")),
  "/": search,
  j: () => move(1),
  k: () => move(-1),
  Escape: () => here().call && go(changed({})),
};

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const inField = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
  if (inField ? key !== "Escape" : !Object.hasOwn(actions, key)) return;
  event.preventDefault();
  if (inField) target.blur();
  else actions[key]();
}
