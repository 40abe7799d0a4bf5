package main

import (
	"os"

	"github.com/mcp-arcade/mcp-arcade/atoms/suite"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
)

// suite returns the one that --suite-file names, or the built-in one.
func (f *sessionFlags) suite() (*suite.Suite, error) { return loadSuite(f.suiteFile) }

func loadSuite(path string) (*suite.Suite, error) {
	if path == "" {
		return suite.Builtin(), nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, exit.Usagef("--suite-file: %w", err)
	}
	s, err := suite.Load(data)
	if err != nil {
		return nil, exit.Usagef("--suite-file %s: %w; `mcp-arcade atoms --print-suite` shows the form", path, err)
	}
	return s, nil
}
