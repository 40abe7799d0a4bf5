// A run's calls, a row for each and a lane for each server. Only the rows near the screen are asked for and drawn.
/** @import { Flow, FlowEnd, Row, RunView } from "./api.js" */
import { el, wireLine } from "../../page/assets/dom.js";
import { changed } from "./address.js";
import { ask, pageRows } from "./api.js";
import { arrow, shape } from "./arrows.js";
import { hue, item, outcomeBadge, reconcile, serverLink, serverTag, toneOf } from "./parts.js";
import { keepingFocus, markOpenCall, rowCache } from "./rows.js";
import { clock, took } from "./words.js";

const rowHeight = 54;
/** How many rows beyond the screen are drawn. */
const margin = 15;

/**
 * Where names have no room in their lanes, a call is a dot there, with its name to the right of them all.
 * @param {number} width
 * @param {number} count Of lanes.
 */
function geometry(width, count) {
  const [times, gap, narrowest, edge] = [66, 40, 150, 8];
  const wide = (width - times) / count;
  if (wide >= narrowest) return { slim: false, left: times, lane: wide, gap, reach: Math.min(wide - gap, 420) / 2 };
  const lane = Math.min(30, (width * 0.36) / count);
  return { slim: true, left: edge, lane, gap: Math.max(4, lane - 12), reach: Math.min(6, lane / 2) };
}

/**
 * The numbers of several flows into one call would cover each other, so the first stands for all.
 * @param {Flow[]} flows
 * @param {number} index
 */
function numberOf(flows, index) {
  const alike = flows.filter(({ to }) => to.row === flows[index].to.row);
  return alike[0] === flows[index] ? `${index + 1}${alike.length > 1 ? "+" : ""}` : "";
}

export function laneView() {
  const [heads, lines, rows, arrows] = [el("div", "heads"), el("div", "lines"), el("div", "steps"), shape("svg", { class: "arrows", "aria-hidden": "true" })];
  const field = el("div", "field", lines, rows, arrows);
  const element = el("section", { class: "card lanes", "aria-label": "Calls by server", hidden: "hidden" }, heads, field);
  /** @type {Pick<RunView, "id" | "servers" | "calls">} */
  let run = { id: "", servers: [], calls: 0 };
  /** @type {Flow[]} */
  let flows = [];
  /** @type {Map<number, Row[]>} */
  const pages = new Map();
  /** @type {Set<number>} */
  const asked = new Set();
  let drawn = "";

  const cache = rowCache((row) => item(`step ${hue(row.server)} ${toneOf(row)}`, changed({ call: row.id }),
    el("time", {}, clock(row.time)), el("i", "dot"),
    el("span", "chip",
      el("b", {}, wireLine(row.name)), row.outcome === "ok" ? el("small", {}, took(row.duration_us)) : outcomeBadge(row),
      el("span", "gist", serverTag(row.server), wireLine(row.arguments)))));

  function nearRows() {
    const top = -field.getBoundingClientRect().top;
    return [Math.floor(top / rowHeight) - margin, Math.ceil((top + innerHeight) / rowHeight) + margin].map((row) => Math.min(Math.max(row, 0), run.calls));
  }

  function nearPages() {
    const [first, end] = nearRows();
    const from = Math.floor(first / pageRows);
    return Array.from({ length: Math.ceil(end / pageRows) - from }, (_, i) => from + i);
  }

  /** @param {number} page */
  async function load(page) {
    asked.add(page);
    pages.set(page, await ask("run/calls", { run: run.id, skip: String(page * pageRows) }));
    draw(true);
  }

  function draw(anew = false) {
    const [[first, end], near, width] = [nearRows(), nearPages(), field.clientWidth];
    if (width === 0 || (!anew && drawn === `${first} ${end} ${width}`)) return;
    drawn = `${first} ${end} ${width}`;
    for (const page of [...asked, ...pages.keys()]) if (!near.includes(page)) [asked, pages].forEach((held) => held.delete(page));
    for (const page of near) if (!asked.has(page)) load(page).catch(() => {}); // the next refresh says why

    const lanes = geometry(width, run.servers.length);
    element.classList.toggle("slim", lanes.slim);
    element.classList.toggle("tight", !lanes.slim && lanes.reach < 105);
    for (const name of /** @type {const} */ (["left", "lane", "reach"])) element.style.setProperty(`--${name}`, `${lanes[name]}px`);
    const steps = Array.from({ length: end - first }, (_, i) => first + i).flatMap((index) => {
      const row = pages.get(Math.floor(index / pageRows))?.[index % pageRows];
      if (!row) return [];
      const step = cache.get(row);
      step.style.setProperty("--top", `${index * rowHeight}px`);
      step.style.setProperty("--in", String(run.servers.indexOf(row.server)));
      return [step];
    });
    keepingFocus(() => reconcile(rows, steps));
    cache.sweep();
    markOpenCall(rows);

    /** @param {FlowEnd} at */
    const middle = ({ server, row }) =>
      ({ x: lanes.left + (run.servers.indexOf(server) + 0.5) * lanes.lane, y: (Math.min(Math.max(row, first - 2), end + 2) - first + 0.5) * rowHeight });
    arrows.style.top = `${first * rowHeight}px`;
    arrows.replaceChildren(...flows.flatMap(({ from, to }, i) =>
      (to.row < first || from.row >= end ? [] : [arrow(middle(from), middle(to), { ...lanes, gap: lanes.slim ? lanes.gap : lanes.lane - 2 * lanes.reach }, i, lanes.slim ? "" : numberOf(flows, i))])));
  }

  // A listener on the window would keep every run that was ever opened alive.
  let listening = new AbortController();
  new ResizeObserver(() => {
    listening.abort();
    listening = new AbortController();
    if (field.clientWidth > 0) for (const event of ["scroll", "resize"]) addEventListener(event, () => draw(), { passive: true, signal: listening.signal });
    draw();
  }).observe(field);

  return {
    element,
    /** @param {RunView} view */
    async show(view) {
      if (view.servers.join("\n") !== run.servers.join("\n")) {
        heads.replaceChildren(...view.servers.map(serverLink));
        lines.replaceChildren(...view.servers.map((server) => el("i", hue(server))));
      }
      [run, element.hidden] = [view, view.calls === 0];
      element.style.setProperty("--lanes", String(run.servers.length));
      field.style.height = `${run.calls * rowHeight}px`;
      await Promise.all(nearPages().map(load));
    },
    /** @param {Flow[]} found */
    showFlows(found) {
      flows = found;
      draw(true);
    },
    /** @param {number} index Of the flow that stands out, or -1. */
    light(index) {
      for (const one of arrows.children) one.classList.toggle("dim", index >= 0 && one.getAttribute("data-flow") !== String(index));
    },
    /** @param {number} row */
    reveal(row) {
      const top = field.getBoundingClientRect().top + row * rowHeight;
      if (top < 2 * rowHeight || top > innerHeight - rowHeight) scrollBy(0, top - innerHeight / 2);
    },
  };
}
