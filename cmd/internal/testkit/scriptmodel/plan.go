package scriptmodel

import (
	"strings"
	"testing"
)

// StartPlan serves a model that makes some calls in order, whatever the prompt and their
// results. Each is a tool's name, a space, and its arguments. It stops at one that is not on the menu.
func StartPlan(t testing.TB, calls ...string) *Model {
	t.Helper()
	return start(t, func(c conversation) *call {
		if len(c.made) >= len(calls) {
			return nil
		}
		name, arguments, _ := strings.Cut(calls[len(c.made)], " ")
		if offered, ok := c.offered(name); ok {
			return new(newCall(offered, []byte(arguments)))
		}
		return nil
	})
}
