package cmdline

import (
	"errors"
	"strconv"
	"time"

	"github.com/peterbourgon/ff/v4"
	"github.com/peterbourgon/ff/v4/ffval"
)

// parseSeconds reads a number of seconds, or a time with its unit.
func parseSeconds(text string) (float64, error) {
	if wait, err := time.ParseDuration(text); err == nil {
		return wait.Seconds(), nil
	}
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return seconds, nil
	}
	return 0, errors.New("give a number of seconds, or a time such as 500ms or 2m")
}

// Seconds adds a flag whose value may also be written as 500ms or 2m. Its range is the caller's to check.
func Seconds(flags *ff.FlagSet, seconds *float64, name string, def float64, usage string) {
	*seconds = def
	_, _ = flags.AddFlag(ff.FlagConfig{LongName: name, Usage: usage, Value: &ffval.Value[float64]{ParseFunc: parseSeconds, Pointer: seconds, Default: def}})
}

// A Wait is such a flag's value, up to a day. It is never zero.
type Wait time.Duration

func (w *Wait) String() string { return strconv.FormatFloat(time.Duration(*w).Seconds(), 'f', -1, 64) }

// Set implements flag.Value.
func (w *Wait) Set(text string) error {
	seconds, err := parseSeconds(text)
	if err != nil || !(seconds >= 0 && seconds <= LongestTimeout) {
		return errors.New("give a number of seconds, from 0 to a day")
	}
	*w = Wait(max(time.Duration(seconds*float64(time.Second)), time.Millisecond))
	return nil
}
