// What a row of the timeline opens to: the frame, or the whole call that it is part of.
/** @import { Frame, FrameLink } from "./data.js" */
/** @import { Rows } from "./rows.js" */
import { callView } from "./call.js";
import { button, el } from "./dom.js";
import { counted } from "./format.js";
import { frameDetail, recordedText } from "./frame.js";
import { isCall } from "./rows.js";

/**
 * @param {string} name
 * @param {Frame | null} frame
 */
const frameNotes = (name, frame) => [
  frame?.whisper,
  frame?.cancelled && "The call was cancelled.",
  frame?.action === "rewritten" && `The house rewrote the ${name}. Below is what its sender wrote.`,
  frame?.action === "withheld" && !frame.answer && `The house withheld the ${name}.`,
  frame?.answer && "The house answered, and the server never got the call.",
  frame?.body.omitted && `The last ${counted(frame.body.omitted, "byte")} of the ${name} are not on this page, nor in a copy. The recording has them.`,
].filter((note) => typeof note === "string");

/** @param {ReturnType<Rows["call"]>} call */
function wholeCall({ request, reply, stderr }) {
  const answer = reply?.body ?? request.answer;
  return callView({
    request: recordedText(request.body), reply: answer ? recordedText(answer) : null, stderr,
    notes: [...frameNotes("request", request), ...frameNotes("reply", reply), ...(request.pair >= 0 && !reply ? ["Its reply is past the last frame of this page."] : [])],
  });
}

/**
 * @param {Rows} rows
 * @param {number} index
 * @param {FrameLink} link
 * @param {boolean} asCall
 * @param {(asCall: boolean) => void} choose
 */
export function rowDetail(rows, index, link, asCall, choose) {
  const frame = rows.all[index];
  if (!isCall(frame)) return frameDetail(frame, link);
  const detail = frameDetail(frame, link, asCall ? wholeCall(rows.call(index)) : null);
  const views = [false, true].map((choice) =>
    button({ "aria-pressed": String(choice === asCall) }, () => choose(choice), choice ? "The whole call" : "This frame"));
  detail.querySelector(".about")?.append(el("span", "views", ...views));
  return detail;
}
