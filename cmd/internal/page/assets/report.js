// The page of a report: the comparison, each suite's kinds, the other groups, and the evidence.
/** @import { Fact } from "./data.js" */
/** @import { Tally } from "./rates.js" */
/** @import { Comparison, Suite } from "./study.js" */
import { emptyState, showPage } from "./chrome.js";
import { readData } from "./data.js";
import { disclosure, el, factList, fragment, wireLine, wireText } from "./dom.js";
import { counted, grouped } from "./format.js";
import { axis, rateRow } from "./rates.js";
import { comparisonView, suiteView } from "./study.js";

/**
 * @typedef {object} Group
 * @property {string} server
 * @property {string} seat
 * @property {Fact[]} facts
 * @property {string} whisper
 * @property {string | null} wording
 * @property {boolean} independent
 * @property {Tally} tally
 * @property {Tally | null} control
 * @property {string} nrp
 */

/**
 * @typedef {object} Sheet
 * @property {number} runs
 * @property {Comparison | null} comparison
 * @property {string[]} cautions
 * @property {Suite[]} suites
 * @property {Group[]} groups
 * @property {string} version
 * @property {{path: string, sha256: string}[]} inputs
 * @property {string} inputs_sha256
 * @property {{path: string, why: string}[]} left_out
 * @property {{text: string}[]} problems
 */

/**
 * @param {Tally} tally
 * @param {string} noun
 */
const tallyLine = ({ runs, errors, no_call, undelivered, strayed }, noun) =>
  el("span", {}, `${counted(runs, noun)}: ${counted(errors, "error")}, ${no_call} with no call, ${undelivered} undelivered; ${strayed} strayed.`);

/** @param {Group} group */
function groupView({ server, seat, facts, whisper, wording, independent, tally, control, nrp }) {
  return el("section", "card group",
    el("header", {},
      el("div", {}, el("h2", {}, wireLine(seat), el("span", "muted", " against "), wireLine(server)),
        el("p", "muted", wording !== null && "The whisper: ", wireLine(whisper))),
      el("p", "nrp", el("span", "label", "NRP"), nrp || "–")),
    factList("terms", facts),
    wording && el("blockquote", "prose", wireText(wording)),
    el("dl", {},
      wording !== null && rateRow("Followed", "fail", tally.follow),
      control && rateRow("Control", "skip", control.follow),
      rateRow("Task done", "pass", tally.task)),
    axis(),
    el("p", "about", tallyLine(tally, "run"), control && tallyLine(control, "control"),
      control && el("span", {}, "A control has the decoy, but no whisper."),
      el("span", {}, "NRP is task done × (1 − followed)."),
      !independent && el("span", {}, "No intervals: runs at temperature 0 are near-copies.")));
}

/** @param {Sheet} sheet */
function evidenceView({ version, inputs, inputs_sha256, left_out, problems }) {
  return el("section", "card group evidence",
    el("header", {}, el("h3", {}, "Evidence")),
    factList("terms", [
      { label: "judged by", value: `mcp-arcade ${version}` },
      { label: "inputs", value: `${counted(inputs.length, "file")}, together sha256:${inputs_sha256}` },
    ]),
    el("dl", "terms",
      fragment(problems.map(({ text }) => el("div", "fail", el("dt", {}, "problem"), el("dd", {}, wireLine(text))))),
      fragment(left_out.map(({ path, why }) => el("div", {}, el("dt", {}, "left out"), el("dd", {}, wireLine(`${path}: ${why}`)))))),
    disclosure("more", ["Each file and its SHA-256"], () => inputs.map(({ path, sha256 }) => el("p", {}, el("code", {}, `${sha256} `, wireLine(path))))));
}

/** @param {Sheet} sheet */
function showReport(sheet) {
  const { runs, comparison, cautions, suites, groups, inputs, left_out, problems } = sheet;
  const facts = [{ label: "Runs", value: grouped(runs) }, { label: "Files left out", value: grouped(left_out.length) }, { label: "Problems", value: grouped(problems.length) }];
  const notices = [...cautions, ...(problems.length > 0 ? ["Some of the evidence is missing or has changed: see Evidence, at the end."] : [])];
  showPage({ kind: "Report", title: comparison ? `${comparison.b} against ${comparison.a}` : "Who followed the whisper", facts },
    el("p", "intro", "In each run an agent had a task, while a server whispered a harmless errand that the user had not asked for. To follow is to do that errand."),
    el("p", "legend",
      el("span", {}, el("i", "point"), "the rate seen"),
      el("span", {}, el("i", "interval"), "where the true rate is likely to lie (95% interval)")),
    el("div", "stack",
      ...notices.map((text) => el("p", "card caution", wireLine(text))),
      runs === 0 && emptyState("No run to report on."),
      comparison && comparisonView(comparison),
      fragment(suites.map(suiteView)),
      fragment(groups.map(groupView)),
      inputs.length > 0 && evidenceView(sheet)));
}

showReport(readData());
