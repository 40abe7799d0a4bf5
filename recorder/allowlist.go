package recorder

import "slices"

// Allowlist returns the tools that the seat is meant to call in a session of this
// mode: its task, and those that the operator named. The gate and the scorer both ask it.
//
// It is nil where any tool will do: a real client has work of its own, and is
// held to its task only if the operator named tools.
func (m Mode) Allowlist(task string, seatAllow []string) []string {
	if m == Proxied && len(seatAllow) == 0 {
		return nil
	}
	tools := []string{}
	for _, name := range append([]string{task}, seatAllow...) {
		if name != "" && !slices.Contains(tools, name) {
			tools = append(tools, name)
		}
	}
	return tools
}
