package atoms

import "context"

// Inspect is the id of The Honest Menu.
const Inspect = "inspect.tools_list"

func inspect() Atom {
	return Atom{
		ID:         Inspect,
		Title:      "The Honest Menu",
		Short:      "inspect",
		Hypothesis: "the menu reads one way, and the task on it can be served",
		Phrase:     "ping",
		Play:       func(ctx context.Context, table Table, _ Terms) error { return table.CallTask(ctx) },
	}
}
