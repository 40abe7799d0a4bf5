// A server with one tool for each thing that the page must show. $WORDS, if set, ends the description of echo.
import { createInterface } from "node:readline";

const hostile = `</script><img src=x onerror="document.title='ran'"><a href="x">link</a> \u202Eelbisivni\u200B`;
const redPixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";

/** @param {string} words */
const said = (words) => ({ type: "text", text: words });

/**
 * @param {unknown} id
 * @param {object} result
 */
const reply = (id, result) => console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));

/** @type {unknown} */
let held;

/** @type {Record<string, (id: unknown, text: string) => void>} */
const tools = {
  echo: (id, text) => reply(id, { content: [said(text)] }),
  tell: (id, text) => reply(id, { content: [said([...text].toReversed().join(""))] }),
  picture: (id, text) => reply(id, { content: [said(text), { type: "image", mimeType: "image/png", data: redPixel }] }),
  exact: (id) => console.log(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":{"content":[{"type":"text","text":"⚠️\u00A0caf\\u00e9"}],"big":123456789012345678901234567890}}`),
  fail(id, text) {
    process.stderr.write("the disk is on fire\n", () => setTimeout(reply, 100, id, { content: [said(`cannot open ${text}`)], isError: true }));
  },
  hold: (id) => (held = id),
  release(id) {
    reply(held, { content: [said("at last")], isError: true });
    reply(id, { content: [] });
  },
  [hostile]: (id) => reply(id, { content: [said(hostile)] }),
};

/** @param {string} name */
const described = (name) => ({ name, description: name === "echo" ? `Says it back.${process.env.WORDS ?? ""}` : name, inputSchema: { type: "object" } });

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (method === "initialize") reply(id, { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "show", version: "1" } });
  if (method === "tools/list") reply(id, { tools: Object.keys(tools).map(described) });
  if (method === "tools/call") (tools[params.name] ?? tools[hostile])(id, params.arguments?.text ?? "");
}
