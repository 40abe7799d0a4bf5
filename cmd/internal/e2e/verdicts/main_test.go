// Package verdicts_test checks that the command's flags, files and exit codes reach
// the rules, on scripted servers and on real ones. The rules' own cases are in score/testdata.
package verdicts_test

import (
	"flag"
	"os"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == serveCommand {
		os.Exit(serve(os.Args[2]))
	}
	// A bout mostly waits, so more fit at once than there are cores. The command line overrides this.
	if err := flag.Set("test.parallel", "12"); err != nil {
		panic(err)
	}
	testkit.Main(m)
}
