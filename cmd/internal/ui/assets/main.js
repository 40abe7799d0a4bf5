// The frame around every screen: it shows what the address names, and keeps that as the store is.
/** @import { Params, Pulse } from "./api.js" */
/** @import { Screen } from "./parts.js" */
import { themeSwitch } from "../../page/assets/chrome.js";
import { badge, el, spelledOut } from "../../page/assets/dom.js";
import { counted } from "../../page/assets/format.js";
import { ghost, pixelText } from "../../page/assets/pixels.js";
import { address, here, keepPlace } from "./address.js";
import { ask, Gone } from "./api.js";
import { keyLegend, onKey } from "./keys.js";
import { overviewScreen } from "./overview.js";
import { callPanel } from "./panel.js";
import { commandLine, hue, loading, slot, trouble } from "./parts.js";
import { runScreen } from "./run.js";
import { runsScreen } from "./runs.js";
import { serverScreen } from "./server.js";
import { timelineScreen } from "./timeline.js";
import { clock } from "./words.js";

/** @type {Map<string, {build: (params: Params, pulse: () => Pulse) => Screen, tab: number}>} */
const screens = new Map([
  ["", { build: overviewScreen, tab: 0 }], ["server", { build: serverScreen, tab: 0 }], ["calls", { build: timelineScreen, tab: 1 }],
  ["runs", { build: runsScreen, tab: 2 }], ["run", { build: runScreen, tab: 2 }],
]);

const tabs = [["", "Overview"], ["calls", "Calls"], ["runs", "Runs"]].map(([screen, name]) => el("a", { href: address(screen) }, name));
const [state, banner, pruned, fault, stage] = [slot(), slot(), slot(), slot(), el("div", {}, loading())];
const top = el("header", "marquee", el("div", "column",
  el("a", { class: "brand", href: address(""), "aria-label": "MCP Arcade" }, ghost(), pixelText("MCP Arcade")),
  el("nav", { "aria-label": "Screens" }, ...tabs), state.element, themeSwitch()));
const main = el("main", "column", pruned.element, fault.element, stage);
const foot = el("footer", "column", el("p", {}, "Read from your recordings, on this machine. Nothing here changes them."), keyLegend());
const panel = callPanel([top, main, foot]);

/** @type {Pulse} */
let pulse = { version: 0, sessions: 0, running: [], servers: [], clients: [], removed: 0, redacted: false };
/**
 * The last few screens, so that Back finds each as it was left.
 * @typedef {Screen & {version: number, due: number, read: number}} Kept
 * @type {Map<string, Kept>}
 */
const kept = new Map();
/** @type {Kept | undefined} */
let shown;

/** @param {Kept} screen */
async function refresh(screen) {
  const [began, loaded] = [performance.now(), screen.version > 0];
  Object.assign(screen, { version: pulse.version, due: Infinity, read: began });
  const error = await screen.refresh().then(() => null, (/** @type {Error} */ failure) => failure);
  // A screen that is costly to read takes at most a quarter of the time.
  screen.due = loaded ? began + 4 * (performance.now() - began) : 0;
  if (error instanceof Gone) screen.read = -Infinity; // it is read again if the program answers
  // What it drew after it was left has links that were made from another screen's address.
  for (const [key, other] of kept) if (other === screen && screen !== shown) kept.delete(key);
  if (screen !== shown || (error instanceof Gone && loaded)) return;
  stage.hidden = Boolean(error);
  fault.show(error?.message ?? "", () => [error && trouble(error)]);
}

function route() {
  const { screen, params, call } = here();
  const { build, tab } = screens.get(screen) ?? { build: overviewScreen, tab: 0 };
  const key = address(screen, screen === "calls" ? {} : params);
  const next = kept.get(key) ?? { ...build(params, () => pulse), version: 0, due: 0, read: 0 };
  const moved = next !== shown;
  kept.delete(key);
  kept.set(key, next);
  if (kept.size > 4) kept.delete([...kept.keys()][0]);
  if (moved) {
    [shown, stage.hidden, document.title] = [next, false, `${spelledOut(next.title)} · MCP Arcade`];
    tabs.forEach((link, i) => (link.ariaCurrent = i === tab ? "page" : null));
    fault.show("", () => []);
    stage.replaceChildren(next.element);
  }
  next.follow?.(params);
  if (moved) {
    scrollTo(0, history.state?.scrolled ?? 0);
    void refresh(next);
  }
  panel.show(call);
}

/** @param {number | null} goneSince */
function showState(goneSince) {
  const { running, redacted, removed } = pulse;
  state.show([goneSince, running.length, redacted], () => [
    redacted && badge("house", "masked"),
    el("span", { class: `state ${goneSince ? "fail" : "pass"}${running.length && !goneSince ? " busy" : ""}`, title: spelledOut(running.join(", ")) },
      goneSince ? "Stopped" : "Live", !goneSince && running.length > 0 && el("span", {}, ` · ${counted(running.length, "server")} running`)),
  ]);
  banner.show(goneSince, () => [
    goneSince !== null && el("p", { class: "banner fail", role: "alert" }, el("b", {}, "mcp-arcade ui has stopped."),
      `This is the store as it was at ${clock(goneSince)}. Start it again, and open the new address:`, commandLine("mcp-arcade ui")),
  ]);
  pruned.show(removed, () => [removed > 0 && el("p", "pruned", `Pruned or moved away since mcp-arcade ui started, and not shown: ${counted(removed, "recording")}.`)]);
}

let heard = Date.now();

async function beat() {
  const [every, minute] = [400, 60_000];
  const answer = document.hidden && shown ? pulse : await ask("pulse").catch((/** @type {Error} */ error) => error);
  if (answer instanceof Gone) {
    showState(heard);
  } else if (answer instanceof Error) {
    fault.show(answer.message, () => [trouble(answer)]);
    if (shown) shown.version = 0;
  } else if (answer !== pulse) {
    if (answer.version !== pulse.version) void panel.refresh();
    [pulse, heard] = [answer, Date.now()];
    pulse.servers.forEach(hue);
    showState(null);
    if (!shown) route();
    const now = performance.now();
    if (shown && now >= shown.due && (shown.version !== pulse.version || now > shown.read + minute)) void refresh(shown);
  }
  setTimeout(beat, answer instanceof Error ? 5 * every : every);
}

history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
addEventListener("click", ({ target }) => target instanceof Element && target.closest("a") && keepPlace(), { capture: true });
banner.element.classList.add("banners");
document.body.append(top, main, foot, panel.element, banner.element);
void beat();
