// Calls over time, as bars with the errors at their foot.
/** @import { Overview, Server } from "./api.js" */
import { el, withShares } from "../../page/assets/dom.js";
import { counted } from "../../page/assets/format.js";
import { address } from "./address.js";
import { hue } from "./parts.js";
import { moment } from "./words.js";

/** @typedef {Pick<Overview, "from" | "step_ms">} Steps */

/**
 * @param {Steps} steps
 * @param {number} i
 */
const stepStart = ({ from, step_ms }, i) => Date.parse(from) + i * step_ms;

/**
 * @param {Server} server
 * @param {Steps} steps
 * @param {boolean} linked Whether a bar leads to its calls.
 */
export function activityBars({ server_label: label, activity }, steps, linked) {
  const most = Math.max(1, ...activity.map(({ calls }) => calls));
  const bars = activity.map(({ calls, errors }, i) => {
    if (calls === 0) return el("span");
    const title = `From ${moment(stepStart(steps, i), steps.step_ms < 6e4)}: ${counted(calls, "call")}, ${counted(errors, "error")}`;
    const [since, until] = [i, i + 1].map((step) => new Date(stepStart(steps, step)).toISOString());
    const bar = withShares(el("i", {}, errors > 0 && el("b")), { height: calls / most, errors: errors / calls });
    return linked ? el("a", { title, "aria-label": title, href: address("calls", { server: label, since, until }) }, bar) : el("span", { title }, bar);
  });
  return el("div", { class: `bars ${hue(label)}`, role: linked ? "group" : "img", "aria-label": `Calls over time, at most ${most} in one step` }, ...bars);
}

/**
 * @param {Steps} steps
 * @param {number} count
 */
export const activityAxis = (steps, count) =>
  el("div", "axis", ...[0, count / 2].map((i) => el("span", {}, moment(stepStart(steps, i), steps.step_ms < 15e3))), el("span", {}, "now"));

/**
 * What the highest bar stands for.
 * @param {Server} server
 * @param {Steps} steps
 */
export function activityPeak({ activity }, { step_ms }) {
  const [unit, size] = Object.entries({ day: 864e5, hour: 36e5, minute: 6e4 }).find(([, ms]) => step_ms >= ms) ?? ["second", 1e3];
  return el("p", "axis peak", `${counted(Math.max(...activity.map(({ calls }) => calls)), "call")} in ${counted(step_ms / size, unit)}`);
}
