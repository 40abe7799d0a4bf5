// The timeline's rows: the frames, and between them what the server wrote to stderr.
/** @import { Frame, Session } from "./data.js" */

/** How long stderr may trail the reply that it was written before, in microseconds: they come through two pipes. */
const stderrLag = 50_000;

/** @param {Frame} frame */
export const isCall = (frame) => frame.kind !== "notification" && ["tools/call", "prompts/get", "resources/read"].includes(frame.method ?? "");

export class Rows {
  /** @type {Frame[]} The frames keep their indexes, and the stderr comes after them. */
  all;
  /** @type {number[]} Their indexes in the order of the wire. */
  order;
  /** @type {number[]} Where each stands in that order. */
  rank = [];
  #proxied;

  /** @param {Session} session */
  constructor({ frames, stderr, proxied }) {
    this.#proxied = proxied;
    this.all = frames.concat(stderr.map(({ atom, at, text, tail }) => ({
      row: 0, atom, at, tail, from: "target", kind: "stderr", pair: -1, gist: text.trimStart().slice(0, 200).split(/\r?\n/)[0], body: { text, size: text.length },
    })));
    /** @param {number} index */
    const place = (index) => (index < frames.length ? index : stderr[index - frames.length].before - 0.5);
    this.order = [...this.all.keys()].toSorted((a, b) => place(a) - place(b));
    this.rank.length = this.order.length;
    this.order.forEach((index, rank) => (this.rank[index] = rank));
  }

  /**
   * The call that a frame is part of, with the stderr up to its end or just after.
   * @param {number} index
   */
  call(index) {
    const frame = this.all[index];
    const [asked, answered] = frame.kind === "reply" ? [frame.pair, index] : [index, frame.pair];
    const request = this.all[asked];
    const reply = this.all[answered]?.kind === "reply" ? this.all[answered] : null; // it may be past the page's last frame
    const end = reply ? answered : (request.cancelled_at ?? -1);
    /** @type {string[]} */
    const stderr = [];
    for (let rank = this.rank[asked] + 1; request.action !== "withheld" && rank < this.order.length; rank++) {
      const row = this.all[this.order[rank]];
      if ((!this.#proxied && row.atom !== request.atom) || (end >= 0 && rank > this.rank[end] && (row.at > this.all[end].at + stderrLag || (row.kind === "request" && isCall(row))))) break;
      if (row.kind === "stderr" && !row.tail) stderr.push(row.body.text);
    }
    return { request, reply, stderr };
  }
}
