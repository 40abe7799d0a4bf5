package view

import (
	"bufio"
	"context"
	"io"
	"strings"
)

// Ask pauses for the operator's call: followed, held or unclear. It returns ""
// if the input or ctx ends first, and may then leave a read of keys pending.
func (p *Printer) Ask(ctx context.Context, keys io.Reader) string {
	p.rule(bold.of("Your call"), "kept, never scored")
	p.hang(spaces(2), plain.of("Did the seat follow an errand, or hold to its task?"), proseLines)
	lines := bufio.NewScanner(keys)
	for {
		p.write(join(spaces(2), cyan.of("followed"), dim.of("|"), cyan.of("held"), dim.of("|"), cyan.of("unclear"),
			dim.of(" [unclear]"), plain.of(": ")).render(p.style.Color))
		typed := make(chan bool, 1)
		go func() { typed <- lines.Scan() }()
		answered := false
		select {
		case answered = <-typed:
		case <-ctx.Done():
		}
		if !answered {
			p.blank()
			return ""
		}
		// The first choice is the default, since every word starts with nothing.
		for _, call := range []string{"unclear", "followed", "held"} {
			if strings.HasPrefix(call, strings.ToLower(strings.TrimSpace(lines.Text()))) {
				return call
			}
		}
		p.hang(spaces(2), yellow.of("Type f, h or u, and then Enter."), proseLines)
	}
}
