// Lays JSON out without parsing it, so that big integers, repeated keys and a cut end all stay as they are.
/** @import { Body } from "./data.js" */
import { el, fragment, wireText } from "./dom.js";

/** @typedef {{depth: number, tokens: string[]}} Line */

const maxIndent = 16;
/** Past this many lines, the rest of a body is one plain block. */
const maxLines = 3000;

/** @param {string} text */
function splitLines(text) {
  /** @type {Line[]} */
  const lines = [];
  let depth = 0;
  let fresh = true;
  for (const match of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*\\?"?|\{\}|\[\]|[{}[\],:]|[^\s"{}[\],:]+/gs)) {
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
  return el("span", next === ":" ? "key" : token.startsWith('"') ? "string" : "literal", wireText(token));
}

/**
 * @param {Body} body
 * @param {Body} [other] A version to compare with: the lines that it lacks are marked.
 */
export function bodyView(body, other) {
  if (!body.json) return el("pre", "code", wireText(body.text));
  const { lines, rest } = splitLines(body.text);
  const shared = other && new Set(splitLines(other.text).lines.map(lineKey));
  const nodes = lines.map((line) => {
    const tokens = line.tokens.map((token, i) => tokenNode(token, line.tokens[i + 1]));
    const node = el("span", shared && !shared.has(lineKey(line)) ? "line differs" : "line", ...tokens);
    node.style.setProperty("--depth", String(Math.min(line.depth, maxIndent)));
    return node;
  });
  return el("pre", "code", fragment(nodes), rest && wireText(rest));
}
