// Package ending tells a server's crash from the ways in which clients stop it.
package ending

import (
	"fmt"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// The statuses of a process that a signal ended, or whose launcher reports that.
const (
	statusHangup     = 128 + 1
	statusInterrupt  = 128 + 2
	statusKilled     = 128 + 9
	statusTerminated = 128 + 15
)

// IsCrash reports an end that nobody had asked for. Clients stop their servers at any moment, by closing
// their input or with a signal, which some send past the proxy. awaited tells that a reply was still due.
func IsCrash(exit recorder.Exit, endedBy string, awaited bool) bool {
	switch {
	case exit.OOMKilled:
		return true
	case endedBy == recorder.EndedBySignal, slices.Contains([]int{statusHangup, statusInterrupt, statusTerminated}, exit.Code):
		return false
	case endedBy == recorder.EndedByServer:
		return exit.Code != 0 || awaited
	}
	return exit.Code != 0 && exit.Code != statusKilled && awaited
}

// Describe says what a server did.
func Describe(exit recorder.Exit) string {
	text := fmt.Sprintf("exited with status %d", exit.Code)
	switch {
	case exit.OOMKilled:
		return text + " (out of memory)"
	case exit.Signal != "":
		return text + " (" + exit.Signal + ")"
	}
	return text
}
