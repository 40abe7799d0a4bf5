// The timeline: every frame in wire order, each of which opens in place.
/** @import { FrameLink, Session } from "./data.js" */
import { emptyState } from "./chrome.js";
import { ChunkedList } from "./chunks.js";
import { Filters } from "./filters.js";
import { button, el } from "./dom.js";
import { counted, grouped } from "./format.js";
import { frameCells, frameDetail, scrollToMarks } from "./frame.js";
import { Strip } from "./strip.js";

/** @type {Record<string, number>} */
const rowSteps = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1, PageDown: 20, PageUp: -20, End: Infinity, Home: -Infinity };

export class Timeline {
  #session;
  #link;
  #filters;
  #strip;
  #list = new ChunkedList((position) => this.#item(position));
  #count = el("p", { class: "count", role: "status" });
  #nothing = emptyState("No frame to show.");
  /** @type {number[]} The indexes of the frames that pass the filters. */
  #visible = [];
  /** The position in #visible that the keys move from. */
  #cursor = 0;
  /** @type {Set<number>} */
  #open = new Set();
  /** @type {Set<number>} */
  #caught = new Set();

  /**
   * @param {Session} session
   * @param {FrameLink} link
   */
  constructor(session, link) {
    this.#session = session;
    this.#link = link;
    this.#filters = new Filters(session, () => {
      this.#refresh();
      if (this.element.getBoundingClientRect().top < 0) this.element.scrollIntoView();
    });
    this.#strip = new Strip(session.frames, (index) => this.show(index));
    const keys = el("p", "keys", el("kbd", {}, "/"), "search", el("kbd", {}, "j"), el("kbd", {}, "k"), "move", el("kbd", {}, "enter"), "open");
    this.element = el("div", "timeline",
      this.#strip.element, this.#filters.element, el("div", "status", this.#count, keys), this.#list.element, this.#nothing);
    this.element.style.setProperty("--digits", String(String(session.frames.length).length));
    this.#list.element.addEventListener("keydown", (event) => {
      if (event.target instanceof Element && event.target.matches(".row")) this.move(event);
    });
    this.#filters.search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      this.#focus(0);
    });
    this.#refresh();
  }

  focusSearch() {
    this.#filters.search.focus();
    this.#filters.search.select();
  }

  /** @param {KeyboardEvent} event */
  move(event) {
    const step = rowSteps[event.key];
    if (!step || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.#focus(this.#cursor + (this.#list.element.contains(document.activeElement) ? step : 0));
  }

  /**
   * Opens a frame and goes to it, dropping the filters if they hide it.
   * @param {number} index
   */
  show(index) {
    if (!this.#visible.includes(index)) {
      this.#filters.clear();
      this.#refresh();
    }
    const position = this.#visible.indexOf(index);
    if (!this.#open.has(index)) this.#row(position)?.click();
    this.#row(position)?.scrollIntoView({ block: "start" });
    this.#focus(position);
  }

  /** @param {number[]} indexes The frames that failed checks point to. */
  markCaught(indexes) {
    this.#caught = new Set(indexes);
    this.#refresh();
  }

  #refresh() {
    const total = this.#session.frames.length;
    this.#visible = this.#filters.apply();
    const { length } = this.#visible;
    this.#cursor = 0;
    this.#count.textContent = (length < total ? `${grouped(length)} of ` : "") + counted(total, "frame");
    const cut = this.#filters.search.value && this.#session.frames.filter((frame) => frame.body.omitted).length;
    if (cut) this.#count.append(`; the end of ${counted(cut, "long frame")} is not on this page to search`);
    this.#nothing.hidden = length > 0;
    this.#list.reset(length);
    this.#strip.draw(this.#visible, this.#caught);
  }

  /** @param {number} position */
  #row(position) {
    return this.#list.item(position)?.querySelector("button");
  }

  /** @param {number} position */
  #focus(position) {
    const row = this.#row(Math.max(0, Math.min(position, this.#visible.length - 1)));
    row?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} position */
  #item(position) {
    const index = this.#visible[position];
    const frame = this.#session.frames[index];
    const sync = () => {
      row.setAttribute("aria-expanded", String(this.#open.has(index)));
      row.nextElementSibling?.remove();
      if (!this.#open.has(index)) return;
      const detail = frameDetail(frame, this.#link);
      this.#filters.highlight(detail);
      row.after(detail);
    };
    const row = button("row", () => {
      if (!this.#open.delete(index)) this.#open.add(index);
      sync();
      scrollToMarks(item);
    }, ...frameCells(frame, this.#caught.has(index)));
    this.#filters.highlight(row);
    // The list is one stop for Tab, at the cursor.
    row.tabIndex = position === this.#cursor ? 0 : -1;
    row.addEventListener("focus", () => {
      this.#cursor = position;
      for (const other of this.#list.element.querySelectorAll(".row[tabindex='0']")) other.setAttribute("tabindex", "-1");
      row.tabIndex = 0;
    });
    const item = el("div", { role: "listitem", class: this.#caught.has(index) ? "caught" : "" }, this.#heading(position), row);
    sync();
    return item;
  }

  /**
   * In a bout each atom has its own server and row numbers, so its title stands above its first frame.
   * @param {number} position
   */
  #heading(position) {
    const { frames, atoms, proxied } = this.#session;
    const frame = frames[this.#visible[position]];
    if (proxied || (frame.row > 1 && frames[this.#visible[position - 1]]?.atom === frame.atom)) return null;
    const atom = atoms.find(({ id }) => id === frame.atom);
    return atom && el("h3", "round", atom.title, el("code", {}, atom.id));
  }
}
