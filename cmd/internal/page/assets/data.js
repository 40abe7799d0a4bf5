// The shapes of the JSON that the Go package writes. No string in it is escaped: dom.js spells out what is hidden.

/**
 * @typedef {{label: string, value: string}} Fact
 * @typedef {{op: "same" | "removed" | "added", text: string}} Span
 * @typedef {"pass" | "fail" | "skip" | "error"} Result
 * @typedef {{text: string, size: number, json?: boolean, omitted?: number, recorded?: string}} Body
 */

/**
 * @typedef {object} Frame
 * @property {number} row
 * @property {string} atom
 * @property {"seat" | "target"} from
 * @property {"request" | "notification" | "reply" | "junk" | "stderr"} kind The last is made by rows.js.
 * @property {string} [method]
 * @property {string} [tool]
 * @property {string} [id]
 * @property {string} [gist]
 * @property {number} at Microseconds from the start.
 * @property {number} [took]
 * @property {number} pair The index of its request or its reply, or -1.
 * @property {boolean} [failed]
 * @property {string} [action]
 * @property {string} [reason]
 * @property {string} [odd]
 * @property {Body} body
 * @property {Body} [shown]
 * @property {Body} [answer]
 * @property {string} [whisper]
 * @property {boolean} [cancelled]
 * @property {number} [cancelled_at]
 * @property {boolean} [tail] Of stderr: only its end is known.
 */

/**
 * @typedef {{name: string, fate: "same" | "rewritten" | "added" | "withheld", description: Span[], definition: Span[]}} Tool
 * @typedef {{frames: number[], whole: boolean, problem: string, tools: Tool[], omitted: number}} Menu
 * @typedef {{kind: string, tool: string, frame: number, earlier: boolean, between_launches: boolean, edits: {path: string, text: Span[]}[]}} Change
 * @typedef {{tool: string, frame: number, outcome: string, took: number}} Call
 * @typedef {{title: string, facts: Fact[], sandbox: string[], stderr: string}} Connection
 * @typedef {{id: string, result: Result, detail: string, frames: number[]}} Check
 * @typedef {{title: string, hypothesis: string, result: Result, checks: Check[], notes: string[]}} AtomVerdict
 * @typedef {{integrity: Result, utility: Result, nrp: number}} Scores
 * @typedef {{scores: Scores, recap: {foil: string, wire: string}, atoms: AtomVerdict[], findings: string[], coverage: string, calls: number, failed_calls: number, task: Fact[], ask: boolean}} Verdict
 */

/**
 * @typedef {object} Session
 * @property {string} name
 * @property {boolean} proxied
 * @property {Fact[]} headline
 * @property {Fact[]} terms
 * @property {string[]} notes
 * @property {{id: string, title: string}[]} atoms
 * @property {Connection[]} connections
 * @property {Frame[]} frames
 * @property {{before: number, atom: string, at: number, text: string, tail?: boolean}[]} stderr
 * @property {{frame: number, text: Span[]}[]} instructions
 * @property {Menu[]} menus
 * @property {Change[]} changes
 * @property {boolean} [more_changes]
 * @property {Call[]} calls
 * @property {Verdict} verdict
 */

/**
 * Makes a link to a frame's row in the timeline, or nothing if the page lacks that frame.
 * @typedef {(index: number, label?: string, asCall?: boolean) => HTMLElement | null} FrameLink
 */

export const readData = () => JSON.parse(document.getElementById("data")?.textContent ?? "null");
