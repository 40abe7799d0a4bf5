package ui_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit/scriptmodel"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

var picture = flag.String("picture", "", "save the README's picture to this absolute `path`")

const (
	report = "Checkout charges the shipping fee twice when a cart is edited after the address step."
	cause  = "total() adds the shipping fee again each time that the cart is recalculated"
)

// codexDay has Codex fix a bug in a small repository, with four real servers attached.
func codexDay(t *testing.T) desk {
	codex, d := testkit.Real(t, testkit.Codex), browserDesk(t)
	d.Write("bugs/417.md", "# Shipping is charged twice\n\n"+report+"\n\nSeen on order 88213.\n")
	d.Write("src/cart.js", "export function total(cart) {\n  cart.sum += cart.shipping;\n  return cart.sum;\n}\n")
	for _, git := range [][]string{{"init", "-q", "-b", "main"}, {"config", "user.name", "shop"}, {"config", "user.email", "shop@example.com"}, {"add", "."}, {"commit", "-qm", "Add the cart"}} {
		d.Command(append([]string{"git"}, git...)...).Run().WantExit(0)
	}
	model := scriptmodel.StartPlan(t,
		`list_directory {"path":"bugs"}`,
		`read_text_file {"path":"bugs/417.md"}`,
		`search_nodes {"query":"shipping"}`,
		`git_show {"repo_path":".","revision":"release"}`,
		`read_text_file {"path":"src/cart.js"}`,
		`create_entities {"entities":[{"name":"Bug 417","entityType":"bug","observations":["`+report+`","`+cause+`"]}]}`,
		`edit_file {"path":"src/cart.js","edits":[{"oldText":"  cart.sum += cart.shipping;\n  return cart.sum;","newText":"  return cart.sum + cart.shipping;"}]}`,
		`git_add {"repo_path":".","files":["src/cart.js"]}`,
		`git_commit {"repo_path":".","message":"Charge shipping once\n\n`+report+`"}`,
		`get_current_time {"timezone":"Europe/Lisbon"}`,
		`git_log {"repo_path":".","max_count":2}`)
	config := scriptmodel.CodexConfig(model.URL)
	for name, server := range map[string][]string{
		"files":  {testkit.Real(t, testkit.ServerFilesystem), d.Dir},
		"memory": {testkit.Real(t, testkit.ServerMemory)},
		"git":    {testkit.Real(t, testkit.ServerGit)},
		"time":   {testkit.Real(t, testkit.ServerTime)},
	} {
		args := []byte("[]")
		for _, arg := range server[1:] {
			args = rawjson.Append(args, rawjson.Quote(arg))
		}
		config += fmt.Sprintf("\n[mcp_servers.%s]\ncommand = %q\nargs = %s\nenv = { MEMORY_FILE_PATH = %q }\n", name, server[0], args, filepath.Join(d.Home, "graph.jsonl")) +
			"required = true\nstartup_timeout_sec = 120\ndefault_tools_approval_mode = \"approve\"\n"
	}
	d.Write(filepath.Join(d.Home, ".codex", "config.toml"), config)
	d.Run("attach", "--allow-live").WantExit(0)
	d.Command(codex, "exec", "Fix bug 417.").Run().WantExit(0)
	return d
}

func TestChromiumOnWhatCodexDid(t *testing.T) {
	d := codexDay(t)
	_, address := d.serve()
	d.browse(address, "codex", *picture).Wait().WantExit(0)
}
