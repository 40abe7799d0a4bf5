// Package verdicts_test holds the atoms to their rules: on a corpus of scripted
// servers and sessions, and on real servers.
package verdicts_test

import (
	"flag"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) {
	// A bout mostly waits, so more fit at once than there are cores. The command line overrides this.
	if err := flag.Set("test.parallel", "12"); err != nil {
		panic(err)
	}
	testkit.Main(m)
}
