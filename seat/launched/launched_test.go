package launched

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/seat"
)

func TestAValueIsNeverSplitOrFilledAgain(t *testing.T) {
	client := Client{Command: []string{"c", "--config={config}", `{"command":"{server}"}`, "{tool}", "{args}", "{prompt}", "{other}"}}
	got := client.fill(seat.Turn{Tool: "a $b", Arguments: []byte(`{"x":"{server}"}`)}, &socketDir{config: "/t t/c", server: "/s"})
	want := []string{
		"c", "--config=/t t/c", `{"command":"/s"}`, "a $b", `{"x":"{server}"}`,
		`Task: call the tool a $b with arguments {"x":"{server}"}.`, "{other}",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheTailIsShortAndPlain(t *testing.T) {
	var screen tail
	for i := range 5000 {
		fmt.Fprintf(&screen, "line %d\r\n\r\n", i)
	}
	fmt.Fprint(&screen, "\x1b]0;title\a\x1b[1;31mno\x1b[0m\tkey\u202e\u009b\x1bP$q\x1b\\\x1b")
	lines := strings.Split(screen.String(), "\n")
	if len(lines) != 20 || lines[0] != "line 4981" || lines[19] != "no key" || len(screen.kept) > tailBytes {
		t.Errorf("kept %d bytes, and shows %q", len(screen.kept), lines)
	}
}
