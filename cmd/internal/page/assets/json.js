// Lays JSON out without parsing it, so that big integers, repeated keys and a cut end all stay as they are.
/** @import { Body } from "./data.js" */
import { button, el, fragment, hiddenRuns, wireText } from "./dom.js";
import { grouped } from "./format.js";

/** @typedef {{depth: number, tokens: string[]}} Line */

const maxIndent = 16;
/** Past this many lines, the rest of a body is one plain block. */
const maxLines = 3000;
/** Past this many characters, the rest is drawn on demand. */
const maxAtOnce = 256 << 10;

/** @param {string} text */
const jsonTokens = (text) => text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*\\?"?|\{\}|\[\]|[{}[\],:]|[^ \t\r\n"{}[\],:]+/gs);

/**
 * The text of one value within valid JSON, or null. Of a repeated key it is the last, as for JSON.parse.
 * @param {string} text
 * @param {...(string | number)} path
 * @returns {string | null}
 */
export function jsonAt(text, ...path) {
  if (path.length === 0) return text;
  let [depth, start, position] = [0, 0, 0];
  /** @type {string | null} */
  let found = null;
  /** @type {string | null} */
  let key = null;
  for (const { 0: token, index } of jsonTokens(text)) {
    if (depth === 1 && token === ":") [key, start] = [JSON.parse(text.slice(start, index)), index + 1];
    if (depth === 1 && ",]}".includes(token)) {
      if ((key ?? position) === path[0]) found = text.slice(start, index).trim();
      [start, position] = [index + 1, position + 1];
    }
    if ((token === "{" || token === "[") && depth++ === 0) start = index + 1;
    if (token === "}" || token === "]") depth--;
  }
  return found ? jsonAt(found, ...path.slice(1)) : null;
}

/**
 * JSON in which hidden characters have JSON's own escapes, so that however it is copied it means the same.
 * @param {string} text
 */
const jsonText = (text) => el("bdi", {}, fragment(text.split(hiddenRuns).map((part, i) => {
  if (i % 2 === 0) return new Text(part);
  if (/\p{Surrogate}|\r/u.test(part)) return wireText(part); // no string of valid JSON holds these
  const escapes = part.split("").map((unit) => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`);
  return el("span", { class: "escape", title: "Invisible or control characters, spelled out" }, escapes.join(""));
})));

/**
 * @param {string} text
 * @param {(text: string) => HTMLElement} draw
 */
function startOf(text, draw) {
  if (text.length <= maxAtOnce) return draw(text);
  const more = button("copy", () => box.replaceWith(draw(text)), `Show the other ${grouped(text.length - maxAtOnce)} characters`);
  const box = el("div", {}, draw(text.slice(0, maxAtOnce)), el("p", "cut", more));
  return box;
}

/** @param {string} text */
export const textView = (text) => startOf(text, (shown) => el("pre", "code", wireText(shown)));

/**
 * Lays out a recorded JSON text.
 * @param {string} text
 * @param {boolean} asWritten Whether its strings keep their needless escapes.
 */
export function jsonView(text, asWritten = false) {
  const plain = asWritten ? text : text.replace(/(?:\\u[0-9a-fA-F]{4}){1,998}|\\[\\/]/g, (escapes) => JSON.stringify(JSON.parse(`"${escapes}"`)).slice(1, -1));
  return bodyView({ text: plain, size: text.length, json: true });
}

/** @param {string} text */
function splitLines(text) {
  /** @type {Line[]} */
  const lines = [];
  let depth = 0;
  let fresh = true;
  for (const match of jsonTokens(text)) {
    const [token] = match;
    if (token === "}" || token === "]") [depth, fresh] = [depth - 1, true];
    if (fresh && lines.length === maxLines) return { lines, rest: text.slice(match.index) };
    if (fresh) lines.push({ depth, tokens: [] });
    lines.at(-1)?.tokens.push(token);
    if (token === "{" || token === "[") depth++;
    fresh = token === "{" || token === "[" || token === ",";
  }
  return { lines, rest: "" };
}

/** @param {Line} line */
const lineKey = (line) => line.depth + line.tokens.join("").replace(/,$/, "");

/**
 * @param {string} token
 * @param {string | undefined} next
 */
function tokenNode(token, next) {
  if (token === ":") return ": ";
  if (/^[{}[\],]/.test(token)) return token;
  return el("span", next === ":" ? "key" : token.startsWith('"') ? "string" : "literal", jsonText(token));
}

/**
 * @param {Body} body
 * @param {Body} [other] A version to compare with: the lines that it lacks are marked.
 */
export const bodyView = (body, other) => (body.json ? startOf(body.text, (text) => layOut(text, other)) : textView(body.text));

/**
 * @param {string} text
 * @param {Body} [other]
 */
function layOut(text, other) {
  const { lines, rest } = splitLines(text);
  const shared = other && new Set(splitLines(other.text).lines.map(lineKey));
  const nodes = lines.map((line) => {
    const tokens = line.tokens.map((token, i) => tokenNode(token, line.tokens[i + 1]));
    const node = el("span", shared && !shared.has(lineKey(line)) ? "line differs" : "line", ...tokens);
    node.style.setProperty("--depth", String(Math.min(line.depth, maxIndent)));
    return node;
  });
  return el("pre", "code", fragment(nodes), rest && jsonText(rest));
}
