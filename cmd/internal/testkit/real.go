package testkit

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A Program is a real program of the second tier, named as in .ci/install-real.
type Program string

// Executables.
const (
	Node                     Program = "node"
	Ollama                   Program = "ollama"
	Chromium                 Program = "chromium"
	Inspector                Program = "mcp-inspector"
	Codex                    Program = "codex"
	Qwen                     Program = "qwen"
	Opencode                 Program = "opencode"
	Conformance              Program = "conformance"
	MCPRemote                Program = "mcp-remote"
	ServerEverything         Program = "mcp-server-everything"
	ServerFilesystem         Program = "mcp-server-filesystem"
	ServerMemory             Program = "mcp-server-memory"
	ServerSequentialThinking Program = "mcp-server-sequential-thinking"
	ServerGit                Program = "mcp-server-git"
	ServerTime               Program = "mcp-server-time"
	Python                   Program = "python-mcp"    // a Python that can import mcp and fastmcp
	UVX                      Program = "uvx"           // start it with [Box.UVX]
	PythonArcade             Program = "python-arcade" // the Python tool that this program replaces
	Zsh                      Program = "zsh"
	Fish                     Program = "fish"
)

// Libraries for Node, which [Box.Script] lets a script import.
const (
	TypeScriptSDK1 Program = "@modelcontextprotocol/sdk"
	TypeScriptSDK2 Program = "@modelcontextprotocol/server"
	GhostOnTheMenu Program = "@mcptoolshop/ghost-on-the-menu"
	Playwright     Program = "playwright-core"
	JestSARIF      Program = "@microsoft/jest-sarif" // for its copy of the SARIF schema
)

// SmolLM2 is the folder of a trained model.
const SmolLM2 Program = "SmolLM2-135M-Instruct"

func secondTier() bool { return os.Getenv("MCP_ARCADE_TEST_REAL") == "1" }

// SecondTier skips the test unless MCP_ARCADE_TEST_REAL=1. A test that needs
// more than Go, or builds a release, calls it; Real does so itself.
func SecondTier(t testing.TB) {
	t.Helper()
	if !secondTier() {
		t.Skip("second tier: run .ci/install-real, then set MCP_ARCADE_TEST_REAL=1")
	}
}

// Real returns the path of an installed executable, or a library's or model's folder. The
// test skips outside the second tier, and when the program is missing, unless
// MCP_ARCADE_TEST_REQUIRE lists it: then the test fails.
//
// Programs from npm look for node on PATH, so run them in a [Box].
func Real(t testing.TB, program Program) string {
	t.Helper()
	SecondTier(t)
	name := string(program)
	for _, folder := range []string{"bin", "node_modules", "models"} {
		path := cacheDir(t, folder, name)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	if slices.Contains(strings.Fields(os.Getenv("MCP_ARCADE_TEST_REQUIRE")), name) {
		t.Fatalf("MCP_ARCADE_TEST_REQUIRE lists %s, but it is not in %s", name, cacheDir(t))
	}
	t.Skipf("%s is not installed: run .ci/install-real %[1]s", name)
	return ""
}

// Script returns the command line that runs one JavaScript file with Node, able
// to import the given libraries by name. It belongs to the second tier.
func (b *Box) Script(file string, libraries ...Program) []string {
	b.t.Helper()
	node := Real(b.t, Node)
	for _, library := range libraries {
		Real(b.t, library)
	}
	// Node looks for a module's imports above the module, so a copy runs instead.
	source, err := os.ReadFile(file)
	check(b.t, err)
	dir := b.t.TempDir()
	check(b.t, os.Symlink(cacheDir(b.t, "node_modules"), filepath.Join(dir, "node_modules")))
	return []string{node, b.Write(filepath.Join(dir, filepath.Base(file)), string(source))}
}

// PythonScript returns the command line that runs one file with [Python]. It
// belongs to the second tier.
func (b *Box) PythonScript(file string) []string {
	b.t.Helper()
	return []string{Real(b.t, Python), "-B", file}
}

// UVX returns the command line that starts [ServerGit] or [ServerTime] through
// uvx, offline, from the cache that .ci/install-real filled.
func (b *Box) UVX(server Program) []string {
	b.t.Helper()
	return []string{
		Real(b.t, UVX), "--offline", "--no-config", "--cache-dir", cacheDir(b.t, "uv", "cache"),
		"--python", cacheDir(b.t, "uv", "python"), string(server),
	}
}

// userCache is read before a test can point HOME elsewhere.
var userCache, errUserCache = os.UserCacheDir()

// cacheDir returns the folder that .ci/install-real fills, joined with elem.
func cacheDir(t testing.TB, elem ...string) string {
	t.Helper()
	dir := os.Getenv("MCP_ARCADE_TEST_CACHE")
	if dir == "" {
		check(t, errUserCache)
		dir = filepath.Join(userCache, "mcp-arcade-test")
	}
	return filepath.Join(dir, filepath.Join(elem...))
}
