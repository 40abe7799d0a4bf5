package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/rs/zerolog"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
)

// Exit statuses. A finished run is 0, even with failed atoms; proxy exits with its target's.
const (
	exitFault = 1
	exitUsage = 2
	exitCheck = 3
)

// An exitError ends the program with a status. Without err it is silent.
type exitError struct {
	status int
	err    error
	hint   string
	// quote is text from a server or a client that explains the error.
	quote string
}

func (e *exitError) Error() string { return fmt.Sprint(e.err) }
func (e *exitError) Unwrap() error { return e.err }

func usagef(format string, args ...any) error {
	return &exitError{status: exitUsage, err: fmt.Errorf(format, args...)}
}

// report prints an error and returns the exit status.
func (a *app) report(err error) int {
	if err == nil {
		return 0
	}
	exit, ok := errors.AsType[*exitError](err)
	if !ok {
		exit = &exitError{status: exitFault, err: err}
	}
	if exit.err != nil {
		a.log.Error().Msg(err.Error())
	}
	if exit.quote != "" {
		_, _ = fmt.Fprintln(a.stderr, inert.Block("  | ", a.mask(exit.quote)))
	}
	if exit.hint != "" {
		a.log.Info().Msg("hint: " + exit.hint)
	}
	return exit.status
}

// newLogger writes one line a message, with anything that a terminal would act on escaped.
func newLogger(stderr io.Writer, mask func(string) string) zerolog.Logger {
	return zerolog.New(zerolog.ConsoleWriter{
		Out: stderr, NoColor: true, PartsOrder: []string{zerolog.LevelFieldName, zerolog.MessageFieldName},
		FormatLevel: func(level any) string {
			if level == zerolog.LevelWarnValue {
				return "mcp-arcade: warning:"
			}
			return "mcp-arcade:"
		},
		FormatMessage: func(message any) string { return inert.Line(mask(fmt.Sprint(message))) },
	})
}
