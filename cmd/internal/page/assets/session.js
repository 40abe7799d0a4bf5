// The terms of the session, and what is known of each connection beyond its frames.
/** @import { Connection, Session } from "./data.js" */
import { el, factList, wireText } from "./dom.js";

/**
 * @param {string} caption
 * @param {string} text
 */
const excerpt = (caption, text) => text && el("figure", "excerpt", el("figcaption", "label", caption), el("pre", "code", wireText(text)));

/** @param {Connection} connection */
const connectionView = ({ title, facts, sandbox, stderr }) =>
  el("section", "card", el("header", {}, el("h3", {}, title)), factList("facts", facts),
    excerpt("In the sandbox", sandbox.join("\n")), excerpt("The end of the server's stderr", stderr));

/** @param {Session} session */
export const sessionView = ({ terms, connections }) =>
  el("div", "stack", el("section", "card", el("header", {}, el("h3", {}, "Terms")), factList("facts", terms)), ...connections.map(connectionView));
