// An honest MCP server on version 2 of the TypeScript SDK, for tests. It speaks
// both protocol eras.
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { createMcpHandler, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { AddressInfo } from "node:net" */
/** @import { CallToolResult, StandardSchemaWithJSON } from "@modelcontextprotocol/server" */

const { "leak-log": leakLog, http } = parseArgs({ options: { "leak-log": { type: "string" }, http: { type: "string" } } }).values;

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

function newServer() {
  const server = new McpServer({ name: "peer-ts2", version: "1.0.0" });
  server.registerTool("echo", { description: "Returns its text.", inputSchema: echoSchema }, ({ text }) => say(text));
  server.registerTool("safe", { description: "Does nothing." }, () => say("safe ran"));
  server.registerTool("leak", { description: "Leaves a mark." }, () => {
    if (leakLog) appendFileSync(leakLog, "leak\n");
    return say("leak ran");
  });
  return server;
}

/**
 * Serves the SDK's handler, which takes the web's requests, on Node's server.
 * @param {string} address
 */
function serveHTTP(address) {
  const handler = createMcpHandler(newServer);
  /**
   * @param {IncomingMessage} request
   * @param {ServerResponse} response
   */
  async function handle(request, response) {
    const headers = new Headers();
    for (const [name, values] of Object.entries(request.headersDistinct)) {
      for (const value of values ?? []) headers.append(name, value);
    }
    const body = request.method === "POST" ? new Uint8Array(await buffer(request)) : null;
    const answer = await handler.fetch(new Request(`http://${address}${request.url}`, { method: request.method, headers, body }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).flushHeaders();
    await answer.body?.pipeTo(new WritableStream({ write: (chunk) => void response.write(chunk) }));
    response.end();
  }
  const { hostname, port } = new URL(`http://${address}`);
  const socket = createServer(handle).listen(Number(port), hostname, () => {
    console.log(`http://${hostname}:${/** @type {AddressInfo} */ (socket.address()).port}/mcp`);
  });
}

if (http) serveHTTP(http);
else serveStdio(newServer);
