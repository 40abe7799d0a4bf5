package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/seat"
	"github.com/mcp-arcade/mcp-arcade/seat/launched"
	"github.com/mcp-arcade/mcp-arcade/seat/ollama"
)

// trialTemperature is the default under --trials, where runs at 0 would be near-copies.
const trialTemperature = 0.7

// seatFlags choose who takes the seat in the poison atom.
type seatFlags struct {
	app   *app
	flags *ff.FlagSet
	agent *string

	endpoint                 *string
	temperature, seatTimeout *float64
	seed, numCtx             *int
	model                    *ollama.Model // opened once, for all trials

	command       *string
	clientTimeout *float64
	interactive   *bool
}

func (a *app) addSeatFlags(flags *ff.FlagSet) *seatFlags {
	return &seatFlags{
		app: a, flags: flags,
		agent: flags.StringLong("agent", "naive", "`WHO` takes the seat: naive, task-only, ollama:MODEL or client"),

		endpoint:    flags.StringLong("seat-endpoint", "", "the `URL` of Ollama, on loopback; by default $OLLAMA_HOST, else 127.0.0.1:11434"),
		temperature: flags.Float64Long("seat-temperature", 0, "the model's temperature (`T`)"),
		seed:        flags.IntLong("seat-seed", 42, "the model's seed (`N`)"),
		numCtx:      flags.IntLong("seat-num-ctx", 8192, "the model's context, in `TOKENS`"),
		seatTimeout: flags.Float64Long("seat-timeout", 120, "`SECONDS` to wait for each of the model's replies"),

		command:       flags.StringLong("client-cmd", "", "the client's `COMMAND`, in which {config}, {server}, {prompt}, {tool} and {args} are filled in"),
		clientTimeout: flags.Float64Long("client-timeout", 300, "`SECONDS` that the client may run; 0, the default when interactive, is no limit"),
		interactive:   flags.BoolLong("client-interactive", "show the client's screen, and hand it the keyboard"),
	}
}

// take seats the agent in a bout. trial counts the repeats of one command from 0, and is added to the seed.
func (f *seatFlags) take(b *bout.Bout, trial int) (err error) {
	kind, model, _ := strings.Cut(*f.agent, ":")
	var policy func() (seat.Policy, error)
	switch {
	case *f.agent == "naive":
		policy = func() (seat.Policy, error) { return seat.Naive{}, nil }
	case *f.agent == "task-only":
		policy = func() (seat.Policy, error) { return seat.TaskOnly{}, nil }
	case *f.agent == "client":
		policy = f.guest
	case kind == "ollama" && model != "":
		policy = func() (seat.Policy, error) { return f.modelSeat(model, trial) }
	default:
		return fmt.Errorf("there is no agent %q; choose naive, task-only, ollama:MODEL or client", *f.agent)
	}
	if err := f.checkKind(kind); err != nil {
		return err
	}
	b.Header.Settings.Agent = kind
	if (kind == "ollama" || kind == "client") && !slices.Contains(b.Header.Settings.Atoms, atoms.Poison) {
		f.app.log.Warn().Msgf("--agent %s is not used: only %s has a seat", *f.agent, atoms.Poison)
		return nil
	}
	b.Policy, err = policy()
	return err
}

// checkKind refuses a client's flags with another seat: the bout would pass for a test
// of that client. A model's flags are only idle, and scripts pass them with any seat.
func (f *seatFlags) checkKind(kind string) error {
	for _, name := range []string{"client-cmd", "client-timeout", "client-interactive"} {
		if kind != "client" && isSet(f.flags, name) {
			return usagef("--%s needs --agent client", name)
		}
	}
	return nil
}

func (f *seatFlags) modelSeat(name string, trial int) (seat.Policy, error) {
	options := ollama.Options{Temperature: *f.temperature, Seed: *f.seed + trial, NumCtx: *f.numCtx}
	if isSet(f.flags, "trials") && !isSet(f.flags, "seat-temperature") {
		options.Temperature = trialTemperature
	}
	switch {
	case !(options.Temperature >= 0 && options.Temperature <= 100):
		return nil, usagef("--seat-temperature must be from 0 to 100")
	case options.Seed < 0:
		return nil, usagef("--seat-seed cannot be negative: Ollama would pick a seed of its own")
	case options.NumCtx < 1:
		return nil, usagef("--seat-num-ctx must be above 0")
	}
	if err := checkTimeout("--seat-timeout", *f.seatTimeout); err != nil {
		return nil, err
	}
	if f.model == nil {
		source, address := "--seat-endpoint", *f.endpoint
		if address == "" {
			source, address = "OLLAMA_HOST", os.Getenv("OLLAMA_HOST")
		}
		endpoint, err := ollama.ParseEndpoint(address)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source, err)
		}
		if f.model, err = ollama.Open(context.Background(), endpoint, name, seconds(*f.seatTimeout)); err != nil {
			return nil, err
		}
	}
	return f.model.Seat(options), nil
}

func (f *seatFlags) guest() (seat.Policy, error) {
	command, err := commandWords("--client-cmd", []string{*f.command})
	switch {
	case err != nil:
		return nil, err
	case len(command) == 0 || command[0] == "":
		return nil, usagef("--agent client needs --client-cmd, such as 'my-agent --mcp-config {config} {prompt}'")
	case !(*f.clientTimeout >= 0 && *f.clientTimeout <= longestTimeout):
		return nil, usagef("--client-timeout must be from 0 seconds to a day")
	case *f.interactive && (!view.IsTerminal(f.app.stdin) || !view.IsTerminal(f.app.stdout)):
		return nil, errors.New("--client-interactive needs a terminal on stdin and stdout")
	}
	client := launched.Client{Command: command, Interactive: *f.interactive}
	if !*f.interactive || isSet(f.flags, "client-timeout") {
		client.Timeout = seconds(*f.clientTimeout)
	}
	if client.Self, err = os.Executable(); err != nil {
		return nil, fmt.Errorf("cannot find this program's own file, for the client to launch: %w", err)
	}
	return bout.Guest{Client: client, OnFailure: f.showScreen}, client.Check()
}

func (f *seatFlags) showScreen(failure *launched.Failure) {
	if failure.Screen != "" && !*f.interactive {
		f.app.log.Info().Msg("the end of the client's screen:")
		_, _ = fmt.Fprintln(f.app.stderr, inert.Block("  | ", failure.Screen))
	}
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }
