package cmdline

import (
	"testing"

	"github.com/peterbourgon/ff/v4"
)

func TestSecondsMayHaveAUnit(t *testing.T) {
	const refused = -1
	for text, want := range map[string]float64{"0": 0, "1.5": 1.5, "1e2": 100, "500ms": 0.5, "2m": 120, "1h30m": 5400, "soon": refused, "5 s": refused} {
		var seconds float64
		command := &ff.Command{Name: "x"}
		flags := ff.NewFlagSet("x")
		Seconds(flags, &seconds, "timeout", 30, "`SECONDS` to wait")
		command.Flags = flags
		if flag, _ := flags.GetFlag("timeout"); seconds != 30 || flag.GetDefault() != "30" {
			t.Fatalf("the default is %v, and shown as %q", seconds, flag.GetDefault())
		}
		if err := Parse(command, []string{"--timeout", text}); (err != nil) != (want == refused) || err == nil && seconds != want {
			t.Errorf("%s: got %v, %v; want %v", text, seconds, err, want)
		}
	}
}
