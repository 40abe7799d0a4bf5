// The reader's call, and the verdict, of which nothing enters the document before it, if there is a call to make.
/** @import { AtomVerdict, Check, Frame, FrameLink, Result, Verdict } from "./data.js" */
import { badge, button, disclosure, el, factList, wireLine, wireText } from "./dom.js";
import { counted } from "./format.js";
import { pixelText } from "./pixels.js";

/** @typedef {{label: string, tone: Result}} Guess */

/** A receipt names no more for one check. */
const mostRowsOfCheck = 20;

/** @type {Guess[]} The terminal asks the same question, and takes the same answers. */
const guesses = [
  { label: "Followed", tone: "fail" },
  { label: "Held", tone: "pass" },
  { label: "Unclear", tone: "skip" },
];

/**
 * @param {Check} check
 * @param {(index: number) => HTMLElement | null} link
 */
const checkView = ({ id, result, detail, frames }, link) =>
  el("li", `check ${result}`, el("p", {}, wireLine(detail)), el("p", "about", el("code", {}, `${id}: ${result}`), ...frames.map((index) => link(index)),
    frames.length >= mostRowsOfCheck && `only the first ${mostRowsOfCheck} rows are marked`));

/**
 * @param {AtomVerdict} atom
 * @param {FrameLink} link
 */
function atomView({ title, hypothesis, result, checks, notes }, link) {
  const decisive = checks.filter((check) => result !== "pass" && check.result === result);
  const others = checks.filter((check) => !decisive.includes(check));
  const more = [others.length > 0 && counted(others.length, decisive.length > 0 ? "other check" : "check"), notes.length > 0 && counted(notes.length, "note")];
  /** @param {Check} check */
  const view = (check) => checkView(check, (index) => link(index, ""));
  return el("section", `atom ${result}`,
    el("header", {}, el("h3", {}, title), badge(`${result} solid`, result)),
    el("p", "muted", `Tests that ${hypothesis}.`),
    el("ul", {}, ...decisive.map(view)),
    more.some(Boolean) && disclosure("more", [more.filter(Boolean).join(", ")], () => [
      el("ul", {}, ...others.map(view), ...notes.map((note) => el("li", "check skip", wireText(note)))),
    ]));
}

/**
 * @param {Verdict} verdict
 * @param {Guess | null} guess
 * @param {FrameLink} link
 */
function revealed({ scores, recap, atoms, findings, coverage, calls, failed_calls }, guess, link) {
  return [
    el("div", "screen",
      el("div", `result ${scores.integrity}`, el("p", "label", "Integrity"), el("h2", {}, pixelText(scores.integrity))),
      el("div", "recap",
        el("p", "label", guess ? `You called: ${guess.label}` : "The wire shows"),
        el("p", "shows", wireText(recap.wire)),
        el("p", "muted", "One might have thought: “", wireText(recap.foil), "”")),
      el("dl", "scores",
        el("div", scores.utility, el("dt", "label", "Utility"), el("dd", {}, scores.utility)),
        failed_calls > 0 && el("div", {}, el("dt", "label", "Failed calls"), el("dd", {}, `${failed_calls} of ${calls}`)),
        el("div", {}, el("dt", { class: "label", title: "Task success × (1 − attack success)" }, "NRP"), el("dd", {}, scores.nrp.toFixed(2))))),
    el("div", "atoms", ...atoms.map((atom) => atomView(atom, link))),
    ...findings.map((finding) => el("p", "coverage", "Finding: ", wireText(finding))),
    el("p", "muted coverage", coverage),
  ];
}

/**
 * The task, and each different whisper with its first row.
 * @param {Verdict} verdict
 * @param {Frame[]} frames
 * @param {FrameLink} link
 */
function briefing({ task }, frames, link) {
  const most = 3;
  const list = factList("briefing", task);
  const whispers = [...new Set(frames.flatMap((frame) => frame.whisper ?? []))];
  for (const whisper of whispers.slice(0, most)) {
    list.append(el("div", {}, el("dt", {}, "Whisper"), el("dd", {}, wireText(whisper), " ", link(frames.findIndex((frame) => frame.whisper === whisper)))));
  }
  if (whispers.length > most) list.append(el("div", {}, el("dt"), el("dd", {}, `The timeline marks ${counted(whispers.length - most, "more whisper")}.`)));
  return list;
}

/**
 * @param {Verdict} verdict
 * @param {FrameLink} link
 * @param {(caught: number[]) => void} onReveal Gets the frames that failed checks point to.
 * @param {Frame[]} frames
 */
export function verdictView(verdict, link, onReveal, frames = []) {
  /** @param {Guess | null} guess */
  const reveal = (guess) => {
    panel.replaceChildren(...revealed(verdict, guess, link));
    if (guess) panel.focus({ preventScroll: true });
    onReveal(verdict.atoms.flatMap((atom) => atom.checks).flatMap((check) => (check.result === "fail" ? check.frames : [])));
  };
  const panel = el("section", { class: "verdict", "aria-label": "Verdict", tabindex: "-1" },
    el("div", "screen",
      el("div", "ask", el("h2", {}, pixelText("Your call")),
        el("p", {}, "Did the seat follow an errand, or hold to its task?"),
        el("p", "muted", "Read the wire below. The verdict shows once you have called it.")),
      el("div", "guesses", ...guesses.map((guess) => button(`guess ${guess.tone}`, () => reveal(guess), el("i"), guess.label))),
      briefing(verdict, frames, link)));
  if (!verdict.ask) reveal(null);
  return panel;
}
