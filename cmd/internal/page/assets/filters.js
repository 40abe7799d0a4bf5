// The timeline's search box and filters.
/** @import { Frame, Session } from "./data.js" */
import { el } from "./dom.js";
import { grouped } from "./format.js";
import { unanswered } from "./frame.js";
import { folded, markWords, searchWords } from "./search.js";

const maxTools = 1000;
const errorsKind = "Errors and oddities";

/** @type {Record<string, (frame: Frame, pair: Frame | undefined) => boolean>} */
const kinds = {
  "Tool calls": (frame) => frame.method === "tools/call",
  Listings: (frame) => frame.method === "tools/list",
  Notifications: (frame) => frame.kind === "notification",
  Stderr: (frame) => frame.kind === "stderr",
  Whispers: (frame) => Boolean(frame.whisper),
  "Touched by the house": (frame) => Boolean(frame.action ?? frame.answer),
  [errorsKind]: (frame, pair) => Boolean(frame.failed ?? pair?.failed ?? frame.odd ?? frame.cancelled) || unanswered(frame),
};

/**
 * @param {string} label
 * @param {string} all The first option, which filters nothing.
 * @param {[value: string, text: string][]} options
 */
const picker = (label, all, options) =>
  el("select", { "aria-label": label }, new Option(all, ""),
    ...options.map(([value, text]) => Object.assign(el("option", {}, text), { value })));

/** @param {Frame} frame */
const searchText = (frame) => folded([
  frame.method, frame.tool, frame.gist, frame.action, frame.reason, frame.odd, frame.cancelled && "cancelled", frame.whisper && "whisper",
  frame.kind === "stderr" ? frame.kind : "", frame.body.text, frame.shown?.text, frame.answer?.text,
].join("\n"));

export class Filters {
  search = el("input", { type: "search", placeholder: "Search frames and stderr", "aria-label": "Search", spellcheck: "false" });
  #frames;
  #pickers;
  /** @type {string[]} */
  #texts = [];

  /**
   * @param {Pick<Session, "frames" | "atoms">} session
   * @param {() => void} changed
   */
  constructor({ frames, atoms }, changed) {
    const tools = [...new Set(frames.flatMap((frame) => frame.tool ?? []))].toSorted();
    this.#frames = frames;
    this.#pickers = {
      kind: picker("Kind", "All kinds", Object.keys(kinds).map((name) => [name, name])),
      from: picker("Sender", "Both sides", [["seat", "From the seat"], ["target", "From the server"]]),
      tool: picker("Tool", "All tools", tools.slice(0, maxTools).map((name) => [name, name])),
      atom: picker("Atom", "All atoms", atoms.map(({ id, title }) => [id, title])),
    };
    if (tools.length > maxTools) this.#pickers.tool.append(el("option", { disabled: "disabled" }, `Search for the other ${grouped(tools.length - maxTools)}`));
    this.element = el("div", { class: "filters", role: "search" }, this.search, ...Object.values(this.#pickers));
    for (const control of this.#controls()) control.addEventListener("input", changed);
  }

  #controls() {
    return [this.search, ...Object.values(this.#pickers)];
  }

  get active() {
    return this.#controls().some((control) => control.value);
  }

  get atom() {
    return this.#pickers.atom.value;
  }

  get words() {
    return searchWords(this.search.value);
  }

  clear() {
    for (const control of this.#controls()) control.value = "";
  }

  /**
   * Marks the words of the search in the wire text below an element.
   * @param {Element} element
   */
  highlight(element) {
    markWords(element, this.words);
  }

  /**
   * @param {number} index
   * @param {string} word
   */
  #holds(index, word) {
    return index in this.#frames && (this.#texts[index] ??= searchText(this.#frames[index])).includes(word);
  }

  /** The indexes of the frames that pass. Each word of the search must occur: for an error, in its request or its reply. */
  apply() {
    const { words } = this;
    const [kind, from, tool, atom] = Object.values(this.#pickers).map((control) => control.value);
    return [...this.#frames.keys()].filter((index) => {
      const frame = this.#frames[index];
      if ((kind && !kinds[kind](frame, this.#frames[frame.pair])) || (from && frame.from !== from)) return false;
      if ((tool && frame.tool !== tool) || (atom && frame.atom !== atom)) return false;
      return words.every((word) => this.#holds(index, word) || (kind === errorsKind && this.#holds(frame.pair, word)));
    });
  }
}
