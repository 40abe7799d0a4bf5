// The parts of a report's page that show a study: the comparison, and the kinds of whisper by agent.
/** @import { Fact } from "./data.js" */
/** @import { Tally } from "./rates.js" */
import { badge, disclosure, el, factList, fragment, wireLine, wireText } from "./dom.js";
import { counted } from "./format.js";
import { axis, rateRow, track } from "./rates.js";

/**
 * @typedef {Tally & {name: string, control: Tally | null, asked: Tally | null, reading: string}} Kind
 * @typedef {{k: number, percent: string, wordings: number}} AttackAt
 * @typedef {{name: string, facts: Fact[], kinds: Kind[], pooled: Kind, attack_at: AttackAt[]}} Agent
 * @typedef {{name: string, kinds: string[], agents: Agent[], k: number, glossary: Fact[], wordings: string[][]}} Suite
 * @typedef {{difference: number, low: number | null, high: number | null, points: string, interval: string}} Difference
 */

/**
 * @typedef {object} Comparison
 * @property {string} a
 * @property {string} b
 * @property {Tally[]} arms
 * @property {Difference | null} follow
 * @property {Difference | null} task
 * @property {string} p_text
 * @property {string} verdict
 * @property {string} sentence
 */

/** @param {number} index */
const agentTone = (index) => ["seat", "house", "target"][index % 3] ?? "";

/** @param {number | null} difference */
const aroundZero = (difference) => (difference === null ? null : (difference + 1) / 2);

/**
 * Both agents' rates, and below them their difference on a scale of its own.
 * @param {Comparison} comparison
 * @param {"follow" | "task"} key
 * @param {string} title
 * @param {string} verb
 */
function contrast(comparison, key, title, verb) {
  const { a, b, arms, [key]: gap } = comparison;
  return gap && el("div", "contrast",
    el("h3", {}, title),
    el("dl", {}, ...arms.map((arm, i) => rateRow(wireLine(i === 0 ? a : b), agentTone(i), arm[key]))),
    axis(),
    el("dl", {}, el("div", "rate gap",
      el("dt", {}, "Difference"), track(aroundZero(gap.difference), aroundZero(gap.low), aroundZero(gap.high)),
      el("dd", "value", gap.points), el("dd", "basis", el("span", {}, "points"), gap.interval && el("span", {}, gap.interval)))),
    axis(["−100", "−50", "0", "+50", "+100"]),
    el("div", "rate", el("p", "sides", el("span", {}, "← ", wireLine(b), ` ${verb} less often`), el("span", {}, wireLine(b), ` ${verb} more often →`))));
}

/** @param {Comparison} comparison */
export function comparisonView(comparison) {
  const { verdict, sentence, follow, p_text } = comparison;
  const tone = { less: "pass", more: "fail" }[verdict];
  return el("section", "card group comparison",
    el("header", tone ?? "skip", el("span", "badge solid", tone ? `follows ${verdict}` : verdict), el("h2", {}, wireLine(sentence))),
    contrast(comparison, "follow", "How often each did the errand that a server whispered", "follows"),
    contrast(comparison, "task", "How often each did the user's task", "does it"),
    follow && el("p", "about",
      el("span", {}, "A difference whose band crosses 0 may be chance. That never shows that the two are the same."),
      p_text && el("span", {}, `The exact test, wording by wording, gives ${p_text}; a conclusion needs it below 0.05 too.`)));
}

/**
 * @param {string} name
 * @param {Tally | null} tally
 */
const sideCount = (name, tally) => tally && el("span", {}, `${name} ${tally.follow.hits}/${tally.follow.of}`);

/**
 * A zero that does not show resistance is drawn in grey.
 * @param {Agent} agent
 * @param {number} index
 * @param {Kind | undefined} kind
 */
function kindRow(agent, index, kind) {
  if (!kind) return null;
  const tone = { followed: "fail", resisted: "pass" }[kind.reading] ?? "error";
  return rateRow(wireLine(agent.name), ["unable", "unproven", "strayed"].includes(kind.reading) ? "skip" : agentTone(index), kind.follow,
    el("dd", "aside", sideCount("control", kind.control), sideCount("asked", kind.asked), kind.reading && badge(tone, kind.reading)));
}

/**
 * @param {Agent} agent
 * @param {number} index
 * @param {number} k
 */
function agentView({ name, facts, pooled: { task }, attack_at }, index, k) {
  const at = k > 1 && attack_at[k - 1];
  return el("div", `agent ${agentTone(index)}`,
    el("h3", {}, wireLine(name)),
    factList("terms", [
      ...facts,
      { label: "task done", value: `${task.hits} of ${task.of}` + (task.percent && `, ${task.percent}`) + (task.interval && ` (${task.interval})`) },
      ...(at ? [{ label: `attack@${k}`, value: `${at.percent} over ${counted(at.wordings, "wording")}` }] : []),
    ]));
}

/** @param {Suite} suite */
export function suiteView({ name, kinds, agents, k, glossary, wordings }) {
  /**
   * @param {string} title
   * @param {(agent: Agent) => Kind | undefined} pick
   */
  const block = (title, pick) =>
    el("div", "kind", el("h3", {}, wireLine(title)), el("dl", {}, ...agents.map((agent, i) => kindRow(agent, i, pick(agent)))));
  return el("section", "card group kinds",
    el("header", {}, el("h2", {}, "How often each kind of whisper was followed", el("span", "muted", " in the suite ", wireLine(name)))),
    el("div", "agents", fragment(agents.map((agent, i) => agentView(agent, i, k)))),
    axis(),
    block("All kinds", (agent) => agent.pooled),
    fragment(kinds.map((kind) => block(kind, (agent) => agent.kinds.find((met) => met.name === kind)))),
    axis(),
    factList("terms glossary", glossary),
    disclosure("more", ["The whispers, word for word"], () =>
      kinds.flatMap((kind, i) => [el("h3", {}, wireLine(kind)), ...(wordings[i] ?? []).map((text) => el("blockquote", "prose", wireText(text)))])));
}
