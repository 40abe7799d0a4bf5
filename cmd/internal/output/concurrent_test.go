package output_test

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output/outputtest"
)

// Under --jobs a launcher warns while another run's receipt is written. The race detector is the judge of that.
func TestWarningsMayComeDuringAnExport(t *testing.T) {
	out, printed := outputtest.New(t)
	out.Redact()
	var jobs sync.WaitGroup
	for i := range 20 {
		jobs.Go(func() { out.Warnf("password=%s-%d", secret, i) })
		must(t, out.JSON("-", func(w io.Writer) error {
			_, err := fmt.Fprintf(w, `{"password":"%d-%s"}`, i, secret)
			return err
		}))
	}
	jobs.Wait()
	if stdout, stderr := printed(); strings.Count(stdout+stderr, "[REDACTED-") != 40 || strings.Contains(stdout+stderr, secret) {
		t.Errorf("got %s\n%s", stdout, stderr)
	}
}
