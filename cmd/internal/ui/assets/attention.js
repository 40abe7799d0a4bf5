// What needs attention, each with the way to its evidence.
/** @import { Notice } from "./api.js" */
import { badge, el, wireLine } from "../../page/assets/dom.js";
import { address, changed, here, sessionAddress } from "./address.js";
import { commandLine, item, section, serverTag } from "./parts.js";
import { moment } from "./words.js";

/** @type {Record<string, string>} */
const kinds = {
  followed: "whisper obeyed", menu_changed: "menu changed", approval_fault: "approval", binary_gone: "cannot start",
  disk_full: "disk", not_recorded: "not recorded",
};

/** @param {Notice} notice */
function evidence({ kind, server_label: server, call, recording, command }) {
  if (call) return item("link", changed({ call }), "See the call");
  if (kind === "menu_changed" && command.startsWith("mcp-arcade approve")) {
    return here().screen !== "server" && item("link", address("server", { server }), "See the change");
  }
  return recording && item("link", sessionAddress(recording), "See the session");
}

/** @param {Notice} notice */
function noticeView(notice) {
  const { kind, server_label: server, text, time, count, command, grave } = notice;
  const when = time && (count > 1 ? `${count} times, last at ${moment(time)}` : moment(time));
  return el("li", `notice ${grave ? "fail" : "house"}`,
    el("span", {}, badge("", kinds[kind] ?? kind)),
    el("div", {}, el("p", {}, server && serverTag(server), " ", wireLine(text)), el("p", "about", when && el("span", {}, when), commandLine(command))),
    evidence(notice));
}

/** @param {Notice[]} notices */
export const attentionList = (notices) => notices.length > 0 && section("Needs attention", null, el("ul", "card notices", ...notices.map(noticeView)));
