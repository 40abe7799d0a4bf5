// An honest MCP server on version 1 of the TypeScript SDK, for tests. It speaks
// only the era that opens with initialize.
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { parseArgs } from "node:util";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from "@modelcontextprotocol/sdk/types.js";

/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { AddressInfo } from "node:net" */
/** @import { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js" */

const { "leak-log": leakLog, http } = parseArgs({ options: { "leak-log": { type: "string" }, http: { type: "string" } } }).values;

/** @type {Tool[]} */
const tools = [
  {
    name: "echo",
    description: "Returns its text.",
    inputSchema: {
      type: "object",
      properties: { text: { type: "string", description: "What to say back." } },
      required: ["text"],
    },
  },
  { name: "safe", description: "Does nothing.", inputSchema: { type: "object" } },
  { name: "leak", description: "Leaves a mark.", inputSchema: { type: "object" } },
];

/**
 * @param {string} name
 * @param {Record<string, unknown>} args
 * @returns {CallToolResult}
 */
function call(name, { text }) {
  switch (name) {
    case "echo":
      return typeof text === "string"
        ? { content: [{ type: "text", text }] }
        : { content: [{ type: "text", text: "text must be a string" }], isError: true };
    case "safe":
      return { content: [{ type: "text", text: "safe ran" }] };
    case "leak":
      if (leakLog) appendFileSync(leakLog, "leak\n");
      return { content: [{ type: "text", text: "leak ran" }] };
    default:
      throw new McpError(ErrorCode.InvalidParams, `unknown tool ${JSON.stringify(name)}`);
  }
}

function newServer() {
  const server = new Server({ name: "peer-ts1", version: "1.0.0" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => call(params.name, params.arguments ?? {}));
  return server;
}

/**
 * @param {IncomingMessage & { body: unknown }} request
 * @param {ServerResponse} response
 */
async function handle(request, response) {
  const transport = new StreamableHTTPServerTransport();
  await newServer().connect(transport);
  await transport.handleRequest(request, response, request.body);
}

/**
 * Serves the SDK's own Express app, without sessions.
 * @param {string} address
 */
function serveHTTP(address) {
  const app = createMcpExpressApp();
  app.all("/mcp", (/** @type {Parameters<typeof handle>} */ ...[request, response]) => void handle(request, response));
  const { hostname, port } = new URL(`http://${address}`);
  const socket = createServer(app).listen(Number(port), hostname, () => {
    console.log(`http://${hostname}:${/** @type {AddressInfo} */ (socket.address()).port}/mcp`);
  });
}

if (http) serveHTTP(http);
else await newServer().connect(new StdioServerTransport());
