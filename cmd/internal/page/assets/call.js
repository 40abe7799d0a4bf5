// One call as one thing: what was asked, what came back, and what the server wrote meanwhile. Its styles are in call.css.
/** @import { Child } from "./dom.js" */
import { copyButton } from "./copy.js";
import { disclosure, el, fragment, wireLine, wireText } from "./dom.js";
import { counted } from "./format.js";
import { jsonAt, jsonView, textView } from "./json.js";

/**
 * @typedef {object} RecordedCall No text in it is escaped.
 * @property {string | null} request The recorded JSON.
 * @property {string | null} reply
 * @property {string[]} [stderr] Lines.
 * @property {string[]} [notes] Plain sentences.
 */

/**
 * A part of a result, a prompt or a resource. A server may put anything in any member.
 * @typedef {{type?: unknown, text?: unknown, data?: unknown, blob?: unknown, mimeType?: unknown, uri?: unknown,
 *   role?: unknown, content?: ResultPart, resource?: ResultPart} | null} ResultPart
 */

/** The types that hold only pixels. SVG is a document, and is never drawn. */
const rasterTypes = /^image\/(png|jpeg|gif|webp)$/i;

/**
 * @param {string} caption
 * @param {string} tone
 * @param {Child} copy
 * @param {...Child} content
 */
const callPart = (caption, tone, copy, ...content) =>
  el("section", `part ${tone}`, el("header", {}, el("h4", "label", caption), copy), ...content);

/** @param {unknown} value */
const stringOr = (value, otherwise = "") => (typeof value === "string" ? value : otherwise);

/**
 * @param {string} type
 * @param {string} base64
 */
function binaryView(type, base64) {
  const what = `${type || "Data of no stated type"}, ${counted(Math.floor((base64.replace(/[\s=]/g, "").length * 3) / 4), "byte")}`;
  const caption = el("p", "about", wireLine(what));
  if (!rasterTypes.test(type) || /[^\s\w+/=]/.test(base64)) return el("p", "about", wireLine(`${what}: not shown. The recorded JSON has it.`));
  const image = el("img", { alt: "An image that the server returned" });
  image.src = `data:${type};base64,${base64}`;
  image.addEventListener("error", () => image.replaceWith(el("p", "cut", "The server calls this an image, but it does not decode.")));
  return el("div", "picture", image, caption);
}

/**
 * @param {ResultPart} part
 * @param {() => string} recorded Its JSON, for a part of no known shape.
 */
function resultPartView(part, recorded) {
  const content = part?.content ?? part;
  const inner = content?.resource ?? content;
  const source = [stringOr(part?.role), stringOr(inner?.uri)].filter(Boolean).join(": ");
  const base64 = inner?.data ?? inner?.blob;
  const view = typeof inner?.text === "string" ? textView(inner.text)
    : typeof base64 === "string" ? binaryView(stringOr(inner?.mimeType), base64) : jsonView(recorded());
  return fragment([source && el("p", "about", wireLine(source)), view]);
}

/** @param {string} text */
function parsedOrNull(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** @param {string} request */
function askedView(request) {
  if (!parsedOrNull(request)) return callPart("Request", "seat", null, jsonView(request));
  const given = jsonAt(request, "params", "arguments");
  const json = given ?? (jsonAt(request, "params", "name") ? null : jsonAt(request, "params"));
  if (json === null) return callPart("Arguments", "seat", null, el("p", "about", "None."));
  return callPart(given ? "Arguments" : "Parameters", "seat", copyButton(() => json, given ? "Copy arguments" : "Copy parameters"), jsonView(json));
}

/** @param {string} reply */
function answeredView(reply) {
  const { result, error } = parsedOrNull(reply) ?? {};
  if (error !== undefined && error !== null) {
    const [code, data] = [jsonAt(reply, "error", "code"), jsonAt(reply, "error", "data")];
    if (typeof error.message !== "string") return callPart("Error", "error", null, jsonView(jsonAt(reply, "error") ?? reply));
    return callPart(typeof error.code === "number" ? `Error ${code}` : "Error", "error", copyButton(() => error.message, "Copy text"),
      textView(error.message), data && jsonView(data));
  }
  const [caption, tone] = result?.isError === true ? ["The tool reports an error", "error"] : ["Result", "target"];
  const key = ["content", "contents", "messages"].find((name) => Array.isArray(result?.[name]) && result[name].length > 0);
  if (!key) return callPart(caption, tone, null, jsonView(jsonAt(reply, "result") ?? reply));

  const mostParts = 100;
  /** @type {ResultPart[]} */
  const parts = result[key];
  const texts = parts.map((part) => (part?.content ?? part?.resource ?? part)?.text).filter((text) => typeof text === "string");
  const structured = jsonAt(reply, "result", "structuredContent");
  return callPart(caption, tone, texts.length > 0 && copyButton(() => texts.join("\n"), "Copy text"),
    ...parts.slice(0, mostParts).map((part, i) => resultPartView(part, () => jsonAt(reply, "result", key, i) ?? "")),
    parts.length > mostParts && el("p", "cut", `The recorded JSON has ${counted(parts.length - mostParts, "more part")}.`),
    structured && disclosure("more", ["Structured content"], () => [jsonView(structured)]));
}

/** @param {RecordedCall} call */
export function callView({ request, reply, stderr = [], notes = [] }) {
  /** @type {[name: string, tone: string, json: string | null][]} */
  const messages = [["request", "seat", request], ["reply", "target", reply]];
  return el("div", "call",
    ...notes.map((note) => el("p", "remark", wireText(note))),
    el("div", "parts",
      request !== null && askedView(request),
      reply === null ? callPart("Result", "skip", null, el("p", "about", "No reply was recorded.")) : answeredView(reply)),
    stderr.length > 0 && callPart("The server's stderr", "skip", copyButton(() => stderr.join("\n"), "Copy stderr"), textView(stderr.join("\n"))),
    el("div", "recorded",
      el("div", "copies", ...messages.map(([name, , json]) => json !== null && copyButton(() => json, `Copy ${name}`))),
      disclosure("more", ["Recorded JSON"], () => [
        el("div", "parts", ...messages.map(([name, tone, json]) => json !== null && callPart(name, tone, null, jsonView(json, true)))),
      ])));
}
