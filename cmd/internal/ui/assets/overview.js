// The first screen: what needs attention, each server, and the latest client runs.
/** @import { Overview, Params, Pulse, Server } from "./api.js" */
/** @import { Screen } from "./parts.js" */
import { emptyState } from "../../page/assets/chrome.js";
import { el, wireLine, withShares } from "../../page/assets/dom.js";
import { counted, grouped } from "../../page/assets/format.js";
import { ghost, pixelText } from "../../page/assets/pixels.js";
import { activityAxis, activityBars } from "./activity.js";
import { address } from "./address.js";
import { ask } from "./api.js";
import { attentionList } from "./attention.js";
import { commandLine, damageList, heading, hue, item, link, loading, periodName, periodPicker, runningBadge, section, serverTag, slot } from "./parts.js";
import { runTable } from "./runs.js";
import { estimate, moment, percent, took } from "./words.js";

export const firstSteps = () =>
  el("section", "begin",
    el("div", "attract", ghost(), pixelText("Ready")),
    el("h2", {}, "Nothing is recorded yet"),
    el("ol", {},
      el("li", {}, "Put the recorder in front of your servers:", commandLine("mcp-arcade attach --allow-live")),
      el("li", {}, "Restart your client, and use it as always."),
      el("li", {}, "Leave this page open. Each call appears as it happens.")),
    el("p", "about", "No client at hand? Try the lab server:", commandLine("mcp-arcade bout --agent naive")));

/**
 * @param {string} name
 * @param {string} value
 * @param {string} below
 */
const cell = (name, value, below, tone = "") => el("span", `cell ${tone}`, el("span", "name", name), el("b", {}, value), el("small", {}, below));

/**
 * @param {Overview} overview
 * @param {string[]} running
 * @param {Params} period
 */
function serverTable(overview, running, period) {
  const dearest = Math.max(1, ...overview.servers.map((server) => server.menu_tokens));
  /** @param {Server} server */
  const row = (server) => {
    const { server_label: label, clients, calls, errors, tools_offered, never_called, menu_tokens, last_used } = server;
    const menu = cell("Menu tokens", estimate(menu_tokens), tools_offered ? `${never_called.length} of ${counted(tools_offered, "tool")} unused` : "", "cost");
    menu.append(withShares(el("i", "meter"), { share: menu_tokens / dearest }));
    return item(`server ${hue(label)}`, address("server", { server: label, ...period }),
      el("span", "who", el("span", {}, serverTag(label), running.includes(label) && runningBadge()), el("small", {}, wireLine(clients.join(", ")))),
      activityBars(server, overview, false),
      cell("Calls", grouped(calls), last_used ? `last ${moment(last_used)}` : ""),
      cell("Errors", grouped(errors), errors ? percent(errors, calls) : "", errors ? "fail" : "skip"),
      cell("Median", took(server.p50_us), server.p95_us === null ? "" : `p95 ${took(server.p95_us)}`),
      menu);
  };
  return el("div", "card list",
    el("div", { class: "server titles", "aria-hidden": "true" }, el("span", {}, "Server"), activityAxis(overview, overview.servers[0].activity.length),
      ...["Calls", "Errors", "Median", "Menu tokens"].map((title) => el("span", "cell", title))),
    ...overview.servers.map(row));
}

/**
 * @param {Server[]} servers
 * @param {"calls" | "errors"} figure
 */
const total = (servers, figure) => servers.reduce((sum, server) => sum + server[figure], 0);

/**
 * @param {Params} params
 * @param {() => Pulse} pulse
 * @returns {Screen}
 */
export function overviewScreen({ since = "7d" }, pulse) {
  const [head, attention, table, runs] = [slot(), slot(loading()), slot(), slot()];
  head.show("", () => [heading("Overview", "Your servers", periodPicker(since))]);

  async function refresh() {
    const [overview, latest] = await Promise.all([ask("overview", { since }), ask("runs")]);
    const { servers, damaged } = overview;
    const [calls, errors, empty] = [total(servers, "calls"), total(servers, "errors"), latest.total === 0];
    head.show([calls, servers.length, empty], () => [
      !empty && heading("Overview", `${counted(calls, "call")} to ${counted(servers.length, "server")} ${periodName(since)}`, periodPicker(since))]);
    attention.show([overview.attention, damaged, servers.length > 0], () => [
      damageList(damaged, true), attentionList(overview.attention),
      overview.attention.length + damaged.length === 0 && servers.length > 0 && el("p", "calm pass", ghost(), "Nothing needs attention.")]);
    table.show([overview, pulse().running, empty], () => {
      if (empty) return [firstSteps()];
      if (servers.length === 0) return [emptyState(`No server ran ${periodName(since)}. Choose a longer period.`)];
      const failed = errors > 0 && link(address("calls", { errors: "1", since: since === "all" ? "" : since }), "Calls that failed");
      return [section("Servers", failed, serverTable(overview, pulse().running, since === "7d" ? {} : { since }))];
    });
    runs.show(latest.runs.slice(0, 5), (some) => [!empty && section("Latest client runs", link(address("runs"), "All runs"), runTable(some))]);
  }
  return { element: el("div", {}, head.element, attention.element, table.element, runs.element), title: "Overview", refresh };
}
