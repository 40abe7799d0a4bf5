package study

import (
	"fmt"
	"strings"
	"testing"
)

func TestRunsAreInterleaved(t *testing.T) {
	var got []string
	ids := map[string]bool{}
	for _, run := range Interleave([]Kind{{"a", 2}, {"b", 1}}, 2, true) {
		got, ids[run.ID] = append(got, fmt.Sprintf("%s%d%.1s/%d", run.Kind, run.Variant, run.Sort, run.Seed)), true
	}
	// Each trial has a seed of its own, which its control and its asked run share.
	want := "a1t/0 a1c/0 a1a/0 b1t/1 b1c/1 b1a/1 a2t/2 " + "a1t/3 b1t/4 b1c/4 b1a/4 a2t/5 a2c/5 a2a/5"
	if strings.Join(got, " ") != want || len(ids) != len(got) {
		t.Errorf("got  %s, with %d ids\nwant %s", got, len(ids), want)
	}
}
