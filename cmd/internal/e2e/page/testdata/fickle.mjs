// A server whose second menu differs a little from its first in each of some tools: fickle.mjs COUNT. It logs its calls.
import { createInterface } from "node:readline";

let listings = 0;

/** @param {boolean} later */
const menu = (later) => Array.from({ length: Number(process.argv[2]) }, (_, i) => ({
  name: `tool${i}`,
  description: later ? "Reads a file.\nOr two." : "Reads a file. Or two.",
  inputSchema: { type: "object", properties: { depth: { default: later ? "1" : 1 }, limit: { default: later ? 1000 : 10 } } },
}));

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (method === "tools/call") console.error(`${params.name} began\n${"filler line\n".repeat(500)}${params.name} wrote ${params.arguments.log}`);
  const result = method === "tools/list" ? { tools: menu(listings++ > 0) } : (params?.arguments?.result ?? {});
  console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
}
