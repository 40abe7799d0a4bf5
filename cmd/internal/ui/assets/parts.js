// The small parts that several screens show.
/** @import { Child } from "../../page/assets/dom.js" */
/** @import { Damage, Params, Row } from "./api.js" */
import { emptyState } from "../../page/assets/chrome.js";
import { copyButton } from "../../page/assets/copy.js";
import { badge, el, wireLine } from "../../page/assets/dom.js";
import { counted, grouped } from "../../page/assets/format.js";
import { address, changed } from "./address.js";

/**
 * A screen keeps its element while the store changes. One that has `follow` also keeps it when its parameters do.
 * @typedef {{element: HTMLElement, title: string, refresh: () => Promise<void>, follow?: (params: Params) => void}} Screen
 */

/** @type {Map<string, number>} */
const hues = new Map();

/**
 * The class that gives a server its colour, which it keeps while the page is open.
 * @param {string} server
 */
export function hue(server) {
  if (!hues.has(server)) hues.set(server, hues.size % 8);
  return `hue-${hues.get(server)}`;
}

/**
 * @param {string} href
 * @param {...Child} content
 */
export const link = (href, ...content) => el("a", { class: "link", href }, ...content);

/**
 * A link that j and k move to.
 * @param {string} className
 * @param {string} href
 * @param {...Child} content
 */
export const item = (className, href, ...content) => el("a", { class: `item ${className}`, href }, ...content);

/** @param {string} server */
export const serverTag = (server) => el("span", `tag ${hue(server)}`, wireLine(server));

/** @param {string} server */
export const serverLink = (server) => el("a", { href: address("server", { server }) }, serverTag(server));

export const runningBadge = () => badge("pass", "running");

/** @param {Row} row */
export const toneOf = ({ outcome, waiting }) =>
  (waiting ? "seat" : { ok: "pass", error: "fail", withheld: "house", cancelled: "skip", no_reply: "error" }[outcome]);

/** @param {Row} row */
export const outcomeBadge = (row) => badge(toneOf(row), row.waiting ? "waiting" : row.outcome.replace("_", " "));

/** @param {string} command */
export const commandLine = (command) => el("span", "command", el("code", {}, wireLine(command)), copyButton(() => command));

/**
 * @param {Child} label
 * @param {Child} title
 * @param {...Child} beside
 */
export const heading = (label, title, ...beside) => el("div", "heading", el("div", {}, el("p", "label", label), el("h1", {}, title)), ...beside);

/**
 * @param {string} title
 * @param {Child} aside
 * @param {...Child} content
 */
export const section = (title, aside, ...content) => el("section", "section", el("header", {}, el("h2", {}, title), aside), ...content);

/** @param {[label: string, value: Child, tone?: string][]} figures */
export const figureList = (figures) =>
  el("dl", "figures", ...figures.map(([label, value, tone = ""]) => el("div", {}, el("dt", "label", label), el("dd", tone, value))));

/** @type {Record<string, string>} */
export const periods = { "1h": "last hour", "24h": "last 24 hours", "7d": "last 7 days", "30d": "last 30 days", all: "whole store" };

/** @param {string} since */
export const periodName = (since) => (Object.hasOwn(periods, since) ? `in the ${periods[since]}` : `since ${since}`);

/** @param {string} chosen */
export const periodPicker = (chosen) =>
  el("nav", { class: "periods", "aria-label": "Period" }, ...Object.entries(periods).map(([since, name]) =>
    el("a", { href: changed({ since }), title: `The ${name}`, "aria-current": since === chosen ? "true" : "" }, since)));

/** @param {Damage[]} files */
export function damageList(files, open = false) {
  const most = 20;
  return files.length > 0 && el("details", { class: "damage error", open: open && files.length < 3 ? "open" : "" },
    el("summary", {}, `${counted(files.length, "recording")} could not be read whole, so calls may be missing here`),
    ...files.slice(0, most).map(({ file, why }) => el("p", {}, el("code", {}, wireLine(file)), ": ", wireLine(why))),
    files.length > most && el("p", {}, `mcp-arcade log names the other ${grouped(files.length - most)}.`));
}

/** @param {unknown} error */
export const trouble = (error) => el("div", { role: "alert" }, emptyState(error instanceof Error ? error.message : String(error)));

export const loading = () => el("p", "loading", "Reading the recordings…");

/**
 * A place that is drawn again only when its data has changed, and then keeps the focus.
 * @param {Child} [first]
 */
export function slot(first) {
  const element = el("div", "slot", first);
  const controls = () => [...element.querySelectorAll("a, button, summary")];
  let drawn = "";
  /**
   * @template T
   * @param {T} data
   * @param {(data: T) => Child[]} draw
   */
  function show(data, draw) {
    const json = JSON.stringify(data);
    if (json === drawn) return;
    const focused = document.activeElement;
    const place = focused ? controls().indexOf(focused) : -1;
    drawn = json;
    element.replaceChildren(...el("div", {}, ...draw(data)).childNodes);
    if (place < 0) return;
    const href = focused?.getAttribute("href");
    const heir = controls().find((control) => href && control.getAttribute("href") === href) ?? controls()[place];
    if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  }
  return { element, show };
}

/**
 * Gives a parent these children, and moves none that it already has in this order, so that the focus and a click survive.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 */
export function reconcile(parent, children) {
  const kept = new Set(/** @type {Element[]} */ (children));
  for (const child of Array.from(parent.children)) if (!kept.has(child)) child.remove();
  children.forEach((child, i) => parent.children[i] === child || parent.insertBefore(child, parent.children[i] ?? null));
}
