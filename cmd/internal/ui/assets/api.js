// Asking the program, and the shapes of its answers. The Go package ui says what each member means.

/**
 * @typedef {{version: number, sessions: number, running: string[], servers: string[], clients: string[], removed: number, redacted: boolean}} Pulse
 * @typedef {{file: string, why: string}} Damage
 *
 * @typedef {{name: string, calls: number, errors: number, p50_us: number | null, p95_us: number | null,
 *   menu_bytes: number, menu_tokens: number, last_used: string | null}} Figures
 * @typedef {{calls: number, errors: number}} Tally
 * @typedef {Figures & {server_label: string, clients: string[], launches: number, tools_offered: number, never_called: string[],
 *   tools: Figures[], activity: Tally[]}} Server
 * @typedef {{kind: string, server_label: string, text: string, time: string | null, count: number, command: string,
 *   grave: boolean, recording: string, call: string}} Notice
 * @typedef {{attention: Notice[], servers: Server[], from: string, step_ms: number, damaged: Damage[]}} Overview
 *
 * @typedef {{part: "instructions" | "tools" | "prompts" | "resourceTemplates", name: string, description: string, json: string}} Entry
 * @typedef {{title: string, callers: string, model: string, breaks: boolean, reads: boolean,
 *   words: import("../../page/assets/data.js").Span[]}} Change
 * @typedef {{client: string, standing: Change[], past: Change[], dropped: number, last: string, recording: string, command: string}} Review
 * @typedef {{id: string, server: string, client: string, client_run: string, started: string, last: string,
 *   tool_calls: number, running: boolean}} Session
 * @typedef {Overview & {target: string, menu: Entry[], listed: string, reviews: Review[], sessions: Session[], launches: number}} ServerView
 *
 * @typedef {{key: string, id: string, time: string, server: string, method: string, name: string, arguments: string,
 *   outcome: "ok" | "error" | "withheld" | "cancelled" | "no_reply", waiting: boolean, duration_us: number | null,
 *   answer: string, found?: string}} Row
 * @typedef {{rows: Row[], next: string, reached: string, damaged: Damage[]}} Stretch
 * @typedef {Row & {client: string, client_run: string, recording: string, request: string | null, reply: string | null, by_proxy: boolean,
 *   cause: string, stderr: string, others: {kind: string, after_us: number, json: string}[], omitted: number}} WholeCall
 *
 * @typedef {{id: string, client: string, servers: string[], started: string, last: string, tool_calls: number, running: boolean}} Run
 * @typedef {Run & {sessions: Session[], calls: number, row: number, damaged: Damage[]}} RunView
 * @typedef {{id: string, server: string, name: string, row: number}} FlowEnd
 * @typedef {{from: FlowEnd, to: FlowEnd, text: string, token: boolean}} Flow
 *
 * @typedef {{pulse: Pulse, overview: Overview, server: ServerView, calls: Stretch, call: WholeCall, runs: {runs: Run[], total: number},
 *   run: RunView, "run/calls": Row[], "run/flows": {flows: Flow[], more: boolean, damaged: Damage[]}}} Answers
 * @typedef {Record<string, string>} Params
 */

/** As many as one answer holds of any list. */
export const pageRows = 60;

/** The program has ended, or another has its port. */
export class Gone extends Error {
  message = "This cannot be read, since mcp-arcade ui has stopped.";
}

/** @param {Params} params */
export const queryOf = (params) => new URLSearchParams(Object.entries(params).filter(([, value]) => value)).toString();

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Params} params
 * @returns {Promise<Answers[Name]>}
 */
export async function ask(name, params = {}) {
  const response = await fetch(`api/${name}?${queryOf(params)}`).catch(() => null);
  const body = await response?.text().catch(() => undefined);
  if (!response || body === undefined || response.status === 403) throw new Gone();
  if (!response.ok) throw new Error(body.trim());
  return JSON.parse(body);
}
