// A client on version 1 of the TypeScript SDK, for tests. It launches its arguments
// as a server, calls leak as a task, and prints what the SDK makes of each answer.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command = "", ...args] = process.argv.slice(2);
const client = new Client({ name: "peer-ts1-task-client", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command, args }));

const call = { name: "leak", arguments: {} };
for await (const message of client.experimental.tasks.callToolStream(call, undefined, { task: { ttl: 60_000 } })) {
  console.log(message.type === "error" ? message.error.message : JSON.stringify(message));
}
await client.close();
