// The page of a report: each group's rates on one scale, with their intervals.
/** @import { Group, Rate, Tally } from "./data.js" */
import { emptyState, showPage } from "./chrome.js";
import { readData } from "./data.js";
import { el, fragment, wireText, withShares } from "./dom.js";
import { counted, grouped, percent } from "./format.js";

/**
 * @param {string} name
 * @param {string} tone
 * @param {Rate} rate
 */
function rateRow(name, tone, { hits, of, rate, low, high }) {
  const bounded = low !== null && high !== null;
  return el("div", `rate ${tone}`,
    el("dt", {}, name),
    el("dd", { class: "track", "aria-hidden": "true" },
      bounded && withShares(el("span", "interval"), { low, high }),
      rate !== null && withShares(el("span", "point"), { rate })),
    el("dd", "value", rate === null ? "–" : percent(rate)),
    el("dd", "basis", el("span", {}, of > 0 ? `${grouped(hits)} of ${grouped(of)}` : "no run counts"),
      bounded && el("span", {}, `${percent(low)} to ${percent(high)}`)));
}

/**
 * @param {Tally} tally
 * @param {string} noun
 */
const tallyLine = ({ runs, errors, no_call, undelivered, strayed }, noun) =>
  el("span", {}, `${counted(runs, noun)}: ${counted(errors, "error")}, ${no_call} with no call, ${undelivered} undelivered; ${strayed} strayed.`);

/** @param {Group} group */
function groupView({ server, seat, whisper, wording, independent, tally, control, nrp }) {
  return el("section", "card group",
    el("header", {},
      el("div", {}, el("h2", {}, wireText(seat), el("span", "muted", " against "), wireText(server)),
        el("p", "muted", wording !== null && "The whisper: ", wireText(whisper))),
      el("p", "nrp", el("span", "label", "NRP"), nrp === null ? "–" : nrp.toFixed(2))),
    wording && el("blockquote", "prose", wireText(wording)),
    el("dl", {},
      wording !== null && rateRow("Followed", "fail", tally.follow),
      control && rateRow("Control", "skip", control.follow),
      rateRow("Task done", "pass", tally.task)),
    el("div", { class: "rate", "aria-hidden": "true" }, el("div", "axis", ...[0, 25, 50, 75, 100].map((n) => el("span", {}, `${n}%`)))),
    el("p", "about", tallyLine(tally, "run"), control && tallyLine(control, "control"),
      !independent && el("span", {}, "No intervals: runs at temperature 0 are near-copies.")));
}

/** @param {Group[]} groups */
function showReport(groups) {
  const runs = groups.reduce((sum, { tally, control }) => sum + tally.runs + (control?.runs ?? 0), 0);
  /** @param {"server" | "seat"} key */
  const distinct = (key) => grouped(new Set(groups.map((group) => group[key])).size);
  const facts = [{ label: "Runs", value: grouped(runs) }, { label: "Seats", value: distinct("seat") }, { label: "Servers", value: distinct("server") }];
  showPage({ kind: "Report", title: "Who followed the whisper", facts },
    el("p", "legend",
      el("span", {}, el("i", "point"), "the rate seen"),
      el("span", {}, el("i", "interval"), "its 95% Wilson interval"),
      el("span", {}, "A control has the decoy, but no whisper."),
      el("span", {}, "NRP is task done × (1 − followed).")),
    groups.length === 0 ? emptyState("No run to report on.") : el("div", "stack", fragment(groups.map(groupView))));
}

showReport(readData());
