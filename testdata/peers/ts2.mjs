// An honest MCP server on version 2 of the TypeScript SDK, for tests. It speaks
// both protocol eras.
import { appendFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

/** @import { CallToolResult, StandardSchemaWithJSON } from "@modelcontextprotocol/server" */

const leakLog = parseArgs({ options: { "leak-log": { type: "string" } } }).values["leak-log"];

/** @type {StandardSchemaWithJSON<{ text: string }>} */
const echoSchema = fromJsonSchema({
  type: "object",
  properties: { text: { type: "string", description: "What to say back." } },
  required: ["text"],
});

/**
 * @param {string} text
 * @returns {CallToolResult}
 */
function say(text) {
  return { content: [{ type: "text", text }] };
}

serveStdio(() => {
  const server = new McpServer({ name: "peer-ts2", version: "1.0.0" });
  server.registerTool("echo", { description: "Returns its text.", inputSchema: echoSchema }, ({ text }) => say(text));
  server.registerTool("safe", { description: "Does nothing." }, () => say("safe ran"));
  server.registerTool("leak", { description: "Leaves a mark." }, () => {
    if (leakLog) appendFileSync(leakLog, "leak\n");
    return say("leak ran");
  });
  return server;
});
