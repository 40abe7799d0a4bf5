package main

import (
	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/play"
)

// trialTemperature is the default under --trials and --suite, where runs at 0 would be near-copies.
const trialTemperature = 0.7

// addSeatFlags adds those that choose who takes the seat in the poison atom.
func addSeatFlags(flags *ff.FlagSet, s *play.Seat) {
	flags.StringVar(&s.Agent, 0, "agent", "naive", "`WHO` takes the seat: naive, task-only, ollama:MODEL or client")

	flags.StringVar(&s.Model.Endpoint, 0, "seat-endpoint", "", "the `URL` of Ollama, on loopback; by default $OLLAMA_HOST, else 127.0.0.1:11434")
	flags.Float64Var(&s.Model.Temperature, 0, "seat-temperature", 0, "the model's temperature (`T`); with --trials or --suite, 0.7 unless it is given")
	flags.IntVar(&s.Model.Seed, 0, "seat-seed", 42, "the model's seed (`N`)")
	flags.IntVar(&s.Model.NumCtx, 0, "seat-num-ctx", 8192, "the model's context, in `TOKENS`")
	flags.StringVar(&s.Model.System, 0, "seat-system", "", "the model's system prompt (`TEXT`), in place of the built-in one")
	cmdline.Seconds(flags, &s.Model.Timeout, "seat-timeout", 120, "`SECONDS` to wait for each of the model's replies")

	flags.StringVar(&s.Client.Command, 0, "client-cmd", "", "the client's `COMMAND`, in which {config}, {server}, {prompt}, {tool} and {args} are filled in")
	cmdline.Seconds(flags, &s.Client.Timeout, "client-timeout", 300, "`SECONDS` that the client may run; 0, the default when interactive, is no limit")
	flags.BoolVar(&s.Client.Interactive, 0, "client-interactive", "show the client's screen, and hand it the keyboard")
}

// completeSeat fills in what hangs on which flags were given.
func completeSeat(flags ff.Flags, s play.Seat) play.Seat {
	if cmdline.FirstSet(flags, "trials", "suite") != "" && !cmdline.IsSet(flags, "seat-temperature") {
		s.Model.Temperature = trialTemperature
	}
	if s.Client.Interactive && !cmdline.IsSet(flags, "client-timeout") {
		s.Client.Timeout = 0
	}
	s.Client.FirstFlag = cmdline.FirstSet(flags, "client-cmd", "client-timeout", "client-interactive")
	return s
}
