package phrase

import "testing"

func TestCountsAndLists(t *testing.T) {
	items := []string{"a", "b", "c"}
	for got, want := range map[string]string{
		Count(0, "call"): "0 calls", Count(1, "call"): "1 call", Count(2, "call"): "2 calls",
		Few(nil, 2, ", "): "", Few(items, 1, "; "): "a; and 2 more", Few(items, 3, ", "): "a, b, c",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
