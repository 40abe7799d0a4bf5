// Building elements. Text only ever becomes a text node, with its hidden characters spelled out.
/** @import { Fact } from "./data.js" */

/** @typedef {Node | string | null | undefined | false} Child */

const stackingMark = String.raw`[\p{Mn}\p{Me}\u1160-\u11FF]`;

/**
 * What a person cannot see, by the rule of the Go package inert: controls, format characters, every space
 * but the plain one, what is drawn as nothing, and marks that have no letter or stack over other lines.
 */
const unseen = String.raw`[^\p{L}\p{M}\p{N}\p{P}\p{S} \n\t]|[\p{DI}\p{VS}\u2800]|${stackingMark}(?<=^${stackingMark}|${stackingMark}{4})`;

/** Splitting at it puts the hidden runs at the odd positions. */
export const hiddenRuns = new RegExp(`((?:${unseen})(?:${unseen}|${stackingMark}){0,999})`, "u");

/** @type {Record<string, string>} */
const shortSpellings = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/**
 * The lone surrogates from DC80 stand for bytes that are not UTF-8.
 * @param {string} hidden
 */
const spellHidden = (hidden) => hidden.replace(/./gsu, (character) => {
  const code = character.codePointAt(0) ?? 0;
  if (code >= 0x80 && (code < 0xdc80 || code > 0xdcff)) return `\\u{${code.toString(16).toUpperCase().padStart(4, "0")}}`;
  return shortSpellings[character] ?? `\\x${(code & 0xff).toString(16).padStart(2, "0")}`;
});

/**
 * A text for where no element can stand, as in a title.
 * @param {string} text
 */
export const spelledOut = (text) =>
  /[^ -~]/.test(text) ? text.split(hiddenRuns).map((part, i) => (i % 2 ? spellHidden(part) : part)).join("") : text;

/** @param {Child[]} children */
const present = (children) => children.flatMap((child) => (child ? [typeof child === "string" ? spelledOut(child) : child] : []));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string>} attributes A string is the class.
 * @param {...Child} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value) element.setAttribute(name, spelledOut(value));
  }
  element.append(...present(children));
  return element;
}

/**
 * Holds more nodes than a call can take as arguments.
 * @param {Child[]} children
 */
export function fragment(children) {
  const all = document.createDocumentFragment();
  for (const child of present(children)) all.append(child);
  return all;
}

/**
 * @param {string | Record<string, string>} attributes
 * @param {() => void} action
 * @param {...Child} children
 */
export function button(attributes, action, ...children) {
  const element = el("button", attributes, ...children);
  element.addEventListener("click", action);
  return element;
}

/**
 * A disclosure whose content is built when it first opens.
 * @param {string} className
 * @param {Child[]} summary
 * @param {() => Child[]} build
 */
export function disclosure(className, summary, build, open = false) {
  const details = el("details", className, el("summary", {}, ...summary));
  const fill = () => details.append(fragment(build()));
  details.open = open;
  if (open) fill();
  else details.addEventListener("toggle", fill, { once: true });
  return details;
}

/**
 * The sign that stands for some characters. copy.js puts those back.
 * @param {string} sign
 * @param {string} recorded
 */
export function standIn(sign, recorded, className = "escape") {
  const span = el("span", { class: className, title: "Invisible or control characters, spelled out" }, sign);
  span.dataset.recorded = JSON.stringify(recorded);
  return span;
}

/** @param {string} text */
const withStandIns = (text) => fragment(text.split(hiddenRuns).map((part, i) => (i % 2 ? standIn(spellHidden(part), part) : new Text(part))));

/**
 * Text from the wire, in which hidden characters stand out. It keeps its line breaks and tabs.
 * @param {string} text
 */
export const wireText = (text) => el("bdi", {}, withStandIns(text));

/**
 * The same for a name or a value on one line, in which those are spelled out too.
 * @param {string} text
 */
export const wireLine = (text) =>
  el("bdi", {}, fragment(text.split(/([\n\t]+)/).map((part, i) => (i % 2 ? standIn(spellHidden(part), part, "blank") : withStandIns(part)))));

/**
 * @param {string} tone
 * @param {string} text
 */
export const badge = (tone, text) => el("span", `badge ${tone}`, text);

/**
 * @param {string} className
 * @param {Fact[]} facts
 */
export const factList = (className, facts) =>
  el("dl", className, ...facts.map(({ label, value }) => el("div", {}, el("dt", {}, label), el("dd", {}, wireLine(value)))));

/**
 * Sets shares from 0 to 1 as custom properties, for the style sheet to draw.
 * @param {HTMLElement} element
 * @param {Record<string, number>} shares
 */
export function withShares(element, shares) {
  for (const [name, share] of Object.entries(shares)) element.style.setProperty(`--${name}`, `${share * 100}%`);
  return element;
}
