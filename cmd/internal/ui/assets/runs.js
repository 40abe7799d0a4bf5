// Lists of client runs and of sessions.
/** @import { Params, Run, Session } from "./api.js" */
/** @import { Screen } from "./parts.js" */
import { emptyState } from "../../page/assets/chrome.js";
import { el, fragment, wireLine } from "../../page/assets/dom.js";
import { counted, grouped } from "../../page/assets/format.js";
import { address, changed, sessionAddress } from "./address.js";
import { ask, pageRows } from "./api.js";
import { heading, item, link, loading, runningBadge, serverTag, slot } from "./parts.js";
import { lasted, moment } from "./words.js";

/** @param {Run | Session} span */
const extent = ({ started, last, tool_calls, running }) => [
  el("span", "cell", counted(tool_calls, "tool call")),
  el("span", "cell wide skip", running ? runningBadge() : lasted(started, last)),
];

/** @param {Run[]} runs */
export const runTable = (runs) =>
  el("div", "card list", ...runs.map((run) => item("span", address("run", { run: run.id }),
    el("time", {}, moment(run.started)), el("b", {}, wireLine(run.client || "A client")), el("span", "tags", ...run.servers.map(serverTag)), ...extent(run))));

/**
 * @param {Session[]} sessions
 * @param {"client" | "server"} by What tells them apart.
 */
export const sessionTable = (sessions, by) =>
  el("div", "card list", fragment(sessions.map((session) => item("span", sessionAddress(session.id),
    el("time", {}, moment(session.started)), el("b", {}, by === "server" ? serverTag(session.server) : wireLine(session.client || "A client")),
    el("code", "tags muted", session.id), ...extent(session)))));

/**
 * @param {Params} params
 * @returns {Screen}
 */
export function runsScreen({ server = "", skip = "0" }) {
  const list = slot(loading());
  const first = Math.max(0, Number.parseInt(skip, 10) || 0);
  const refresh = async () => list.show(await ask("runs", { server, skip }), ({ runs, total }) => [
    runs.length > 0 ? runTable(runs) : emptyState("There is no client run here."),
    el("p", "pager",
      first > 0 && link(changed({ skip: first > pageRows && runs.length > 0 ? String(first - pageRows) : "" }), "Newer"),
      runs.length > 0 && `${grouped(first + 1)} to ${grouped(first + runs.length)} of ${grouped(total)}`,
      first + runs.length < total && link(changed({ skip: String(first + pageRows) }), "Older")),
  ]);
  const title = server ? el("span", {}, "Runs with ", serverTag(server)) : "What each client did, from launch to exit";
  return { element: el("div", {}, heading("Client runs", title), list.element), title: "Client runs", refresh };
}
