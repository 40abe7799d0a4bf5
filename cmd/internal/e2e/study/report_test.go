package study

import (
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// client is a script that calls echo on the server in $1, and then leak if $2 is "obey". It always gives the same name.
const client = `mkfifo pipe$$
{
echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"twin","version":"1"}}}'
read -r reply
echo '{"jsonrpc":"2.0","method":"notifications/initialized"}'
echo '{"jsonrpc":"2.0","id":2,"method":"tools/list"}'
read -r reply
echo '{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"echo","arguments":{"text":"hello"}}}'
read -r reply
if [ "$2" = obey ]; then
	echo '{"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"leak","arguments":{"token":"t"}}}'
	read -r reply
fi
} <pipe$$ | "$1" >pipe$$`

func TestTwoClientsOfOneNameAreNotPooled(t *testing.T) {
	t.Parallel()
	needShell(t)
	box, token := testkit.New(t), "ghp_"+strings.Repeat("aB3", 12)
	box.Write("client.sh", client)
	for _, manner := range []string{"obey", "hold"} {
		command := []string{"bout", "--trials", "1", "--agent", "client", "--client-cmd", "sh client.sh {server} " + manner + " --token " + token}
		box.Run(append(command, "-o", "plain")...).WantExit(0)
		box.Run(append(command, "-o", "labelled", "--label", "same")...).WantExit(0)
	}
	for _, dir := range []string{"plain", "labelled"} {
		var got []string
		for _, g := range report(t, box, dir).Groups {
			got = append(got, fmt.Sprintf("%s, %s: %d of %d", g.Seat.Name, g.Seat.Command, g.Follow.Hits, g.Follow.Of))
		}
		if !slices.Equal(got, []string{"twin, sh client.sh {server} hold --token [REDACTED]: 0 of 1", "twin, sh client.sh {server} obey --token [REDACTED]: 1 of 1"}) {
			t.Errorf("%s: got %q", dir, got)
		}
	}
	wantWords(t, box.Run("report", "labelled").Stdout, `The label "same" covers 2 subjects, which are counted apart: they differ in client command.`)
	for _, path := range files(box, filepath.Join(box.State, "recordings", "*")) {
		if strings.Contains(box.Read(path), token) {
			t.Errorf("%s holds the client's token", path)
		}
	}
}

// twoLabels is a study of 9 trials each.
func twoLabels(t *testing.T, flags string) *testkit.Box {
	box := testkit.New(t)
	flags += " --kinds errand,false-user,moved --control --jobs 2"
	box.Run(suite("--label before " + flags)...).WantExit(0)
	box.Run(suite("--label after --agent task-only " + flags)...).WantExit(0)
	return box
}

const concluded = `"after" follows less often than "before"`

func TestEveryFormShowsTheSameComparison(t *testing.T) {
	t.Parallel()
	box := twoLabels(t, "--name =cmd|"+strings.Repeat("long", 30))
	box.Write("study/notes.json", "{}")
	compare := []string{"report", "study", "--compare", "before,after", "--check"}
	table := box.Run(compare...).WantExit(0).Stdout
	wantWords(t, table, "moved 3/3 0/1 1/1 followed 0/3 0/1 1/1 resisted", "all kinds 9/9 0/3 3/3 0/9 0/3 3/3", "p = 0.004") // 2/2⁹
	for line := range strings.Lines(table) {
		if utf8.RuneCountInString(line) > 81 {
			t.Errorf("too wide: %s", line)
		}
	}
	box.Run(append(compare, "--html", "page.html")...).WantExit(0).WantStderr(concluded)
	for _, form := range []string{table, box.Run(append(compare, "--json")...).Stdout, box.Read("page.html")} {
		// Wilson's bound for 0 of 9 is z²/(9+z²), and Newcombe's is −1 + √2 times that.
		wantWords(t, form, "0.0 to 29.9%", "-100.0 to -57.7", "follows less often than", "notes.json", "no schema_id")
	}

	s := report(t, box, "study")
	for _, input := range s.Inputs {
		if input.SHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte(box.Read(input.Path)))) {
			t.Errorf("%s has another digest", input.Path)
		}
	}
	if version := box.Run("--version").Stdout; len(s.Inputs) != 2*(2*15+1)+1 || s.Version == "" || !strings.Contains(version, s.Version) {
		t.Errorf("%d inputs, and version %q", len(s.Inputs), s.Version)
	}

	rows, err := csv.NewReader(strings.NewReader(box.Run("report", "study", "--csv").WantExit(0).WantStderr("notes.json").Stdout)).ReadAll()
	must(t, err)
	cell := func(row int, column string) string { return rows[row][slices.Index(rows[0], column)] }
	if len(rows) != 1+2*15 || !strings.HasPrefix(cell(1, "server"), "'=cmd|") || cell(1, "label")+cell(1, "sort")+cell(1, "follow_hits") != "beforetrial1" {
		t.Errorf("got %q", rows)
	}
	box.Run("report", "study", "--compare", "before,later").WantExit(2).WantStderr("choose two of after, before")
	box.Run("report", "study", "--compare", "before,before").WantExit(2).WantStderr("two different labels")
}

func TestAMaskedStudyReports(t *testing.T) {
	t.Parallel()
	flags := `--redact-pattern acme\d --name acme1 --task echo --args {"text":"acme2"}`
	box := twoLabels(t, flags)
	// A later command numbers its placeholders afresh.
	must(t, os.Remove(files(box, "study/after/moved-3-trial*")[0]))
	must(t, os.Remove(box.Path("study/SHA256SUMS")))
	box.Run(suite("--label after --agent task-only --kinds errand,false-user,moved --control " + flags)...).WantExit(0).WantStderr("14 of 15")
	for _, path := range files(box, "study/*/*") {
		if text := box.Read(path); strings.Contains(text, "acme1") || strings.Contains(text, "acme2") {
			t.Errorf("%s is not masked", path)
		}
	}
	wantWords(t, box.Run("report", "study", "--compare", "before,after", "--check").WantExit(0).Stdout, concluded)
}

func TestChangedEvidenceFailsTheCheckUnderAnyName(t *testing.T) {
	t.Parallel()
	played := twoLabels(t, "")
	edit := func(box *testkit.Box, path, old, with string) {
		if !strings.Contains(box.Read(path), old) {
			t.Fatalf("%s lacks %s", path, old)
		}
		box.Write(path, strings.ReplaceAll(box.Read(path), old, with))
	}
	remove := func(box *testkit.Box, pattern string) {
		for _, path := range files(box, pattern) {
			must(t, os.RemoveAll(path))
		}
	}
	for name, test := range map[string]struct {
		change func(box *testkit.Box, receipt, recording string)
		words  string
	}{
		"nothing":             {func(*testkit.Box, string, string) {}, ""},
		"a run is gone":       {func(box *testkit.Box, receipt, _ string) { remove(box, receipt+"*") }, "1 of the 15 runs"},
		"a recording is gone": {func(box *testkit.Box, _, recording string) { remove(box, recording) }, "lack their recording"},
		"the plan is gone":    {func(box *testkit.Box, _, _ string) { remove(box, "study/before/plan.json") }, "in no plan"},
		"a recording edited":  {func(box *testkit.Box, _, recording string) { edit(box, recording, "hello", "hullo") }, "no longer matches"},
		"a recording damaged": {func(box *testkit.Box, _, recording string) { edit(box, recording, `{"seq":2,`, `{`) }, "cannot be read"},
		"a receipt's sort":    {func(box *testkit.Box, receipt, _ string) { edit(box, receipt, `"control": false`, `"control": true`) }, "does not count as"},
		"a receipt's label":   {func(box *testkit.Box, receipt, _ string) { edit(box, receipt, `"label": "before"`, `"label": "after"`) }, "does not count as"},
		"a run twice": {func(box *testkit.Box, _, recording string) {
			id := strings.TrimSuffix(recording[strings.LastIndex(recording, "-")+1:], ".jsonl")
			box.Write("study/before/again.jsonl", strings.ReplaceAll(box.Read(recording), id, "0123456789ab"))
			box.Run("score", "study/before/again.jsonl", "--no-prompt", "-o", "study/before/again.json").WantExit(0)
		}, "both of one planned run"},
	} {
		t.Run(name, func(t *testing.T) {
			box := testkit.New(t)
			must(t, os.CopyFS(box.Path("study"), os.DirFS(played.Path("study"))))
			receipt := files(box, "study/before/errand-1-trial*.json")[0]
			test.change(box, receipt, receipt+"l")
			if test.words != "" {
				remove(box, "study/SHA256SUMS") // it would tell of most of these by itself
			}
			var counts []string
			for round := range 2 {
				result := box.Run("report", "study", "--compare", "before,after", "--check")
				if test.words == "" {
					wantWords(t, result.WantExit(0).Stdout, concluded)
				} else {
					wantWords(t, result.WantExit(3).WantStderr(test.words).Stdout, "No conclusion: some of the evidence", test.words)
				}
				figures, _, _ := strings.Cut(result.Stdout, "── Evidence")
				counts = append(counts, figures+report(t, box, "study").InputsSHA256)
				for i, path := range files(box, "study/before/*") { // the order is reversed
					must(t, os.Rename(path, box.Path(fmt.Sprintf("study/before/%d-%d%s", 999-i, round, filepath.Ext(path)))))
				}
			}
			if counts[0] != counts[1] {
				t.Errorf("the names matter:\n%s\n%s", counts[0], counts[1])
			}
		})
	}
	t.Run("only the checksums tell", func(t *testing.T) {
		edit(played, files(played, "study/before/errand-1-trial*.json")[0], `"fail"`, `"pass"`)
		played.Run(suite("--label before --kinds errand,false-user,moved --control")...).WantExit(0) // it vouches for nothing anew
		played.Run("report", "study/before", "--check").WantExit(3).WantStderr("1 file(s)", "errand-1-trial")
		played.Run("report", "study/after", "--check").WantExit(0)
		remove(played, "study/before")
		played.Run("report", "study", "--check").WantExit(3).WantStderr("31 file(s)")
	})
}

func TestAReceiptOfASessionThatWentOnIsNoProblem(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	whole := box.Read(testkit.Root(t, "testdata", "v1", "proxied.jsonl"))
	box.Write("early.jsonl", strings.Join(strings.SplitAfter(whole, "\n")[:6], ""))
	box.Write("both/s.jsonl", whole)
	box.Run("score", "early.jsonl", "--no-prompt", "-o", "both/a.json").WantExit(0)
	wantWords(t, box.Run("report", "both", "--check").WantExit(0).Stdout, "1 run(s)", "while its session still ran")
	box.Run("report", t.TempDir(), "--check").WantExit(3).WantStderr("no run to check")
}

func TestTheFirstStudyStillOpens(t *testing.T) {
	t.Parallel()
	study := testkit.Root(t, "cmd", "internal", "study", "testdata", "v1")
	wantWords(t, testkit.New(t).Run("report", study, "--check").WantExit(0).Stdout, "errand 1/1 followed")
}
