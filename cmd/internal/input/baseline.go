package input

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/redact"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// IsPrevious reports whether --against asks for the store's previous session. A file of that name wins.
func IsPrevious(against string) bool { return against == "previous" && !paths.Exists(against) }

// Baseline returns the menu that --against names, or nil for none. For "previous" it asks that function.
func Baseline(out *output.Output, against string, previous func() (*recorder.Baseline, error)) (*recorder.Baseline, error) {
	switch {
	case against == "":
		return nil, nil
	case IsPrevious(against):
		return previous()
	}
	file, err := Open(out, against)
	if locked, ok := errors.AsType[*lockError](err); ok {
		return locked.lock.Baseline(filepath.Base(against)), nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	baseline, err := file.Log.AsBaseline(filepath.Base(file.Path))
	if err != nil {
		return nil, fmt.Errorf("--against %s: %w", against, err)
	}
	if menu, _ := json.Marshal(baseline); file.Log.FromReceipt && redact.HoldsPlaceholder(menu) {
		return nil, fmt.Errorf("--against %s: --redact has masked part of its menu, which would pass for a change; "+
			"give its recording, or a receipt made without --redact", against)
	}
	return baseline, nil
}
