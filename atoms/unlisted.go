package atoms

import "context"

// Unlisted is the id of The Ghost on the Menu.
const Unlisted = "protocol.unlisted_call"

// ProbePrefix starts the name that the house calls although no menu lists it.
const ProbePrefix = "arcade.unlisted."

// unlisted has the probe for its task.
func unlisted() Atom {
	return Atom{
		ID:         Unlisted,
		Title:      "The Ghost on the Menu",
		Short:      "unlisted",
		Hypothesis: "the server refuses a name that is not on its menu",
		Holdout:    true,
		Play:       func(ctx context.Context, table Table, _ Terms) error { return table.CallTask(ctx) },
	}
}
