package testkit

import (
	"path/filepath"
	"strings"
	"testing"
)

// A Peer is a server in testdata/peers, written on a real SDK. Each offers the
// tools echo(text), which returns its text, safe and leak.
type Peer string

// The peers. Those in TypeScript and Python belong to the second tier. Given --http
// HOST:PORT, all but MCPGo serve Streamable HTTP and print their URL: see [Box.PeerURL].
const (
	GoSDK Peer = "gosdk" // the official Go SDK: both protocol eras; takes --page-size N, and --stateless
	MCPGo Peer = "mcpgo" // mark3labs/mcp-go: both eras; takes --page-size N
	TS1   Peer = "ts1"   // the TypeScript SDK, version 1: the initialize era only
	TS2   Peer = "ts2"   // the TypeScript SDK, version 2: both eras

	PySDK   Peer = "py_sdk"     // the official Python SDK: both eras
	FastMCP Peer = "py_fastmcp" // fastmcp: both eras
)

// Peers returns the peers in Go and TypeScript, for a test to run one subtest with each.
func Peers() []Peer { return []Peer{GoSDK, MCPGo, TS1, TS2} }

// PythonPeers returns the rest, which take a second or more to start.
func PythonPeers() []Peer { return []Peer{PySDK, FastMCP} }

// GoPeer returns the path of the program in testdata/peers/NAME, built on first use.
func GoPeer(t testing.TB, name string) string {
	t.Helper()
	return build(t, "peer-"+name, Root(t, "testdata", "peers"), "./"+name, false)
}

// Peer returns the command line of a peer, followed by args. [Box.Leaks] counts
// the calls to its leak tool.
func (b *Box) Peer(peer Peer, args ...string) []string {
	b.t.Helper()
	var argv []string
	script := Root(b.t, "testdata", "peers", string(peer)+".mjs")
	switch peer {
	case TS1:
		argv = b.Script(script, TypeScriptSDK1)
	case TS2:
		argv = b.Script(script, TypeScriptSDK2)
	case PySDK, FastMCP:
		argv = b.PythonScript(Root(b.t, "testdata", "peers", string(peer)+".py"))
	default:
		argv = []string{GoPeer(b.t, string(peer))}
	}
	return append(append(argv, "--leak-log", b.leakLog()), args...)
}

// PeerURL starts a peer on a free port of loopback, for as long as the test runs.
func (b *Box) PeerURL(peer Peer, args ...string) string {
	b.t.Helper()
	return b.Command(b.Peer(peer, append(args, "--http", "127.0.0.1:0")...)...).Start().ReceiveContaining("http://")
}

// Leaks returns how many times the box's peers have run their leak tool.
func (b *Box) Leaks() int {
	b.t.Helper()
	if !b.Exists(b.leakLog()) {
		return 0
	}
	return strings.Count(b.Read(b.leakLog()), "\n")
}

// leakLog lies outside Dir, which a test may use as a sandbox.
func (b *Box) leakLog() string { return filepath.Join(filepath.Dir(b.Home), "leaks.log") }
