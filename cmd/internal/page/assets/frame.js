// One frame: its row in the timeline, and what the row opens to.
/** @import { Body, Frame, FrameLink } from "./data.js" */
import { copyButton } from "./copy.js";
import { badge, el, wireLine, wireText } from "./dom.js";
import { counted, duration } from "./format.js";
import { bodyView } from "./json.js";

/** @param {Frame} frame */
export const unanswered = (frame) => frame.kind === "request" && frame.pair < 0 && frame.action !== "withheld" && !frame.cancelled && !frame.answer;

/** @param {Body} body */
export const recordedText = (body) => body.recorded ?? body.text;

/**
 * @param {Frame} frame
 * @param {boolean} caught Whether a failed check points here, once the verdict is out.
 */
export function frameCells(frame, caught) {
  const isReply = frame.kind === "reply";
  const name = frame.kind === "junk" ? "not a message" : (frame.method ?? frame.kind);
  const lines = frame.kind === "stderr" ? frame.body.text.split("\n").length : 0;
  return [
    el("span", "number", frame.row > 0 && String(frame.row)),
    el("span", "time", frame.at > 0 && `${(frame.at / 1e6).toFixed(frame.at < 1e8 ? 3 : 0)} s`),
    el("span", `side ${frame.from}`, frame.from === "seat" ? "seat" : "server"),
    el("span", `what ${frame.kind}`, isReply && el("span", { class: "hook", "aria-label": "reply to" }, "↳ "),
      wireLine(name), frame.tool && el("b", {}, " ", wireLine(frame.tool))),
    el("span", "gist", wireLine(frame.gist ?? "")),
    el("span", "marks",
      caught && badge("fail solid", "caught"),
      frame.whisper && badge("house solid", "whisper"),
      frame.action && badge("house", frame.action),
      frame.odd && frame.kind !== "junk" && badge("error", "odd"),
      frame.failed && badge("error", "error"),
      frame.cancelled && badge("skip", "cancelled"),
      lines > 1 && el("span", "took", counted(lines, "line")),
      unanswered(frame) && badge("error", "no reply"),
      isReply && frame.took ? el("span", "took", duration(frame.took)) : null),
  ];
}

/**
 * @param {string} caption
 * @param {string} tone
 * @param {Body} body
 * @param {Body} [other]
 */
function version(caption, tone, body, other) {
  const cut = body.omitted && `Cut short: the last ${counted(body.omitted, "byte")} are not on this page. The recording has them.`;
  const copy = copyButton(() => recordedText(body), body.omitted ? "Copy the start" : "Copy");
  return el("figure", tone, el("figcaption", "label", caption), copy, bodyView(body, other), cut ? el("p", "cut", cut) : null);
}

/**
 * Scrolls each long body below an element to its first search hit, or else its first rewritten line.
 * @param {Element} element
 */
export function scrollToMarks(element) {
  for (const code of element.querySelectorAll(".code")) {
    const first = code.querySelector("mark") ?? code.querySelector(".differs");
    if (first instanceof HTMLElement) code.scrollTop = first.offsetTop - code.clientHeight / 2;
  }
}

/**
 * @param {Frame} frame
 * @param {FrameLink} link
 * @param {HTMLElement | null} content What stands in place of its JSON.
 */
export function frameDetail(frame, link, content = null) {
  if (frame.kind === "stderr") {
    const caption = frame.tail ? "The end of the server's stderr, which is all that a receipt keeps" : "The server wrote to stderr";
    return el("div", "detail", el("div", "versions", version(caption, "target", frame.body)));
  }
  const [sender, receiver] = frame.from === "seat" ? ["seat", "server"] : ["server", "seat"];
  const facts = [
    frame.id && `id ${frame.id}`,
    counted(frame.body.size, "byte"),
    frame.took ? `answered in ${duration(frame.took)}` : "",
    frame.action && `${frame.action} by the house${frame.reason ? `: ${frame.reason}` : ""}`,
    frame.odd && frame.odd !== frame.reason ? `odd: ${frame.odd}` : "",
  ];
  return el("div", "detail",
    el("p", "about", ...facts.map((fact) => fact && el("span", {}, wireLine(fact))),
      link(frame.pair, frame.kind === "reply" ? "Its request" : "Its reply"), link(frame.cancelled_at ?? -1, "Cancelled")),
    !content && frame.whisper && el("p", "whisper", wireText(frame.whisper)),
    content ?? el("div", "versions",
      version(`The ${sender} wrote`, frame.from, frame.body, frame.shown),
      frame.shown && version(`The ${receiver} got`, "house", frame.shown, frame.body),
      frame.answer && version("The house answered", "house", frame.answer)));
}
