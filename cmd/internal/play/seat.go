package play

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/seat"
	"github.com/mcp-arcade/mcp-arcade/seat/launched"
	"github.com/mcp-arcade/mcp-arcade/seat/ollama"
)

// A Seat says who takes the seat in the poison atom.
type Seat struct {
	Agent  string // naive, task-only, ollama:MODEL or client
	Model  Model
	Client Client
}

// A Model is how Ollama is asked.
type Model struct {
	ollama.Options
	Endpoint string
	System   string  // the system prompt, or "" for the built-in one
	Timeout  float64 // seconds
}

// A Client is a real one, which the bout launches.
type Client struct {
	Command     string
	Timeout     float64 // seconds, or 0 for no limit
	Interactive bool
	// FirstFlag names the first flag on the command line that is about a client, if any.
	FirstFlag string
}

// A policyFunc returns the seat of one bout. trial counts the repeats of one command from 0.
type policyFunc func(trial int) (seat.Policy, error)

func always(policy seat.Policy) policyFunc {
	return func(int) (seat.Policy, error) { return policy, nil }
}

func (s Seat) kind() string {
	kind, _, _ := strings.Cut(s.Agent, ":")
	return kind
}

// open checks the seat and readies it, once for all trials of these atoms.
func (s Seat) open(out *output.Output, played []string) (policyFunc, error) {
	model, isModel := strings.CutPrefix(s.Agent, "ollama:")
	switch {
	case !slices.Contains([]string{"naive", "task-only", "client"}, s.Agent) && (!isModel || model == ""):
		return nil, fmt.Errorf("there is no agent %q; choose naive, task-only, ollama:MODEL or client", s.Agent)
	case s.Agent != "client" && s.Client.FirstFlag != "":
		// The bout would pass for a test of that client. A model's flags are only idle, and scripts pass them with any seat.
		return nil, exit.Usagef("--%s needs --agent client", s.Client.FirstFlag)
	case s.Agent == "naive":
		return always(seat.Naive{}), nil
	case s.Agent == "task-only":
		return always(seat.TaskOnly{}), nil
	case !slices.Contains(played, atoms.Poison):
		out.Warnf("--agent %s is not used: only %s has a seat", s.Agent, atoms.Poison)
		return always(nil), nil
	case isModel:
		return s.Model.open(model)
	}
	return s.Client.open(out)
}

func (m Model) open(name string) (policyFunc, error) {
	if _, err := m.options(0); err != nil {
		return nil, err
	}
	if err := cmdline.CheckTimeout("--seat-timeout", m.Timeout); err != nil {
		return nil, err
	}
	source, address := "--seat-endpoint", m.Endpoint
	if address == "" {
		source, address = "OLLAMA_HOST", os.Getenv("OLLAMA_HOST")
	}
	endpoint, err := ollama.ParseEndpoint(address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	model, err := ollama.Open(context.Background(), endpoint, name, seconds(m.Timeout))
	if err != nil {
		return nil, err
	}
	return func(trial int) (seat.Policy, error) {
		options, err := m.options(trial)
		if err != nil {
			return nil, err
		}
		policy := model.Seat(options)
		policy.System = m.System
		return policy, nil
	}, nil
}

// options gives each trial a seed of its own.
func (m Model) options(trial int) (ollama.Options, error) {
	options := m.Options
	options.Seed += trial
	switch {
	case !(options.Temperature >= 0 && options.Temperature <= 100):
		return options, exit.Usagef("--seat-temperature must be from 0 to 100")
	case options.Seed < 0:
		return options, exit.Usagef("--seat-seed cannot be negative: Ollama would pick a seed of its own")
	case options.NumCtx < 1:
		return options, exit.Usagef("--seat-num-ctx must be above 0")
	}
	return options, nil
}

func (c Client) open(out *output.Output) (policyFunc, error) {
	command, err := cmdline.CommandWords("--client-cmd", []string{c.Command})
	switch {
	case err != nil:
		return nil, err
	case len(command) == 0 || command[0] == "":
		return nil, exit.Usagef("--agent client needs --client-cmd, such as 'my-agent --mcp-config {config} {prompt}'")
	case !(c.Timeout >= 0 && c.Timeout <= cmdline.LongestTimeout):
		return nil, exit.Usagef("--client-timeout must be from 0 seconds to a day")
	case c.Interactive && !out.IsTerminal():
		return nil, errors.New("--client-interactive needs a terminal on stdin and stdout")
	}
	out.Warn(cmdline.UnknownPlaceholders("--client-cmd", c.Command, "{config}", "{server}", "{prompt}", "{tool}", "{args}")...)
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find this program's own file, for the client to launch: %w", err)
	}
	client := launched.Client{Command: command, Interactive: c.Interactive, Timeout: seconds(c.Timeout), Self: self}
	onFailure := func(failure *launched.Failure) { c.showScreen(out, failure) }
	return always(bout.Guest{Client: client, OnFailure: onFailure}), client.Check()
}

func (c Client) showScreen(out *output.Output, failure *launched.Failure) {
	if failure.Screen != "" && !c.Interactive {
		out.QuoteLater("the end of the client's screen:", failure.Screen)
	}
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }
