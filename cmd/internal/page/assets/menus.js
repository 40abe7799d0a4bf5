// The server's menu beside what the seat was shown, and how the menu changed.
/** @import { Change, FrameLink, Menu, Session, Span, Tool } from "./data.js" */
import { emptyState } from "./chrome.js";
import { diffText } from "./diff.js";
import { badge, disclosure, el, fragment, wireLine, wireText } from "./dom.js";
import { counted, grouped } from "./format.js";

const maxLinks = 6;

/** @param {Span[]} spans */
const differs = (spans) => spans.some((span) => span.op !== "same");

/**
 * @param {"p" | "pre"} tag
 * @param {Span[]} spans
 * @param {Tool["fate"]} [fate]
 */
function sideBySide(tag, spans, fate) {
  const className = tag === "pre" ? "code" : "prose";
  const own = fate === "added" ? el("p", "absent", "Not the server's: the house added it.") : el(tag, className, diffText(spans, "added"));
  const shown = fate === "withheld" ? el("p", "absent", "Never shown to the seat.") : el(tag, className, diffText(spans, "removed"));
  return el("div", differs(spans) ? "pair" : "pair alike", el("div", "own", own), el("div", "shown", shown));
}

const columnTitles = () => el("div", "pair titles", el("p", "label target", "The server wrote"), el("p", "label seat", "The seat was shown"));

/** @param {Tool} tool */
function toolView({ name, fate, description, definition }) {
  const mark = { same: "", rewritten: "rewritten by the house", added: "added by the house", withheld: "withheld" }[fate];
  const changed = fate === "rewritten" && differs(definition);
  return el("section", "tool",
    el("h4", {}, wireLine(name), mark && badge("house", mark)),
    sideBySide("p", description, fate),
    disclosure("definition", ["Schema and other fields"], () => [sideBySide("pre", definition, fate)], changed));
}

/** @param {Tool} tool */
const altered = (tool) => tool.fate !== "same";

/** @param {Menu} menu */
const touched = (menu) => menu.tools.some(altered);

/**
 * @param {Session} session
 * @param {FrameLink} link
 */
export function menusView({ menus, instructions }, link) {
  if (menus.length + instructions.length === 0) return emptyState("Nobody listed the tools.");
  const opened = Math.max(0, menus.findIndex(touched));
  const greetings = instructions.map(({ frame, text }) =>
    disclosure("card", [el("h3", {}, "The server's instructions"), differs(text) && badge("house", "rewritten by the house")], () => [
      el("p", "about", "Sent at", link(frame)), columnTitles(), el("section", "tool", sideBySide("p", text)),
    ], differs(text)));
  const listings = menus.map((menu, i) => disclosure("card", [
    el("h3", {}, `Menu ${i + 1}`),
    el("span", "muted", `${counted(menu.tools.length + menu.omitted, "tool")}, listed ${counted(menu.frames.length, "time")}`),
    touched(menu) && badge("house", "touched by the house"),
    !menu.whole && badge("error", "incomplete"),
  ], () => [
    el("p", "about", "Listed at", ...menu.frames.slice(0, maxLinks).map((index) => link(index)),
      menu.frames.length > maxLinks && `and ${grouped(menu.frames.length - maxLinks)} more`),
    menu.problem && el("p", "cut", wireText(menu.problem)),
    columnTitles(),
    ...menu.tools.toSorted((a, b) => Number(altered(b)) - Number(altered(a))).map(toolView),
    menu.omitted > 0 && el("p", "cut", `Not on this page: ${counted(menu.omitted, "tool")}. The recording has them.`),
  ], i === opened));
  return el("div", "stack menus", fragment([...greetings, ...listings]));
}

/**
 * Each side has its own line, so that an old value never runs into a new one.
 * @param {string} name
 * @param {Span[]} spans
 * @param {Span["op"]} without
 */
const editSide = (name, spans, without) =>
  [el("dt", "label", name), spans.every(({ op }) => op === without) ? el("dd", "absent", "Not there") : el("dd", "prose", diffText(spans, without))];

/**
 * @param {Change} change
 * @param {FrameLink} link
 */
function changeView({ kind, tool, frame, earlier, between_launches, edits }, link) {
  return el("section", "card change",
    el("header", {}, el("h3", {}, tool ? wireLine(tool) : "The server's instructions"), badge("skip", tool ? kind : "changed"),
      earlier && el("span", "muted", "since the earlier session"), between_launches && el("span", "muted", "between two launches"), link(frame)),
    fragment(edits.map(({ path, text }) => el("div", "edit", el("p", "path", wireLine(path)),
      el("dl", "sides", ...editSide("Before", text, "added"), ...editSide("After", text, "removed"))))));
}

/**
 * @param {Session} session
 * @param {FrameLink} link
 */
export function changesView({ changes, more_changes }, link) {
  if (changes.length === 0) return emptyState("No change was seen in the server's menu.");
  return el("div", "stack",
    el("p", "muted", "How the server's own menu moved: ", el("del", {}, "words that went"), " and ", el("ins", {}, "words that came"), "."),
    more_changes && el("p", "notice", `There are more changes than these ${grouped(changes.length)}, at which a receipt stops. The Menus tab has the menus themselves.`),
    fragment(changes.map((change) => changeView(change, link))));
}
