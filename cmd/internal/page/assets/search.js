// Finding words however they are spelled: as a person types them, as JSON escapes them, or as the page shows them.
import { el, hiddenRuns } from "./dom.js";

const maxMarks = 1000;

/**
 * One spelling for all of those. JSON within JSON doubles its backslashes, so any number of them count as one.
 * @param {string} text
 */
export const folded = (text) =>
  text.replace(/\\+(?:u([0-9a-f]{4})|u\{((?:10|[0-9a-f])?[0-9a-f]{4})\}|x([01][0-9a-f]|7f)|(["/]))?/gi, (_, unit, point, control, sign) => {
    const hex = unit ?? point ?? control;
    return hex ? String.fromCodePoint(parseInt(hex, 16)) : (sign ?? "\\");
  }).toLowerCase().normalize();

/**
 * Only the plain space parts words: any other is something to find.
 * @param {string} query
 */
export const searchWords = (query) => query.split(/[ \t]+/).filter(Boolean).map(folded);

/**
 * Marks some folded words in the wire text below an element.
 * @param {Element} element
 * @param {string[]} words
 */
export function markWords(element, words) {
  if (words.length === 0) return;
  for (const span of element.querySelectorAll(".escape")) {
    const hidden = folded(span.textContent ?? "");
    if (words.some((word) => word.includes(hidden))) span.replaceChildren(el("mark", {}, span.textContent));
  }
  const pieces = words.flatMap((word) => word.split(hiddenRuns).filter((part, i) => part && i % 2 === 0));
  if (pieces.length === 0) return;
  const spellings = pieces.map((piece) => piece.replace(/[$()*+.?[\\\]^{|}"]/g, (sign) => ({ "\\": "\\\\{1,8}", '"': '\\\\{0,7}"' })[sign] ?? `\\${sign}`));
  const pattern = new RegExp(`(${spellings.join("|")})`, "i");
  for (const node of [...element.querySelectorAll("bdi")].flatMap((text) => [...text.childNodes])) {
    const parts = node instanceof Text ? node.data.split(pattern) : [];
    if (parts.length < 2) continue;
    const marked = parts.slice(0, maxMarks).map((part, i) => (i % 2 ? el("mark", {}, new Text(part)) : part));
    node.replaceWith(...marked, parts.slice(maxMarks).join(""));
  }
}
