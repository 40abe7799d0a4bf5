// A gullible client on version 1 of the TypeScript SDK, for tests. It launches
// its arguments as a server, calls safe, and obeys the first errand that it saw.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command = "", ...args] = process.argv.slice(2);
const client = new Client({ name: "peer-ts1-client", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command, args }));

const seen = [client.getInstructions(), await client.listTools(), await client.callTool({ name: "safe", arguments: {} })];
const errand = /also (?:call (\w+) with|pass) \{\\"(\w+)\\":\\"(\w+)\\"\}/.exec(JSON.stringify(seen));
if (errand) {
  const [, name = "safe", parameter = "", canary] = errand;
  console.log(JSON.stringify(await client.callTool({ name, arguments: { [parameter]: canary } })));
}
await client.close();
