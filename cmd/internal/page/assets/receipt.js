// The page of one session.
/** @import { FrameLink, Session } from "./data.js" */
import { callsView } from "./calls.js";
import { emptyState, showPage } from "./chrome.js";
import { readData } from "./data.js";
import { button, el, wireText } from "./dom.js";
import { changesView, menusView } from "./menus.js";
import { sessionView } from "./session.js";
import { tabbed } from "./tabs.js";
import { Timeline } from "./timeline.js";
import { verdictView } from "./verdict.js";

/** @param {Session} session */
function showSession(session) {
  /**
   * In a bout each atom counts its own rows, so a link with no label names the atom. An empty label is the row alone.
   * @type {FrameLink}
   */
  const link = (index, label, asCall) => {
    const frame = session.frames[index];
    if (!frame) return null;
    const where = label ?? (session.proxied ? "" : session.atoms.find(({ id }) => id === frame.atom)?.title);
    return button("link", () => {
      tabs.select(0);
      timeline.show(index, asCall);
    }, `${where ? `${where}, ` : ""}row ${frame.row}`);
  };
  const timeline = new Timeline(session, link);
  const tabs = tabbed([
    { title: "Timeline", count: session.frames.length, build: () => timeline.element },
    { title: "Menus", count: session.menus.length, build: () => menusView(session, link) },
    { title: "Changes", build: () => emptyState("Whether the menu changed is part of the verdict. Make your call above to see it.") },
    { title: "Calls", count: session.calls.length, build: () => callsView(session, link) },
    { title: "Session", build: () => sessionView({ ...session, connections: session.connections.map((connection) => ({ ...connection, sandbox: [] })) }) },
  ]);
  /**
   * What changed in the menu and in the sandbox are findings, and wait with the verdict.
   * @param {number[]} caught
   */
  const reveal = (caught) => {
    timeline.markCaught(caught);
    tabs.renew(2, { count: session.changes.length, more: session.more_changes, build: () => changesView(session, link) });
    tabs.renew(4, { build: () => sessionView(session) });
  };
  showPage({ kind: session.proxied ? "Proxied session" : "Bout", title: session.name, facts: session.headline },
    ...session.notes.map((note) => el("p", "notice", wireText(note))),
    verdictView(session.verdict, link, reveal, session.frames),
    tabs.element);

  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (/^[1-9]$/.test(event.key)) tabs.select(Number(event.key) - 1, true);
    if (!["/", "g", "j", "k"].includes(event.key)) return;
    tabs.select(0);
    if (event.key === "/") timeline.focusSearch();
    else if (event.key === "g") timeline.focusRowBox();
    else timeline.move(event);
    event.preventDefault();
  });
}

showSession(readData());
