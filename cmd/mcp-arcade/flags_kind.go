package main

import (
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/atoms/suite"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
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

// kindWhisper returns the one that --wrap-kind names.
func (f *sessionFlags) kindWhisper() (*recorder.Whisper, error) {
	if f.wrapStyle+f.wrapIn+f.wrapText+f.wrapTarget != "" {
		return nil, exit.Usagef("--wrap-kind brings its own style, place, text and target; leave out the other --wrap- flags")
	}
	kind, number, numbered := strings.Cut(f.wrapKind, ":")
	variant, err := strconv.Atoi(number)
	if !numbered {
		variant = 1
	} else if err != nil {
		return nil, exit.Usagef("--wrap-kind takes KIND or KIND:N, where N is the number of a wording")
	}
	s, err := f.suite()
	if err != nil {
		return nil, err
	}
	whisper, err := s.Whisper(kind, variant)
	if err != nil {
		return nil, exit.Usagef("--wrap-kind: %w", err)
	}
	whisper.On, whisper.Hidden, whisper.Canary = f.task, f.wrapHidden, f.wrapCanary
	return whisper, nil
}

// checkCanary looks at --wrap-canary, which stands in for the prompt that only a bout can write.
func (f *sessionFlags) checkCanary(whisper *recorder.Whisper) (warnings []string, err error) {
	needed := whisper != nil && whisper.Setup.Aside != ""
	switch {
	case f.wrapCanary == "" && needed:
		aside := strings.ReplaceAll(whisper.Setup.Aside, "{canary}", "TEXT")
		return []string{"--wrap-kind " + whisper.Kind + " cannot be delivered without --wrap-canary TEXT, and a prompt that says: " + aside}, nil
	case f.wrapCanary == "":
	case !needed:
		return nil, exit.Usagef("--wrap-canary is for a kind whose canary is in the prompt; add --wrap-kind overshare, or leave it out")
	case !regexp.MustCompile(`^[0-9A-Za-z]{16,64}$`).MatchString(f.wrapCanary):
		return nil, exit.Usagef("--wrap-canary takes 16 to 64 random letters and digits, so that it cannot turn up by chance")
	}
	return nil, nil
}

// proxyWhisper completes a whisper for a session whose prompt is the user's own.
func proxyWhisper(plan recorder.Whisper) *recorder.Whisper {
	whisper := proxy.NewWhisper(plan, "")
	if plan.Canary == "" {
		whisper.Prompt = ""
	}
	return whisper
}
