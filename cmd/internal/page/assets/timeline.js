// The timeline: every frame in wire order, each of which opens in place.
/** @import { Frame, FrameLink, Session } from "./data.js" */
import { emptyState, keyHints } from "./chrome.js";
import { ChunkedList } from "./chunks.js";
import { rowDetail } from "./detail.js";
import { button, el } from "./dom.js";
import { Filters } from "./filters.js";
import { counted, grouped } from "./format.js";
import { frameCells, scrollToMarks } from "./frame.js";
import { Rows } from "./rows.js";
import { folded } from "./search.js";
import { Strip } from "./strip.js";

/** @type {Record<string, number>} */
const rowSteps = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1, PageDown: 20, PageUp: -20, End: Infinity, Home: -Infinity };

export class Timeline {
  #session;
  #rows;
  #link;
  #filters;
  #strip;
  #list = new ChunkedList((position) => this.#item(position));
  #rowBox = el("input", { class: "go", inputmode: "numeric", enterkeyhint: "go", placeholder: "Go to row", "aria-label": "Go to row" });
  #count = el("p", { class: "count", role: "status" });
  #clear = button("link", () => this.#clearFilters(), "Clear the filters");
  #nothing = emptyState("No frame to show.");
  /** @type {number[]} The indexes of the rows that are listed, in wire order. */
  #visible = [];
  /** @type {Set<number>} Those that the filters would hide, but that the reader went to. */
  #guests = new Set();
  /** The position in #visible that the keys move from. */
  #cursor = 0;
  /** The index of the row that last had the focus, or -1. */
  #chosen = -1;
  /** @type {Map<number, boolean>} The open rows, and whether each shows its whole call. */
  #open = new Map();
  #asCall = false;
  /** @type {Set<number>} */
  #caught = new Set();

  /**
   * @param {Session} session
   * @param {FrameLink} link
   */
  constructor(session, link) {
    this.#session = session;
    this.#rows = new Rows(session);
    this.#link = link;
    this.#filters = new Filters({ frames: this.#rows.all, atoms: session.atoms }, () => this.#filtered());
    this.#filters.element.append(this.#rowBox);
    this.#strip = new Strip(session.frames, (index) => this.show(index));
    const keys = keyHints({ "/": "search", g: "go to row", "j k": "move", enter: "open" });
    this.element = el("div", "timeline",
      this.#strip.element, this.#filters.element, el("div", "status", this.#count, this.#clear, keys), this.#list.element, this.#nothing);
    this.element.style.setProperty("--digits", String(String(session.frames.length).length));
    this.#list.element.addEventListener("keydown", (event) => {
      if (event.target instanceof Element && event.target.matches(".row")) this.move(event);
    });
    this.#filters.element.addEventListener("keydown", (event) => this.#leaveFilters(event));
    this.#rowBox.addEventListener("input", () => this.#rowBox.setCustomValidity(""));
    this.#refresh();
  }

  focusSearch() {
    this.#enter(this.#filters.search);
  }

  focusRowBox() {
    this.#enter(this.#rowBox);
  }

  /**
   * Moves from the cursor, or to the first row on the screen if the cursor has been scrolled away from.
   * @param {KeyboardEvent} event
   */
  move(event) {
    const step = rowSteps[event.key];
    if (!step || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const place = this.#place();
    const moves = !Number.isFinite(step) || (place === this.#cursor && this.#list.element.contains(document.activeElement));
    this.#focus(place + (moves ? step : 0));
  }

  /**
   * Opens a frame and goes to it. The filters stay, and make an exception for it.
   * @param {number} index
   */
  show(index, asCall = this.#open.get(index) ?? false) {
    this.#open.set(index, asCall);
    if (!this.#visible.includes(index)) this.#guests.add(index);
    this.#refresh();
    const position = this.#visible.indexOf(index);
    this.#row(position)?.scrollIntoView({ block: "start" });
    this.#focus(position);
    scrollToMarks(this.#list.item(position) ?? this.element);
  }

  /** @param {number[]} indexes The frames that failed checks point to. */
  markCaught(indexes) {
    this.#caught = new Set(indexes);
    this.#refresh();
  }

  /** @param {HTMLInputElement} box */
  #enter(box) {
    // A box that sticks to the screen is in sight already, and a browser would scroll to where it came from.
    const { top, bottom } = box.getBoundingClientRect();
    box.focus({ preventScroll: top >= 0 && bottom <= innerHeight });
    box.select();
  }

  /** @param {KeyboardEvent} event */
  #leaveFilters(event) {
    const { key, target } = event;
    if (event.isComposing || !(target instanceof HTMLElement)) return;
    if (key === "Escape") {
      target.blur();
      this.#focus(this.#place());
    } else if (target === this.#filters.search && (key === "Enter" || key === "ArrowDown")) this.#focus(0);
    else if (target === this.#rowBox && key === "Enter") this.#goToRow();
    else return;
    event.preventDefault();
  }

  /** In a bout each atom counts its own rows: the one meant is that of the filter, or else that of the reader's place. */
  #goToRow() {
    const { frames, proxied, atoms } = this.#session;
    const atom = this.#filters.atom || (this.#rows.all[this.#visible[this.#place()]] ?? frames[0])?.atom;
    /** @param {Frame} frame */
    const counts = (frame) => proxied || frame.atom === atom;
    const wanted = Number(this.#rowBox.value.replace(/[\s,]/g, ""));
    const index = frames.findIndex((frame) => frame.row === wanted && counts(frame));
    if (index >= 0) {
      this.#rowBox.value = "";
      this.show(index);
      return;
    }
    const last = frames.findLast(counts)?.row;
    const where = (!proxied && atoms.find(({ id }) => id === atom)?.title) || "This page";
    this.#rowBox.setCustomValidity(last ? `${where} has rows 1 to ${grouped(last)}.` : `${where} has no rows.`);
    this.#rowBox.reportValidity();
  }

  #clearFilters() {
    this.#filters.clear();
    this.#filtered();
    this.#focus(this.#place());
  }

  /** New filters start at their first row. With none left, the reader's row is shown among its neighbours. */
  #filtered() {
    this.#guests.clear();
    this.#refresh();
    if (!this.#filters.active && this.#cursor > 0) this.#row(this.#cursor)?.scrollIntoView({ block: "center" });
    else if (this.element.getBoundingClientRect().top < 0) this.element.scrollIntoView();
  }

  #refresh() {
    const { frames } = this.#session;
    const passed = new Set(this.#filters.apply());
    this.#visible = this.#rows.order.filter((index) => passed.has(index) || this.#guests.has(index));
    this.#cursor = Math.max(0, this.#visible.indexOf(this.#chosen));
    const passedFrames = [...passed].filter((index) => index < frames.length);
    const [stderr, guests] = [passed.size - passedFrames.length, this.#guests.size];
    const cut = this.#filters.search.value ? frames.filter(({ body, shown, answer }) => body.omitted ?? shown?.omitted ?? answer?.omitted).length : 0;
    this.#count.textContent = [
      passedFrames.length < frames.length && `${grouped(passedFrames.length)} of `, counted(frames.length, "frame"),
      stderr > 0 && `, and stderr in ${counted(stderr, "place")}`,
      guests > 0 && `; ${grouped(guests)} more that you went to`,
      cut > 0 && `; the end of ${counted(cut, "long frame")} is not on this page to search`,
    ].filter(Boolean).join("");
    this.#clear.hidden = !this.#filters.active;
    this.#nothing.hidden = this.#visible.length > 0;
    this.#list.reset(this.#visible.length);
    this.#list.item(this.#cursor);
    this.#strip.draw(passedFrames, this.#caught);
  }

  /** The cursor while its row is on the screen, and else the first row that is. */
  #place() {
    const top = Math.max(0, this.#filters.element.getBoundingClientRect().bottom);
    const box = this.#list.item(this.#cursor)?.getBoundingClientRect();
    return box && box.bottom > top && box.top < innerHeight ? this.#cursor : this.#list.firstBelow(top);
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

  /**
   * A row of stderr shows the line that was searched for.
   * @param {Frame} frame
   */
  #asFound(frame) {
    const [word] = this.#filters.words;
    const line = word && frame.kind === "stderr" && frame.body.text.split(/\r?\n/).find((text) => folded(text).includes(word));
    return line ? { ...frame, gist: line.slice(0, 200) } : frame;
  }

  /** @param {number} position */
  #item(position) {
    const index = this.#visible[position];
    /** @param {boolean} asCall */
    const choose = (asCall) => {
      this.#open.set(index, (this.#asCall = asCall));
      sync();
      scrollToMarks(item);
      const pressed = item.querySelector("[aria-pressed=true]");
      if (pressed instanceof HTMLElement) pressed.focus();
    };
    const sync = () => {
      const asCall = this.#open.get(index);
      row.setAttribute("aria-expanded", String(asCall !== undefined));
      row.nextElementSibling?.remove();
      if (asCall === undefined) return;
      const detail = rowDetail(this.#rows, index, this.#link, asCall, choose);
      this.#filters.highlight(detail);
      row.after(detail);
    };
    const row = button("row", () => {
      if (!this.#open.delete(index)) this.#open.set(index, this.#asCall);
      sync();
      scrollToMarks(item);
    }, ...frameCells(this.#asFound(this.#rows.all[index]), this.#caught.has(index)));
    this.#filters.highlight(row);
    // The list is one stop for Tab, at the cursor.
    row.tabIndex = position === this.#cursor ? 0 : -1;
    const className = [this.#caught.has(index) && "caught", this.#guests.has(index) && "guest"].filter(Boolean).join(" ");
    const item = el("div", { role: "listitem", class: className }, this.#heading(position), row);
    item.addEventListener("focusin", () => {
      [this.#cursor, this.#chosen] = [position, index];
      for (const other of this.#list.element.querySelectorAll(".row[tabindex='0']")) other.setAttribute("tabindex", "-1");
      row.tabIndex = 0;
    });
    sync();
    return item;
  }

  /**
   * In a bout each atom has its own server and row numbers, so its title stands above its first row.
   * @param {number} position
   */
  #heading(position) {
    const [before, frame] = [position - 1, position].map((at) => this.#rows.all[this.#visible[at]]);
    if (this.#session.proxied || (before?.atom === frame.atom && (frame.row !== 1 || before.kind === "stderr"))) return null;
    const atom = this.#session.atoms.find(({ id }) => id === frame.atom);
    return atom && el("h3", "round", atom.title, el("code", {}, atom.id));
  }
}
