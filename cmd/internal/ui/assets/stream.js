// The timeline as a column of stretches. One that is far from the screen keeps only its two keys and its height.
/** @import { Damage, Params, Row } from "./api.js" */
import { el } from "../../page/assets/dom.js";
import { ask, pageRows } from "./api.js";
import { reconcile } from "./parts.js";
import { keepingFocus, markOpenCall, rowCache } from "./rows.js";

/**
 * The calls from one key up to another, where "" is no bound.
 * @typedef {{element: HTMLElement, from: string, before: string, rows: Row[], count: number,
 *   near: boolean, seen: boolean, busy: boolean, stale: boolean}} Part
 * @typedef {{count: number, whole: boolean, searching: string, damaged: Damage[], error: unknown}} Progress
 */

/**
 * Runs a change that leaves the rows on the screen where they are, unless the list's start is there too.
 * @param {HTMLElement} list
 * @param {() => void} change
 */
function steadily(list, change) {
  const rows = list.getBoundingClientRect().top < 0 ? [...list.querySelectorAll("[data-call]")] : [];
  const anchors = rows.map((row) => ({ row, top: row.getBoundingClientRect().top })).filter(({ top }) => top >= 0 && top < innerHeight);
  keepingFocus(change);
  const anchor = anchors.find(({ row }) => row.isConnected);
  if (anchor) scrollBy(0, anchor.row.getBoundingClientRect().top - anchor.top);
}

/**
 * @param {Params} question
 * @param {(row: Row, fresh: boolean) => HTMLElement} draw A fresh row is one that came while its neighbours were shown.
 * @param {(progress: Progress) => void} report
 */
export function callStream(question, draw, report) {
  const element = el("div", "stream");
  /** @type {Map<Element, Part>} */
  const parts = new Map();
  /** @type {Map<string, Damage>} */
  const damaged = new Map();
  let [live, closed] = [false, false];
  const cache = rowCache((row) => draw(row, live));

  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      const part = parts.get(target);
      if (!part) continue;
      part.near = isIntersecting;
      if (isIntersecting) void load(part);
      else paint(part, []);
    }
    cache.sweep();
  }, { rootMargin: "1000px 0px" });

  /**
   * @param {string} from
   * @param {string} before
   */
  function newPart(from, before) {
    /** @type {Part} */
    const part = { element: el("div", "stretch"), from, before, rows: [], count: 0, near: false, seen: false, busy: false, stale: false };
    parts.set(part.element, part);
    observer.observe(part.element);
    return part;
  }

  /**
   * @param {Part} part
   * @param {Row[]} rows
   */
  function paint(part, rows, count = part.count) {
    Object.assign(part, { rows, count });
    part.element.style.setProperty("--rows", String(count));
    reconcile(part.element, rows.map(cache.get));
    markOpenCall(part.element);
  }

  /**
   * Gives a part its rows. What lies past next becomes a part of its own, with those of the old rows that belong there.
   * @param {Part} part
   * @param {Row[]} rows
   * @param {string} next
   */
  function fill(part, rows, next) {
    if (next) {
      const [rest, older] = [newPart(part.from, next), part.rows.filter(({ key }) => key < next)];
      part.element.after(rest.element);
      paint(rest, older, part.rows.length > 0 ? older.length : Math.max(0, part.count - rows.length));
      part.from = next;
    }
    live = part.seen && part.rows.length === part.count;
    paint(part, part.near ? rows : [], rows.length);
    [live, part.seen] = [false, true];
    cache.sweep();
  }

  /**
   * @param {string} searching The time that a search has reached, or "".
   * @param {unknown} [error]
   */
  function tell(searching, error) {
    const all = [...parts.values()];
    report({ count: all.reduce((sum, { count }) => sum + count, 0), whole: all.every(({ seen }) => seen), searching, damaged: [...damaged.values()], error });
  }

  /**
   * Asks until a part has a page of rows, since each answer covers only a moment's work.
   * @param {Part} part
   * @param {Row[]} found
   * @returns {Promise<void>}
   */
  async function gather(part, found = [], before = part.before) {
    const stretch = await ask("calls", { ...question, from: part.from, before });
    if (closed) return;
    const rows = [...found, ...stretch.rows];
    for (const damage of stretch.damaged) damaged.set(damage.file, damage);
    if (!stretch.next || rows.length >= pageRows) {
      steadily(element, () => fill(part, rows, stretch.next));
      tell("");
      return;
    }
    if (!part.seen && part.count <= rows.length) paint(part, rows, rows.length);
    if (!part.seen) tell(stretch.reached);
    if (element.isConnected) await gather(part, rows, stretch.next);
  }

  /** @param {Part} part */
  async function load(part) {
    part.stale = part.busy;
    if (part.busy) return;
    part.busy = true;
    await gather(part).catch((error) => closed || tell("", error));
    part.busy = false;
    if (part.stale && part.near && !closed) await load(part);
  }

  element.append(newPart("", "").element);
  return {
    element,
    /** A call anywhere may have had its reply, or have been pruned. */
    async refresh() {
      await Promise.all([...parts.values()].filter(({ near }) => near).map(load));
    },
    close() {
      closed = true;
      observer.disconnect();
    },
  };
}
