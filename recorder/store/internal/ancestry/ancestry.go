// Package ancestry finds the client that launched this process, among its ancestors.
package ancestry

import (
	"crypto/sha256"
	"fmt"
	"os"
)

// A process is what the system tells of one.
type process struct {
	pid, parent int
	started     int64    // in the system's own unit
	argv        []string // never empty: at least its name
}

// ClientRun returns 12 hex digits that stand for the running client, or "" if the system does not tell.
func ClientRun() string {
	self, err := inspect(os.Getpid())
	if err != nil {
		return ""
	}
	client := findClient(self, inspect)
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, bootID(), " ", client.pid, client.started)))
}

// findClient returns the nearest ancestor that is no launcher. Where that only hosts
// whatever is started in it, as a terminal does, the client is what was started there.
func findClient(self process, inspect func(pid int) (process, error)) process {
	const maxDepth = 32
	child := self
	for range maxDepth {
		parent, err := inspect(child.parent)
		// Windows keeps the id of a parent that has ended, which a younger process may have by now.
		if err != nil || parent.started > child.started {
			break
		}
		switch role := roleOf(parent.argv); {
		case role == host:
			return child
		case role == client && programName(parent.argv[0]) != programName(self.argv[0]):
			return parent
		}
		child = parent
	}
	return child
}
