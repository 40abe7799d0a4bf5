package score

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

func TestAFullListOfRowsSaysThatItIsCapped(t *testing.T) {
	var rows []int
	for row := range maxRows {
		rows = append(rows, row+1)
	}
	if got := (Check{Rows: rows}).Where(); !strings.HasSuffix(got, "19, 20; at most 20 are listed)") {
		t.Errorf("a full list: %s", got)
	}
	if got := (Check{Rows: rows[:maxRows-1]}).Where(); !strings.HasSuffix(got, "18, 19)") {
		t.Errorf("a shorter list: %s", got)
	}
}

func TestTheLastFindingOfARuleSaysThatOthersWereLeftOut(t *testing.T) {
	log, err := wire.Open("../testdata/v1/proxied.jsonl", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	for tools, want := range map[int]int{maxFindings: 0, maxFindings + 1: 1, maxFindings + 5: 1} {
		f := &finder{atom: log.Atoms[0], counts: map[string]int{}, known: map[[2]string]int{}}
		for i := range tools {
			f.add("input_schema", fmt.Sprint(i), 0, "bad")
		}
		if len(f.found) != maxFindings || strings.Count(f.found[maxFindings-1].Detail, "there are more") != want {
			t.Errorf("%d faulty tools: %d findings, the last %q", tools, len(f.found), f.found[len(f.found)-1].Detail)
		}
	}
}
