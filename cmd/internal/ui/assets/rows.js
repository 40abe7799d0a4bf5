// The elements of calls in a list that changes.
/** @import { Row } from "./api.js" */
import { here } from "./address.js";

/**
 * Marks the row of the call that is open, among the rows below root.
 * @param {ParentNode} root
 */
export function markOpenCall(root) {
  const { call } = here();
  for (const row of root.querySelectorAll("[data-call]")) row.ariaCurrent = row.getAttribute("data-call") === call ? "true" : null;
}

/** @param {string} id */
export const rowOf = (id) => /** @type {HTMLElement | null} */ (document.querySelector(`main [data-call="${CSS.escape(id)}"]`));

/**
 * Runs a change after which the call that had the focus has it again, even in a new element.
 * @param {() => void} change
 */
export function keepingFocus(change) {
  const id = document.activeElement?.getAttribute("data-call");
  change();
  if (id) rowOf(id)?.focus({ preventScroll: true });
}

/**
 * Draws each call once, and again when it has changed.
 * @param {(row: Row) => HTMLElement} draw
 */
export function rowCache(draw) {
  /** @type {Map<string, {json: string, element: HTMLElement}>} */
  const known = new Map();
  return {
    /** @param {Row} row */
    get(row) {
      const json = JSON.stringify(row);
      let entry = known.get(row.id);
      if (entry?.json !== json) known.set(row.id, (entry = { json, element: draw(row) }));
      entry.element.dataset.call = row.id;
      return entry.element;
    },
    /** Forgets those that have left their list. */
    sweep() {
      for (const [id, { element }] of known) if (!element.parentNode) known.delete(id);
    },
  };
}
