package wire_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

func openWithRoom(t *testing.T, recording string, menuBytes int) (log *wire.Log, path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "s.jsonl")
	check(t, os.WriteFile(path, []byte(recording), 0o600))
	log, err := wire.OpenWithRoom(path, menuBytes)
	check(t, err)
	t.Cleanup(func() { check(t, log.Close()) })
	return log, path
}

// restlessSession has listings that page, loop, fail, come unasked, are rewritten, and change their tools.
func restlessSession(random *rand.Rand, steps, names int) (all frames) {
	menu := func(id, next string) recorder.Frame {
		var tools []string
		for range random.IntN(names) {
			tools = append(tools, fmt.Sprintf(`{"name":"t%d","description":"v%d"}`, random.IntN(names), random.IntN(8)/7))
		}
		return target(result(id, `{"tools":[`+strings.Join(tools, ",")+`]`+next+`}`))
	}
	cursor := ""
	for step := range steps {
		id := fmt.Sprint(step)
		switch random.IntN(10) {
		case 0:
			all = append(all, target(listChanged))
		case 1:
			all = append(all, seat(call(id, fmt.Sprint("t", random.IntN(names)))), target(pong(id)))
		case 2:
			all = append(all, menu(id, ""))
		case 3:
			all = append(all, list(id, cursor), target(refusal(id)))
		case 4:
			reply := as(recorder.Rewritten, menu(id, ""))
			reply.Rewrite = menu(id, "").Body
			all, cursor = append(all, list(id, cursor), reply), ""
		case 5, 6:
			all, cursor = append(all, list(id, cursor), menu(id, `,"nextCursor":"more"`)), "more"
		default:
			all, cursor = append(all, list(id, cursor), menu(id, "")), ""
		}
	}
	return all
}

func receiptOf(t *testing.T, log *wire.Log) string {
	t.Helper()
	receipt, err := score.Judge(log)
	check(t, err)
	var text strings.Builder
	check(t, receipt.Write(&text))
	return text.String()
}

func TestALeanLogGivesTheSameReceiptAndMenus(t *testing.T) {
	t.Parallel()
	for seed := range uint64(60) {
		random, steps, names := rand.New(rand.NewPCG(seed, 0)), 20, 4
		if seed == 0 { // more changes than a lean log keeps
			steps, names = 30, 400
		}
		recording := record(t, restlessSession(random, steps, names)...)
		whole := read(t, recording)
		lean, _ := openWithRoom(t, recording, int(seed%3)*100)
		if diff := cmp.Diff(receiptOf(t, whole), receiptOf(t, lean)); diff != "" {
			t.Fatalf("seed %d (-whole +lean):\n%.3000s", seed, diff)
		}
		for i, want := range whole.Atoms[0].Menus {
			got := lean.Atoms[0].Menus[i].Load()
			if fmt.Sprint(want.Tools, want.Shown) != fmt.Sprint(got.Tools, got.Shown) {
				t.Fatalf("seed %d, menu %d: got %s shown as %s, want %s shown as %s", seed, i, got.Tools, got.Shown, want.Tools, want.Shown)
			}
		}
		if all, kept := len(whole.Atoms[0].Drift().Changes), len(lean.Atoms[0].Drift().Changes); kept != min(all, 201) || seed == 0 && all <= 201 {
			t.Errorf("seed %d: kept %d of %d changes", seed, kept, all)
		}
	}
}

func TestAMenuThatChangesInTheFileGetsNoVerdict(t *testing.T) {
	t.Parallel()
	recording := record(t, list("1", ""), page("1", "good", ""), list("2", ""), page("2", "evil", ""))
	log, path := openWithRoom(t, recording, 0)
	if tool := log.Atoms[0].Menus[1].Tools[0]; tool.Name != "evil" || tool.Raw != nil {
		t.Errorf("the log holds %s", tool)
	}
	check(t, os.WriteFile(path, []byte(strings.Replace(recording, "evil", "good", 1)), 0o600))
	if _, err := score.Judge(log); err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("got %v", err)
	}
}
