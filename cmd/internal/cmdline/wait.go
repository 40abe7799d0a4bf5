package cmdline

import (
	"errors"
	"strconv"
	"time"
)

// A Wait is a flag's value in seconds, which may also be written as 10s or 500ms. It is never zero.
type Wait time.Duration

func (w *Wait) String() string { return strconv.FormatFloat(time.Duration(*w).Seconds(), 'f', -1, 64) }

// Set implements flag.Value.
func (w *Wait) Set(text string) error {
	wait, err := time.ParseDuration(text)
	if err != nil {
		wait, err = time.ParseDuration(text + "s")
	}
	if err != nil || wait < 0 || wait > 24*time.Hour {
		return errors.New("give a number of seconds, from 0 to a day")
	}
	*w = Wait(max(wait, time.Millisecond))
	return nil
}
