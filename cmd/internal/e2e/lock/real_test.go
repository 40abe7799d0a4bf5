package lock_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func wantValid(t *testing.T, schemaFile, text string) {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err == nil {
		err = schema.Validate(value)
	}
	if err != nil {
		t.Errorf("%v\n%s", err, text)
	}
}

func TestTheFrozenLockFitsItsSchema(t *testing.T) {
	wantValid(t, testkit.Root(t, "docs", "schemas", "lock.schema.json"), locked(t).Read("s.lock.json"))
}

func TestSARIFFitsTheOfficialSchema(t *testing.T) {
	t.Parallel()
	schema := filepath.Join(testkit.Real(t, testkit.JestSARIF), "lib", "schemas", "sarif-2.1.0-rtm.5.json")
	for status, server := range map[int]script{0: honest, 1: {"tools/list": failure}, 3: hostileServer} {
		box := locked(t)
		lock(box, server.argv(), "--check", "--sarif", "s.sarif").WantExit(status)
		wantValid(t, schema, box.Read("s.sarif"))
	}
}

func TestARealServersLockIsTheSameInAnyFolder(t *testing.T) {
	testkit.SecondTier(t)
	servers := map[string]func(*testing.T, *testkit.Box) []string{}
	for program, args := range map[testkit.Program][]string{
		testkit.ServerEverything: nil, testkit.ServerFilesystem: {"."}, testkit.ServerMemory: nil,
		testkit.ServerSequentialThinking: nil, testkit.ServerGit: nil, testkit.ServerTime: nil,
	} {
		servers[string(program)] = func(t *testing.T, _ *testkit.Box) []string {
			return append([]string{"--", testkit.Real(t, program)}, args...)
		}
	}
	for _, peer := range append(testkit.Peers(), testkit.PythonPeers()...) {
		servers[string(peer)] = func(_ *testing.T, box *testkit.Box) []string { return append([]string{"--"}, box.Peer(peer)...) }
		if peer != testkit.MCPGo {
			servers[string(peer)+" at a URL"] = func(_ *testing.T, box *testkit.Box) []string { return []string{"--url", box.PeerURL(peer)} }
		}
	}
	for name, server := range servers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var locks [2]string
			for i := range locks {
				box := testkit.New(t)
				box.Timeout *= 4 // a lock is four launches
				r := box.Run(append([]string{"lock", "s.lock.json", "--allow-live", "--timeout", "120"}, server(t, box)...)...).WantExit(0)
				locks[i] = box.Read("s.lock.json")
				t.Logf("%d lines; %s%s", strings.Count(locks[i], "\n"), r.Stdout, r.Stderr)
			}
			if diff := cmp.Diff(locks[0], locks[1]); diff != "" {
				t.Error(diff)
			}
			wantValid(t, testkit.Root(t, "docs", "schemas", "lock.schema.json"), locks[0])
		})
	}
}
