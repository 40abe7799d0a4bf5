// A client on version 1 of the TypeScript SDK. Its arguments are mcp-arcade and
// some URLs; it lists the tools of each through a bridge, and prints their names.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command = "", ...urls] = process.argv.slice(2);
await Promise.all(
  urls.map(async (url) => {
    const client = new Client({ name: "list", version: "1.0.0" });
    await client.connect(new StdioClientTransport({ command, args: ["proxy", "--allow-live", "--url", url] }));
    console.log((await client.listTools()).tools.map((tool) => tool.name).join());
    await client.close();
  }),
);
