// Every server's calls in one timeline, the newest first.
/** @import { Params, Pulse, Row } from "./api.js" */
/** @import { Screen } from "./parts.js" */
/** @import { Progress } from "./stream.js" */
import { emptyState } from "../../page/assets/chrome.js";
import { badge, button, el, fragment, wireLine } from "../../page/assets/dom.js";
import { counted } from "../../page/assets/format.js";
import { address } from "./address.js";
import { queryOf } from "./api.js";
import { filterBar } from "./filters.js";
import { firstSteps } from "./overview.js";
import { damageList, item, outcomeBadge, serverTag, slot, toneOf, trouble } from "./parts.js";
import { callStream } from "./stream.js";
import { clock, day, moment, took } from "./words.js";

/**
 * @param {string} text
 * @param {string} [sought]
 */
function marked(text, sought) {
  if (!sought) return wireLine(text);
  const parts = text.split(new RegExp(`(${sought.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i"));
  return fragment(parts.map((part, i) => (i % 2 ? el("mark", {}, wireLine(part)) : wireLine(part))));
}

/** @type {Record<string, string>} */
const otherMethods = { "resources/read": "resource", "prompts/get": "prompt" };

/**
 * @param {Row} row
 * @param {Params} params
 * @param {boolean} fresh
 */
function rowView(row, params, fresh) {
  const inSight = params.q && row.arguments.slice(0, 60).toLowerCase().includes(params.q.toLowerCase());
  const answer = (!inSight && row.found) || row.answer;
  return item(`entry ${toneOf(row)}${fresh ? " fresh" : ""}`, address("calls", { ...params, call: row.id }),
    el("time", {}, clock(row.time), el("small", {}, day(row.time))),
    serverTag(row.server),
    el("span", "asked", otherMethods[row.method] && badge("skip", otherMethods[row.method]), el("b", {}, marked(row.name, params.q)), " ", marked(row.arguments, params.q)),
    el("span", "answer", answer && marked(answer, params.q)),
    el("span", "result", row.outcome !== "ok" && outcomeBadge(row), row.duration_us !== null && took(row.duration_us)));
}

/**
 * @param {Params} first
 * @param {() => Pulse} pulse
 * @returns {Screen}
 */
export function timelineScreen(first, pulse) {
  const [filters, damage, end] = [filterBar(), slot(), slot()];
  const [count, list] = [el("span", { role: "status" }), el("div", "card list")];
  const newest = button("newest", () => scrollTo(0, 0), "↑ Newest");
  const status = el("div", "status", count, filters.chips);
  let params = first;
  /** @type {ReturnType<typeof callStream> | undefined} */
  let stream;
  new IntersectionObserver((entries) => entries.forEach(({ isIntersecting }) => (newest.hidden = isIntersecting)), { rootMargin: "300px" }).observe(status);

  /** @param {Progress} progress */
  function report({ count: found, whole, searching, damaged, error }) {
    const filtered = Object.keys(params).length > 0;
    const sum = `${whole ? "" : "The newest "}${counted(found, "call")}${filtered && whole ? " in the whole store" : ""}`;
    count.textContent = searching ? `${counted(found, "call")} so far. Searching back past ${moment(searching)}…` : error ? "" : sum;
    list.classList.toggle("bare", found === 0);
    damage.show(damaged, (files) => [damageList(files)]);
    end.show([found === 0, whole, String(error), pulse().sessions === 0, filtered], () => {
      if (error) return [trouble(error)];
      if (!whole) return [el("p", "loading", "Reading on…")];
      if (found > 0) return [el("p", "pager", "The store holds nothing earlier", filtered && " that matches", ".")];
      return [pulse().sessions === 0 ? firstSteps() : emptyState(filtered ? "No call matches. One that does will appear here." : "No call has been made yet.")];
    });
  }

  /** @param {Params} next */
  function follow(next) {
    filters.show(next);
    filters.offer(next, pulse());
    if (stream && queryOf(next) === queryOf(params)) return;
    params = next;
    stream?.close();
    stream = callStream(next, (row, fresh) => rowView(row, next, fresh), report);
    list.replaceChildren(stream.element);
    report({ count: 0, whole: false, searching: "", damaged: [], error: undefined });
    count.textContent = "Searching…";
    scrollTo(0, 0);
  }

  async function refresh() {
    filters.offer(params, pulse());
    await stream?.refresh();
  }
  const element = el("div", "timeline", el("h1", "unseen", "Calls"), filters.element, status, damage.element, list, end.element, newest);
  return { element, title: "Calls", refresh, follow };
}
