// Building elements. Text only ever becomes a text node.
/** @import { Fact } from "./data.js" */

/** @typedef {Node | string | null | undefined | false} Child */

/** @param {Child[]} children */
const present = (children) => children.flatMap((child) => (child ? [child] : []));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string>} attributes A string is the class.
 * @param {...Child} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value) element.setAttribute(name, value);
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
 * Text from the wire, in which the escapes of hidden characters stand out.
 * @param {string} text
 */
export function wireText(text) {
  const parts = text.split(/((?:\\u\{[0-9A-F]{4,6}\}|\\x[0-9a-f]{2})+)/);
  const hidden = { class: "escape", title: "Invisible or control characters, spelled out" };
  return el("bdi", {}, fragment(parts.map((part, i) => (i % 2 ? el("span", hidden, part) : part))));
}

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
  el("dl", className, ...facts.map(({ label, value }) => el("div", {}, el("dt", {}, label), el("dd", {}, wireText(value)))));

/**
 * Sets shares from 0 to 1 as custom properties, for the style sheet to draw.
 * @param {HTMLElement} element
 * @param {Record<string, number>} shares
 */
export function withShares(element, shares) {
  for (const [name, share] of Object.entries(shares)) element.style.setProperty(`--${name}`, `${share * 100}%`);
  return element;
}
