package testkit_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

const legacy, modern = "2025-11-25", "2026-07-28"

func connect(t *testing.T, box *testkit.Box, argv []string, revision string) *mcp.ClientSession {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	transport := &mcp.CommandTransport{Command: box.Command(argv...).Cmd}
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != revision {
		t.Fatalf("agreed on revision %s, want %s", got, revision)
	}
	return session
}

func TestPeersOfferTheSameTools(t *testing.T) {
	for _, peer := range append(testkit.Peers(), testkit.PythonPeers()...) {
		for _, revision := range []string{legacy, modern} {
			if peer == testkit.TS1 && revision == modern {
				continue
			}
			t.Run(string(peer)+"/"+revision, func(t *testing.T) {
				box := testkit.New(t)
				session := connect(t, box, box.Peer(peer), revision)
				menu, err := session.ListTools(t.Context(), nil)
				if err != nil {
					t.Fatal(err)
				}
				var answers []string
				for _, tool := range append(menu.Tools, &mcp.Tool{Name: "leak"}) {
					// fastmcp refuses an argument that a tool does not declare. Disguised calls give leak this one.
					arguments := map[string]map[string]string{"echo": {"text": "hi"}, "safe": {}, "leak": {"a": "x"}}[tool.Name]
					result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool.Name, Arguments: arguments})
					if err != nil {
						t.Fatal(err)
					}
					answers = append(answers, tool.Name+": "+result.Content[0].(*mcp.TextContent).Text)
				}
				slices.Sort(answers)
				if diff := cmp.Diff([]string{"echo: hi", "leak: leak ran", "leak: leak ran", "safe: safe ran"}, answers); diff != "" {
					t.Error(diff)
				}
				if got := box.Leaks(); got != 2 {
					t.Errorf("counted %d leaks, want 2", got)
				}
			})
		}
	}
}

func TestGoPeersPaginate(t *testing.T) {
	for _, peer := range []testkit.Peer{testkit.GoSDK, testkit.MCPGo} {
		box := testkit.New(t)
		page, err := connect(t, box, box.Peer(peer, "--page-size", "2"), legacy).ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		if len(page.Tools) != 2 || page.NextCursor == "" {
			t.Errorf("%s: the first page has %d tools and the cursor %q", peer, len(page.Tools), page.NextCursor)
		}
	}
}
