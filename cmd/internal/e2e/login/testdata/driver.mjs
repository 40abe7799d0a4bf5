// The client that the conformance suite tests: a user with the TypeScript SDK on stdio.
// It launches the bridge, and when an error names the login command, runs that and tries again.
import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const url = process.argv.at(-1) ?? "";
/** @type {{client_id?: string, client_secret?: string}} */
const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const env = { ...process.env, CLIENT_SECRET: given.client_secret ?? "" };
const flags = given.client_id
  ? ["--client-id", given.client_id, "--client-secret-env", "CLIENT_SECRET"]
  : ["--client-metadata-url", "https://conformance-test.local/client-metadata.json"];
let loginsLeft = 3;

/**
 * @template T
 * @param {() => Promise<T>} step
 * @returns {Promise<T>}
 */
async function withLogin(step) {
  try {
    return await step();
  } catch (error) {
    const command = /`(mcp-arcade login [^`]+)`/.exec(String(error))?.[1];
    if (!command || loginsLeft-- === 0) throw error;
    execFileSync("sh", ["-c", `${command} "$@"`, "sh", ...flags], { env, stdio: "inherit" });
    return withLogin(step);
  }
}

const client = await withLogin(async () => {
  const fresh = new Client({ name: "driver", version: "1.0.0" }, { capabilities: { elicitation: { form: { applyDefaults: true } } } });
  fresh.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: {} }));
  await fresh.connect(new StdioClientTransport({ command: "mcp-arcade", args: ["proxy", "--allow-live", "--url", url], env }));
  return fresh;
});
try {
  if (process.env.MCP_CONFORMANCE_SCENARIO !== "initialize") {
    const [tool] = (await withLogin(() => client.listTools())).tools;
    if (tool) await withLogin(() => client.callTool({ name: tool.name, arguments: { a: 2, b: 3 } }));
  }
} finally {
  await client.close();
}
