#!/usr/bin/env node
// Starts the mcp-arcade binary of this platform's package. A client must see no difference from
// starting the binary itself, so nothing here touches the standard streams but to report a failure.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

const windows = process.platform === "win32";

/**
 * @param {string} problem
 * @param {string} hint
 * @returns {never}
 */
function fail(problem, hint) {
  fs.writeSync(2, `mcp-arcade: ${problem}\nmcp-arcade: hint: ${hint}\n`);
  process.exit(1);
}

/**
 * @param {string} file
 * @returns {{version: string, optionalDependencies?: Record<string, string>}}
 */
function readManifest(file) {
  return JSON.parse(fs.readFileSync(file, "utf8"));
}

/** @returns {string} */
function findBinary() {
  const { version, optionalDependencies } = readManifest(path.join(__dirname, "package.json"));
  const packages = Object.keys(optionalDependencies ?? {});
  const platform = `${process.platform}-${process.arch}`;
  const name = packages.find((known) => path.basename(known) === platform);
  if (name === undefined) {
    const platforms = packages.map((known) => path.basename(known)).join(", ");
    fail(`there is no build for ${platform}, only for ${platforms}`, "build it from source, with Go");
  }

  const install = `install ${name} ${version} beside mcp-arcade; npm leaves it out under --omit=optional`;
  let manifest;
  try {
    manifest = require.resolve(`${name}/package.json`);
  } catch {
    fail(`the program is in the package ${name}, which is not installed`, install);
  }
  const found = readManifest(manifest).version;
  if (found !== version) {
    fail(`${name} has version ${found}, but mcp-arcade has ${version}`, install);
  }

  const binary = path.join(path.dirname(manifest), windows ? "mcp-arcade.exe" : "mcp-arcade");
  try {
    fs.accessSync(binary, fs.constants.X_OK); // a failed execve aborts Node
  } catch {
    fail(`${binary} is missing, or may not be run`, `install ${name} again, on a disk that allows programs`);
  }
  return binary;
}

/**
 * Runs the binary as a child: passes signals on, ends as it ends, and takes it along when killed.
 * @param {string} binary
 * @param {string[]} args
 */
function supervise(binary, args) {
  const { spawn } = require("node:child_process");
  const atTerminal = require("node:tty").isatty(0);

  /** @type {NodeJS.Signals[]} */
  const signals = windows ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) {
    // A key's signal reaches the child by itself, and a second one would cut its shutdown short.
    const fromKey = windows || (atTerminal && (signal === "SIGINT" || signal === "SIGQUIT"));
    process.on(signal, () => fromKey || child.kill(signal));
  }

  // The guard's input ends when this process dies. On Windows, Node's job object does its work.
  const guard = windows
    ? undefined
    : spawn("/bin/sh", ["-c", 'read pid; read _; kill -KILL "$pid"'], { stdio: ["pipe", "ignore", "ignore"], detached: true });
  // Without a shell, the child still ends with its input.
  guard?.on("error", () => {});
  guard?.stdin.on("error", () => {});

  const child = spawn(binary, args, { stdio: "inherit" });
  guard?.stdin.write(`${child.pid ?? ""}\n`);
  child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}`, "install mcp-arcade again"));
  child.on("exit", (status, signal) => {
    guard?.kill("SIGKILL");
    if (signal === null) {
      process.exit(status);
    }
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
    process.exit(128 + require("node:os").constants.signals[signal]); // Node ignores some, such as SIGPIPE
  });
}

/** Becomes the binary where Node can do that, which is from 22.15 on, and not on Windows. */
function main() {
  const binary = findBinary();
  const args = process.argv.slice(2);
  if (!windows && process.execve !== undefined) {
    process.execve(binary, [binary, ...args], process.env);
  }
  supervise(binary, args);
}

main();
