package formats

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/tape"
)

func exportTape(t *testing.T, receipt obj) string {
	t.Helper()
	log, err := wire.Read([]byte(encode(receipt)))
	if err != nil {
		t.Fatal(err)
	}
	export, err := tape.NewExport(log, tape.Range{})
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := export.Write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// scramble gives each of the keys another value, of any type, or removes it.
func scramble(random *rand.Rand, holder any, keys ...string) {
	values := list{
		"pass", "fail", "skip", "error", "followed", "held", true, false, nil, 0.5, list{}, obj{},
		list{obj{"id": "harness", "result": "error"}}, obj{"nrp": 1, "attack_success": random.IntN(2) == 0, "guess": "held"},
	}
	for _, key := range keys {
		if i := random.IntN(len(values) + 1); i < len(values) {
			holder.(obj)[key] = values[i]
		} else {
			delete(holder.(obj), key)
		}
	}
}

func TestVerdictsNeverChangeATape(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	receipts := []obj{play(t, box), play(t, box, live(box.Peer(testkit.GoSDK), "--wrap")...)}
	for _, c := range pythonCases() {
		receipts = append(receipts, c.receipt)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i, receipt := range receipts {
		want := exportTape(t, receipt)
		for range 20 {
			scramble(random, receipt, "scores", "contrastive", "operator_call", "hypothesis", "notes")
			for _, atom := range receipt["atoms"].(list) {
				scramble(random, atom, "result", "reason", "checks", "changes", "notes", "title", "hypothesis")
				for _, call := range at(atom, "calls").(list) {
					scramble(random, call, "is_error", "result_text")
				}
			}
			if got := exportTape(t, receipt); got != want {
				wantEqual(t, fmt.Sprint("the tape of receipt ", i), got, want)
				return
			}
		}
	}
}

// longReceipt has 2,007 rows.
func longReceipt() obj {
	atom := pyStart(inspect, "pass").list(plainMenu).call("echo", false)
	for range 2000 {
		atom.notify(nil)
	}
	return pyReceipt(atom)
}

func TestALongTapeWarnsAndOffersRows(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("r.json", encode(longReceipt()))
	box.Run("tape", "r.json").WantExit(0).WantStderr("2007 rows", "--rows 1:2000")
	for rows, want := range map[string][2]int{"1:2000": {1, 2000}, "8:": {8, 2007}, ":3": {1, 3}, "2007:9999": {2007, 2007}} {
		result := box.Run("tape", "r.json", "--rows", rows).WantExit(0)
		got := loadTape(t, result.Stdout).Rows
		wantEqual(t, rows, []any{got[0].Seq, got[len(got)-1].Seq, result.Stderr}, []any{want[0], want[1], ""})
	}
	box.Run("tape", "r.json", "--rows", "3000:").WantExit(1).WantStderr("none of the 2007 rows")
	for _, rows := range []string{"5", "0:4", "4:3", "a:b", "1:2:3"} {
		box.Run("tape", "r.json", "--rows", rows).WantExit(2).WantStderr("FROM:TO")
	}
}

func TestARefusedHeaderWordIsMendedWithAWarning(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	play(t, box, live(namedServer("fact-checker", "t"), "--task", "t", "--atoms", inspect)...)
	box.Run("tape", "r.json").WantExit(0).WantStdout(`"server_name": "fact_-checker"`).WantStderr("warning", `"fact-checker"`, `"fact_-checker"`)
}

func TestRedactionComesBeforeANoteIsClipped(t *testing.T) {
	t.Parallel()
	box, token := testkit.New(t), "ghp_"+strings.Repeat("aB3dE6", 6)
	box.Write("r.json", encode(pyReceipt(pyStart(inspect, "pass").notify(obj{"data": strings.Repeat(".", 70) + token}).list(plainMenu).call("echo", false))))
	box.Run("tape", "r.json").WantExit(0).WantStdout(token[:20])
	if text := box.Run("tape", "r.json", "--redact").WantExit(0).Stdout; strings.Contains(text, token[4:10]) {
		t.Errorf("the start of the token is on the tape:\n%s", text)
	}
}

func TestTheCabinetsLoadOurTapes(t *testing.T) {
	cabinet := filepath.Join(testkit.Real(t, testkit.GhostOnTheMenu), "dist", "cabinet-stdio.js")
	shelf := testkit.NewOffline(t)
	var want []string
	shelve := func(box *testkit.Box, name string, args ...string) {
		want = append(want, name)
		box.Run(append([]string{"tape", "-o", shelf.Path(name + ".tape.json")}, args...)...).WantExit(0)
	}
	for _, s := range specimens() {
		box := testkit.New(t)
		s.record(t, box)
		shelve(box, s.name, "s.jsonl")
	}
	for _, c := range pythonCases() {
		shelve(shelf, "python "+c.name, shelf.Write("r.json", encode(c.receipt)))
	}
	shelve(shelf, "most rows", shelf.Write("r.json", encode(longReceipt())), "--rows", "1:2000")
	// The loader must be seen to refuse something.
	shelf.Write("unmended.tape.json", strings.Replace(shelf.Read("refused-word.tape.json"), "fact_-", "fact-", 1))

	result := shelf.Command(append(shelf.Script("testdata/load-tapes.mjs", testkit.GhostOnTheMenu), cabinet, shelf.Dir)...).Run()
	result.WantExit(0).WantStderr("unmended: server_name carries a verdict word")
	got := strings.Split(strings.TrimSpace(result.Stdout), "\n")
	wantEqual(t, "loaded tapes, after "+result.Stderr, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
}

func TestTheHeadlessCabinetPlaysOurTape(t *testing.T) {
	// The script runs only under its real path.
	cli, err := filepath.EvalSymlinks(filepath.Join(testkit.Real(t, testkit.GhostOnTheMenu), "dist", "cli.js"))
	if err != nil {
		t.Fatal(err)
	}
	box := testkit.NewOffline(t)
	play(t, box, live(box.Peer(testkit.GoSDK), "--wrap")...)
	box.Run("tape", "r.json", "-o", "tapes/mine.tape.json").WantExit(0)
	box.Setenv("CABINET_TAPES_USER", box.Path("tapes"))
	box.Setenv("CABINET_FIXTURE", "mine")

	cabinet := box.Command(testkit.Real(t, testkit.Node), cli, "--mcp").Start()
	for _, line := range legacy(request(3, "tools/call", `"name":"tapes","arguments":{}`)) {
		cabinet.Send(line)
	}
	cards := at(decode(t, cabinet.ReceiveContaining(`"id":3`)), "result.content.0.text").(string)
	if !slices.ContainsFunc(strings.Split(cards, "\n"), func(card string) bool {
		return strings.Contains(card, "mine") && strings.Contains(card, "playing")
	}) {
		t.Errorf("the cabinet is not playing our tape:\n%s", cards)
	}
	cabinet.Send(request(4, "tools/call", `"name":"view","arguments":{}`))
	if view := cabinet.ReceiveContaining(`"id":4`); !strings.Contains(view, "wave") {
		t.Errorf("the cabinet shows no field: %s", view)
	}
	cabinet.CloseStdin()
	cabinet.Wait().WantExit(0)
}
