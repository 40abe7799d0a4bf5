// One call, beside the screen that it was opened from, or over it where there is no room.
/** @import { WholeCall } from "./api.js" */
import { callView } from "../../page/assets/call.js";
import { copyButton } from "../../page/assets/copy.js";
import { button, disclosure, el, wireLine } from "../../page/assets/dom.js";
import { counted, duration } from "../../page/assets/format.js";
import { jsonView } from "../../page/assets/json.js";
import { address, changed, go, sessionAddress } from "./address.js";
import { ask, Gone } from "./api.js";
import { commandLine, link, loading, outcomeBadge, serverLink, slot, trouble } from "./parts.js";
import { markOpenCall, rowOf } from "./rows.js";
import { moment } from "./words.js";

/** @param {WholeCall} call */
function notesOf({ waiting, outcome, cause, by_proxy }) {
  const what = { ok: "", error: "It failed", withheld: "It never reached the server", cancelled: "The client cancelled it", no_reply: "" }[outcome];
  return [
    waiting && "The server has not answered yet. Its reply will appear here.",
    what && (cause ? `${what}: ${cause}` : outcome !== "error" && `${what}.`),
    by_proxy && "The proxy wrote this reply in the server's place.",
  ].flatMap((note) => (note ? [note] : []));
}

/** @param {WholeCall} call */
const otherMessages = ({ others, omitted }) =>
  others.length > 0 && disclosure("others", [counted(others.length + omitted, "other message")], () => [
    ...others.map(({ kind, after_us, json }) =>
      el("div", "message", el("p", "about", el("span", "label", kind), `after ${duration(after_us)}`, copyButton(() => json)), jsonView(json, true))),
    omitted > 0 && el("p", "cut", `The session has the last ${counted(omitted, "message")}.`),
  ]);

/** @param {WholeCall} call */
function wholeView(call) {
  const { id, name, server, client, request, reply, stderr, duration_us } = call;
  return [
    el("h2", {}, wireLine(name), outcomeBadge(call)),
    el("p", "facts", serverLink(server), el("span", {}, moment(call.time, true)), duration_us !== null && el("span", {}, duration(duration_us)),
      client && el("span", {}, "from ", wireLine(client))),
    callView({ request, reply, stderr: stderr ? stderr.replace(/\n$/, "").split("\n") : [], notes: notesOf(call) }),
    otherMessages(call),
    el("footer", {},
      el("p", "about", link(address("run", { run: call.client_run, call: id }), "Its client run"), link(sessionAddress(call.recording), "Its session"),
        link(address("calls", { server, tool: name }), "Calls like it")),
      commandLine(`mcp-arcade log ${id}`)),
  ];
}

/** @param {HTMLElement[]} behind What it covers on a narrow screen. */
export function callPanel(behind) {
  const narrow = matchMedia("(max-width: 1099px)");
  const content = slot();
  const close = button({ class: "copy close", title: "Escape" }, () => go(changed({})), "Close");
  const element = el("aside", { class: "panel", "aria-label": "Call", tabindex: "-1", hidden: "hidden" }, el("header", {}, el("p", "label", "Call"), close), content.element);
  let shown = "";
  /** @type {Element | null} */
  let opener = null;
  const cover = () => behind.forEach((part) => (part.inert = narrow.matches && shown !== ""));
  narrow.addEventListener("change", cover);

  async function refresh() {
    const id = shown;
    if (!id) return;
    const call = await ask("call", { id }).catch((/** @type {Error} */ error) => error);
    if (id !== shown) return;
    if (!(call instanceof Error)) content.show(call, wholeView);
    else if (!(call instanceof Gone) || content.element.querySelector(".loading")) content.show(call.message, () => [trouble(call)]);
  }

  /** @param {string} id Of a call, or "". */
  function show(id) {
    const [last, hadFocus] = [shown, element.contains(document.activeElement)];
    markOpenCall(document);
    if (id === last) return;
    if (!last) opener = document.activeElement;
    [shown, element.hidden] = [id, !id];
    document.body.classList.toggle("with-call", id !== "");
    cover();
    content.show(id, () => [loading()]);
    element.scrollTop = 0;
    if (id && (narrow.matches || !last)) element.focus({ preventScroll: true });
    const back = rowOf(last) ?? opener;
    if (!id && hadFocus && back instanceof HTMLElement) back.focus({ preventScroll: true });
    void refresh();
  }
  return { element, show, refresh };
}
