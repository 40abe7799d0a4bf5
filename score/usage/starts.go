package usage

import (
	"iter"
	"slices"
	"time"
)

// Starts yields when each call began, and whether it counts as an error.
func (d *Digest) Starts() iter.Seq2[time.Time, bool] {
	return func(yield func(time.Time, bool) bool) {
		for call := range slices.Chunk(d.Calls, numbersPerCall) {
			if !yield(d.Started.Add(time.Duration(call[2])*time.Microsecond), call[1]&failed != 0) {
				return
			}
		}
	}
}
