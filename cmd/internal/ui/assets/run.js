// One client run: the text that went from one server to another, a lane for each, and its sessions.
/** @import { Flow, FlowEnd, Params } from "./api.js" */
/** @import { Screen } from "./parts.js" */
import { emptyState } from "../../page/assets/chrome.js";
import { badge, disclosure, el, wireLine } from "../../page/assets/dom.js";
import { counted, grouped } from "../../page/assets/format.js";
import { address, changed, here } from "./address.js";
import { ask } from "./api.js";
import { laneView } from "./lanes.js";
import { damageList, figureList, heading, item, link, loading, runningBadge, section, serverTag, slot } from "./parts.js";
import { sessionTable } from "./runs.js";
import { lasted, moment } from "./words.js";

/** @param {FlowEnd} end */
const endView = ({ server, name }) => el("span", "end", serverTag(server), el("code", {}, wireLine(name)));

/**
 * @param {Flow[]} flows
 * @param {boolean} more
 * @param {ReturnType<typeof laneView>} lanes
 */
function flowList(flows, more, lanes) {
  const few = 4;
  /**
   * @param {Flow} flow
   * @param {number} i
   */
  const flowView = ({ from, to, text, token }, i) => {
    const element = item("flow", changed({ call: to.id }), el("span", "ordinal", String(i + 1)),
      el("span", "ends", endView(from), el("span", { class: "muted", "aria-label": "to" }, "→"), endView(to), token && badge("fail", "like a secret")),
      el("q", {}, wireLine(text)));
    for (const event of ["pointerenter", "focus"]) element.addEventListener(event, () => lanes.light(i));
    for (const event of ["pointerleave", "blur"]) element.addEventListener(event, () => lanes.light(-1));
    element.addEventListener("click", () => lanes.reveal(to.row));
    return element;
  };
  return section("Flows", el("span", "muted", "Text that one server returned, and a call to another then carried"),
    el("div", "card list", ...flows.slice(0, few).map(flowView),
      flows.length > few && disclosure("others", [`${grouped(flows.length - few)} more`], () => flows.slice(few).map((flow, i) => flowView(flow, i + few))),
      more && el("p", "aside", "There are more than these. mcp-arcade log --flows lists them all.")));
}

/**
 * @param {Params} params
 * @returns {Screen}
 */
export function runScreen({ run = "latest" }) {
  const [head, flows, none, sessions, lanes] = [slot(loading()), slot(), slot(), slot(), laneView()];
  let { call } = here(); // it is brought into view once

  async function refresh() {
    const view = await ask("run", { run, call });
    const { id, client, started, last, running, calls, servers } = view;
    head.show({ ...view, sessions: [], row: 0 }, () => [
      heading(el("span", {}, "Client run ", el("span", "id", id)), wireLine(client || "A client"), figureList([
        ["Started", moment(started)], ["Lasted", running ? runningBadge() : lasted(started, last)], ["Servers", grouped(servers.length)], ["Calls", grouped(calls)]])),
      damageList(view.damaged),
    ]);
    none.show(calls === 0, (idle) => [idle && emptyState("It has made no call.")]);
    sessions.show(view.sessions, (all) => [section(counted(all.length, "session"), link(address("calls", { run: id }), "Search this run's calls"), sessionTable(all, "server"))]);
    const [found] = await Promise.all([ask("run/flows", { run: id }), lanes.show(view)]);
    const unsearched = found.damaged.filter(({ file }) => !view.damaged.some((known) => known.file === file));
    flows.show([found, unsearched], () => [damageList(unsearched), found.flows.length > 0 && flowList(found.flows, found.more, lanes)]);
    lanes.showFlows(found.flows);
    if (view.row >= 0) lanes.reveal(view.row);
    call = "";
  }
  return { element: el("div", {}, head.element, flows.element, lanes.element, none.element, sessions.element), title: "Client run", refresh };
}
