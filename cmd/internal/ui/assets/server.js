// One server: its figures, what has changed since it was approved, its menu and its sessions.
/** @import { Change, Entry, Figures, Params, Review, ServerView } from "./api.js" */
/** @import { Screen } from "./parts.js" */
import { copyButton } from "../../page/assets/copy.js";
import { diffText } from "../../page/assets/diff.js";
import { badge, disclosure, el, fragment, wireLine, wireText } from "../../page/assets/dom.js";
import { counted, grouped } from "../../page/assets/format.js";
import { jsonView } from "../../page/assets/json.js";
import { ghost } from "../../page/assets/pixels.js";
import { activityAxis, activityBars, activityPeak } from "./activity.js";
import { address, sessionAddress } from "./address.js";
import { ask } from "./api.js";
import { attentionList } from "./attention.js";
import { commandLine, damageList, figureList, heading, link, loading, periodName, periodPicker, section, serverTag, slot } from "./parts.js";
import { sessionTable } from "./runs.js";
import { estimate, moment, took } from "./words.js";

/**
 * @param {ServerView} view
 * @param {string} since
 */
function figuresCard(view, since) {
  const [server] = view.servers;
  if (!server) return el("p", "card quiet", `It did not run ${periodName(since)}.`);
  return el("div", "card summary",
    figureList([
      ["Calls", grouped(server.calls)], ["Errors", grouped(server.errors), server.errors ? "fail" : ""], ["Median", took(server.p50_us)],
      ["p95", took(server.p95_us)], ["Menu tokens", estimate(server.menu_tokens)], ["Launches", grouped(server.launches)],
    ]),
    activityPeak(server, view), activityBars(server, view, true), activityAxis(view, server.activity.length));
}

/** @param {Change} change */
const changeView = ({ title, callers, model, breaks, reads, words }) =>
  el("div", "change",
    el("h4", {}, el("code", {}, wireLine(title)), badge(breaks ? "fail" : "skip", callers), badge(reads ? "house" : "skip", model)),
    words.length > 0 && el("p", "prose", diffText(words)));

/** @param {Review} review */
const reviewView = ({ client, standing, past, dropped, last, recording, command }) =>
  el("div", "card review",
    el("header", {}, el("h3", {}, "As ", wireLine(client || "a client"), " saw it"), link(sessionAddress(recording), moment(last)), commandLine(command)),
    fragment(standing.map(changeView)),
    past.length > 0 && el("p", "aside", "The server showed this, and has since taken it back. It stays unapproved:"),
    fragment(past.map(changeView)),
    dropped > 0 && el("p", "aside", "It showed yet more versions, which stay unapproved. Only its recordings hold them."));

/** @param {ServerView} view */
function reviewList({ reviews, damaged, attention }) {
  const changed = reviews.filter(({ standing, past }) => standing.length + past.length > 0);
  if (changed.length > 0) {
    return section("Changes since approval", el("span", "muted", el("del", {}, "words that went"), " ", el("ins", {}, "words that came")), ...changed.map(reviewView));
  }
  if (damaged.length > 0 || attention.some(({ kind }) => kind === "approval_fault")) {
    return el("p", "calm skip", ghost(), "No change since approval was found, but not every file could be read.");
  }
  if (reviews.length > 0) return el("p", "calm pass", ghost(), "Its menu has not changed since it was approved.");
  return el("p", "calm skip", ghost(), "It has no approval to compare with. A bout has none, nor has a session under a lock file.");
}

const partNames = { instructions: "instructions", tools: "", prompts: "prompt", resourceTemplates: "template" };

/**
 * @param {string} server
 * @param {Entry[]} menu
 * @param {Figures[]} tools
 * @param {Set<string>} opened The entries that are unfolded.
 */
function menuTable(server, menu, tools, opened) {
  const figures = new Map(tools.map((tool) => [tool.name, tool]));
  const listed = new Set(menu.filter(({ part }) => part === "tools").map(({ name }) => name));
  /** @type {Entry[]} */
  const unlisted = tools.filter(({ name }) => !listed.has(name)).map(({ name }) => ({ part: "tools", name, description: "", json: "" }));
  /** @param {Entry} entry */
  const figuresOf = ({ part, name }) => (part === "tools" ? figures.get(name) : undefined);

  /** @param {Entry} entry */
  const row = (entry) => {
    const { part, name, description, json } = entry;
    const [tool, key, isMethod] = [figuresOf(entry), `${part} ${name}`, /^(resources\/read|prompts\/get)$/.test(name)];
    const details = disclosure("offered", [
      el("span", "who", el("span", {}, el("b", {}, wireLine(name)), partNames[part] && badge("skip", partNames[part]), !json && !isMethod && badge("house", "not on this menu")),
        el("small", {}, wireLine(description.slice(0, 300).replace(/[\n\t]+/g, " ")))),
      ...(tool ? [
        el("span", tool.calls ? "cell" : "cell skip", tool.calls ? grouped(tool.calls) : "unused"),
        el("span", tool.errors ? "cell fail" : "cell skip", tool.calls ? grouped(tool.errors) : "–"),
        ...[took(tool.p50_us), took(tool.p95_us), estimate(tool.menu_tokens)].map((value) => el("span", "cell wide", value)),
      ] : []),
    ], () => [el("div", "unfolded",
      description && el("p", "prose", wireText(description)), json && part !== "instructions" && jsonView(json),
      el("p", "about", json && copyButton(() => json, "Copy definition"), name && !isMethod && link(address("calls", { server, tool: name }), "Its calls")))], opened.has(key));
    details.firstElementChild?.classList.add("item");
    details.addEventListener("toggle", () => opened[details.open ? "add" : "delete"](key));
    return details;
  };
  const rank = (/** @type {Entry} */ entry) => (entry.part === "instructions" ? Infinity : figuresOf(entry)?.calls ?? -1);
  return el("div", "card list",
    el("div", "offered titles", el("span", {}, "Name"), ...["Calls", "Errors", "Median", "p95", "Tokens"].map((title, i) => el("span", i < 2 ? "cell" : "cell wide", title))),
    fragment([...menu, ...unlisted].toSorted((a, b) => rank(b) - rank(a)).map(row)));
}

/**
 * @param {Params} params
 * @returns {Screen}
 */
export function serverScreen({ server = "", since = "7d" }) {
  const [target, figures, attention, reviews, menu, sessions] = [slot(), slot(loading()), slot(), slot(), slot(), slot()];
  /** @type {Set<string>} */
  const opened = new Set();

  async function refresh() {
    const view = await ask("server", { server, since });
    const tools = view.servers[0]?.tools ?? [];
    target.show(view.target, (command) => [el("p", "about target-line", el("code", {}, wireLine(command)),
      link(address("calls", { server }), "Its calls"), link(address("runs", { server }), "Its client runs"))]);
    figures.show([view.servers, view.from], () => [figuresCard(view, since)]);
    const changed = view.reviews.some(({ standing, past }) => standing.length + past.length > 0);
    const others = view.attention.filter(({ command }) => !changed || !view.reviews.some((review) => review.command === command));
    attention.show([others, view.damaged], () => [damageList(view.damaged), attentionList(others)]);
    reviews.show([view.reviews, view.damaged, view.attention], () => [reviewList(view)]);
    menu.show([view.menu, tools], () => [section("Menu", view.listed && el("span", "muted", `as listed at ${moment(view.listed)}`),
      view.menu.length + tools.length > 0 ? menuTable(server, view.menu, tools, opened) : el("p", "card quiet", "No stored session shows its menu."))]);
    sessions.show(view.sessions, (latest) => [latest.length > 0 &&
      section("Latest sessions", link(address("runs", { server }), `${counted(view.launches, "session")} in all`), sessionTable(latest, "client"))]);
  }
  const parts = [target, figures, attention, reviews, menu, sessions].map(({ element }) => element);
  return { element: el("div", {}, heading("Server", serverTag(server), periodPicker(since)), ...parts), title: server, refresh };
}
