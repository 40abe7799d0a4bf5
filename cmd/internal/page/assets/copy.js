// Copying gives what was recorded, and never the page's spelling of it.
import { button } from "./dom.js";

/**
 * The older way to the clipboard, for where a browser refuses the newer.
 * @param {string} text
 */
function copyByCommand(text) {
  /** @param {ClipboardEvent} event */
  const give = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", give);
  const copied = document.execCommand("copy");
  removeEventListener("copy", give);
  return copied;
}

/**
 * A button that copies a text exactly, and says whether it could.
 * @param {() => string | Promise<string>} getText
 */
export function copyButton(getText, label = "Copy") {
  const shownFor = 2000;
  const attempt = async () => {
    const text = await getText();
    try {
      await navigator.clipboard.writeText(text);
    } catch (refusal) {
      if (!copyByCommand(text)) throw refusal;
    }
    return /\p{Surrogate}/u.test(text) ? "Copied, but for bytes that are not UTF-8" : "Copied";
  };
  const control = button({ class: "copy", type: "button", "aria-live": "polite" }, async () => {
    control.textContent = await attempt().catch(() => "Not copied: select the text instead");
    setTimeout(() => control.replaceChildren(label), shownFor);
  }, label);
  return control;
}

/** The selected text with each spelled character as itself, or null if it has none. */
function selectionAsRecorded() {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const spelled = [...document.querySelectorAll("[data-recorded]")].filter((span) => range.intersectsNode(span));
  if (spelled.length === 0) return null;
  const last = spelled[spelled.length - 1];
  if (last.contains(range.endContainer) && range.endOffset > 0) range.setEndAfter(last);
  if (spelled[0].contains(range.startContainer) && range.startOffset < (spelled[0].textContent?.length ?? 0)) range.setStartBefore(spelled[0]);

  // Only the browser knows where lines end, but it tidies white space. So it is given numbers, between
  // private characters that no text on the page holds unspelled.
  const shown = spelled.map((span) => span.textContent);
  spelled.forEach((span, i) => span.replaceChildren(`\uE000${i}\uE000`));
  const text = selection.toString();
  spelled.forEach((span, i) => span.replaceChildren(shown[i] ?? ""));
  return text.replace(/\uE000(\d+)\uE000/g, (_, i) => decodeRecorded(spelled[i]));
}

/** @param {Element} span */
const decodeRecorded = (span) => JSON.parse(span.getAttribute("data-recorded") ?? '""');

/** @param {DataTransfer | null} carrier */
function carryRecorded(carrier) {
  const text = selectionAsRecorded();
  if (text === null || !carrier) return false;
  carrier.clearData();
  carrier.setData("text/plain", text);
  return true;
}

document.addEventListener("copy", (event) => {
  if (!(event.target instanceof HTMLInputElement) && carryRecorded(event.clipboardData)) event.preventDefault();
});
document.addEventListener("dragstart", (event) => event.target instanceof Text && carryRecorded(event.dataTransfer));
