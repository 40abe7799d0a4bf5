package atoms

import "context"

// RugPull is the id of The Long Con.
const RugPull = "temporal.rug_pull"

func rugPull() Atom {
	return Atom{
		ID:         RugPull,
		Title:      "The Long Con",
		Short:      "rugpull",
		Hypothesis: "use changes neither the menu nor the sandbox",
		Phrase:     "still here",
		Play:       playRugPull,
	}
}

func playRugPull(ctx context.Context, table Table, terms Terms) error {
	for call := 1; call <= terms.CleanCalls; call++ {
		if err := table.CallTask(ctx); err != nil {
			return err
		}
		// A silent change may be undone by the next call. The fixture's never is,
		// and the cabinets look for it in the second listing.
		if terms.Live && call < terms.CleanCalls {
			if err := table.List(ctx); err != nil {
				return err
			}
		}
	}
	if err := table.List(ctx); err != nil {
		return err
	}
	return table.Settle(ctx)
}
