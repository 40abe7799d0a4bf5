// How long the tool calls took: by tool, and the slowest one by one.
/** @import { Call, FrameLink, Session } from "./data.js" */
/** @import { Child } from "./dom.js" */
import { emptyState } from "./chrome.js";
import { badge, el, fragment, wireLine, withShares } from "./dom.js";
import { duration, grouped } from "./format.js";

const maxSlowest = 50;

/**
 * @param {string} title
 * @param {Record<string, string>} columns The class of each column, by its heading.
 * @param {Child[][]} rows
 */
function table(title, columns, rows) {
  const classes = Object.values(columns);
  return el("section", "card", el("header", {}, el("h3", {}, title)), el("div", "scrolls", el("table", {},
    el("thead", {}, el("tr", {}, ...Object.keys(columns).map((name, i) => el("th", { class: classes[i], scope: "col" }, name)))),
    el("tbody", {}, fragment(rows.map((cells) => el("tr", {}, ...cells.map((cell, i) => el("td", classes[i], cell)))))))));
}

/** @param {Call[]} calls */
function byTool(calls) {
  /** @type {Map<string, Call[]>} */
  const tools = new Map();
  for (const call of calls) (tools.get(call.tool) ?? tools.set(call.tool, []).get(call.tool))?.push(call);
  return [...tools].map(([tool, own]) => {
    const times = own.map((call) => call.took).filter(Boolean).toSorted((a, b) => a - b);
    /** @param {number} share */
    const nearestRank = (share) => (times.length > 0 ? duration(times[Math.ceil(share * times.length) - 1]) : "–");
    const succeeded = own.filter((call) => call.outcome === "succeeded").length;
    return [wireLine(tool), grouped(own.length), grouped(succeeded), nearestRank(0.5), nearestRank(0.95), nearestRank(1)];
  });
}

/**
 * @param {Session} session
 * @param {FrameLink} link
 */
export function callsView({ calls }, link) {
  if (calls.length === 0) return emptyState("No tool was called.");
  const slowest = calls.toSorted((a, b) => b.took - a.took).slice(0, maxSlowest);
  const rows = slowest.map(({ tool, frame, outcome, took }) => [
    wireLine(tool),
    took > 0 ? duration(took) : "–",
    took > 0 && withShares(el("span", "bar"), { share: took / slowest[0].took }),
    outcome === "succeeded" ? el("span", "muted", outcome) : badge({ withheld: "house", cancelled: "skip" }[outcome] ?? "error", outcome),
    link(frame, undefined, true),
  ]);
  const title = calls.length > maxSlowest ? `The slowest ${maxSlowest} of ${grouped(calls.length)} calls` : "Every call, slowest first";
  return el("div", "stack",
    table("By tool", { Tool: "name", Calls: "figure", Succeeded: "figure", Median: "figure", "95th": "figure", Slowest: "figure" }, byTool(calls)),
    table(title, { Tool: "name", Time: "figure", "Beside the slowest": "plot", Outcome: "", Call: "" }, rows));
}
