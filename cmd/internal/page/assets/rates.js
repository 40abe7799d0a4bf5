// Rates on one scale, with their intervals. The figures come rounded.
/** @import { Child } from "./dom.js" */
import { el, withShares } from "./dom.js";
import { grouped } from "./format.js";

/**
 * @typedef {{hits: number, of: number, rate: number | null, low: number | null, high: number | null, percent: string, interval: string}} Rate
 * @typedef {{runs: number, follow: Rate, task: Rate, errors: number, no_call: number, undelivered: number, strayed: number}} Tally
 */

/**
 * A square on a band. Each place is a share of the track's width.
 * @param {number | null} rate
 * @param {number | null} low
 * @param {number | null} high
 */
export const track = (rate, low, high) =>
  el("dd", { class: "track", "aria-hidden": "true" },
    low !== null && high !== null && withShares(el("span", "interval"), { low, high }),
    rate !== null && withShares(el("span", "point"), { rate }));

/**
 * @param {Child} name
 * @param {string} tone
 * @param {Rate} rate
 * @param {...Child} more Cells after the figures.
 */
export const rateRow = (name, tone, { hits, of, rate, low, high, percent, interval }, ...more) =>
  el("div", `rate ${tone}`,
    el("dt", {}, name), track(rate, low, high),
    el("dd", "value", percent || "–"),
    el("dd", "basis", el("span", {}, of > 0 ? `${grouped(hits)} of ${grouped(of)}` : "no run counts"), interval && el("span", {}, interval)),
    ...more);

export const axis = (marks = ["0%", "25%", "50%", "75%", "100%"]) =>
  el("div", { class: "rate", "aria-hidden": "true" }, el("div", "axis", ...marks.map((mark) => el("span", {}, mark))));
