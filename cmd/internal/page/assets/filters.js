// The timeline's search box and filters.
/** @import { Frame, Session } from "./data.js" */
import { el, spelledOut } from "./dom.js";
import { unanswered } from "./frame.js";

const maxMarks = 1000;

/** @type {Record<string, (frame: Frame) => boolean>} */
const kinds = {
  "Tool calls": (frame) => frame.method === "tools/call",
  Listings: (frame) => frame.method === "tools/list",
  Notifications: (frame) => frame.kind === "notification",
  "Touched by the house": (frame) => Boolean(frame.action ?? frame.answer),
  "Errors and oddities": (frame) => Boolean(frame.failed ?? frame.odd) || unanswered(frame),
};

/**
 * @param {string} label
 * @param {string} all The first option, which filters nothing.
 * @param {[value: string, text: string][]} options
 */
const picker = (label, all, options) =>
  el("select", { "aria-label": label }, new Option(all, ""), ...options.map(([value, text]) => new Option(spelledOut(text), value)));

/** @param {Frame} frame */
const searchText = (frame) =>
  [frame.method, frame.tool, frame.gist, frame.action, frame.reason, frame.odd, frame.body.text, frame.shown?.text, frame.answer?.text]
    .join("\n").toLowerCase();

export class Filters {
  search = el("input", { type: "search", placeholder: "Search every frame", "aria-label": "Search", spellcheck: "false" });
  #frames;
  #pickers;
  /** @type {string[]} */
  #texts = [];

  /**
   * @param {Session} session
   * @param {() => void} changed
   */
  constructor({ frames, atoms }, changed) {
    const tools = [...new Set(frames.flatMap((frame) => frame.tool ?? []))].toSorted();
    this.#frames = frames;
    this.#pickers = {
      kind: picker("Kind", "All kinds", Object.keys(kinds).map((name) => [name, name])),
      from: picker("Sender", "Both sides", [["seat", "From the seat"], ["target", "From the server"]]),
      tool: picker("Tool", "All tools", tools.slice(0, 1000).map((name) => [name, name])),
      atom: picker("Atom", "All atoms", atoms.map(({ id, title }) => [id, title])),
    };
    this.element = el("div", { class: "filters", role: "search" }, this.search, ...Object.values(this.#pickers));
    this.element.addEventListener("input", changed);
  }

  clear() {
    for (const control of [this.search, ...Object.values(this.#pickers)]) control.value = "";
  }

  #words() {
    return this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
  }

  /**
   * Marks the words of the search in the wire text below an element.
   * @param {Element} element
   */
  highlight(element) {
    const words = this.#words().map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
    if (words.length === 0) return;
    const pattern = new RegExp(`(${words.join("|")})`, "i");
    for (const node of [...element.querySelectorAll("bdi")].flatMap((text) => [...text.childNodes])) {
      const parts = node instanceof Text ? node.data.split(pattern) : [];
      if (parts.length > 1 && parts.length < maxMarks) node.replaceWith(...parts.map((part, i) => (i % 2 ? el("mark", {}, part) : part)));
    }
  }

  /** The indexes of the frames that pass. Each word of the search must occur. */
  apply() {
    const words = this.#words();
    const [kind, from, tool, atom] = Object.values(this.#pickers).map((control) => control.value);
    return [...this.#frames.keys()].filter((index) => {
      const frame = this.#frames[index];
      if ((kind && !kinds[kind](frame)) || (from && frame.from !== from)) return false;
      if ((tool && frame.tool !== tool) || (atom && frame.atom !== atom)) return false;
      return words.every((word) => (this.#texts[index] ??= searchText(frame)).includes(word));
    });
  }
}
