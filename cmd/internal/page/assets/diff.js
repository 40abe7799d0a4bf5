// A text with the words that came and went.
/** @import { Span } from "./data.js" */
import { el, fragment, standIn, wireText } from "./dom.js";

/** @param {string} blank */
const blankSign = (blank) => (blank === "\n" ? fragment([standIn("↵", "", "blank"), blank]) : standIn(blank === " " ? "␣" : "⇥", blank, "blank"));

/**
 * Words that came or went, with a sign for each line break, and for each space where there is nothing else.
 * @param {string} text
 */
const changedWords = (text) =>
  fragment(text.split(/[^ \t\n]/.test(text) ? /(\n)/ : /([ \t\n])/).map((part, i) => (i % 2 ? blankSign(part) : part && wireText(part))));

/**
 * @param {Span[]} spans
 * @param {Span["op"]} [without] What to leave out, for one side of the diff.
 */
export const diffText = (spans, without) =>
  fragment(spans.map(({ op, text }) => op !== without && (op === "same" ? wireText(text) : el(op === "added" ? "ins" : "del", {}, changedWords(text)))));
