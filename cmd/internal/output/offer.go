package output

import (
	"slices"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/score/lock"
)

// OfferChanges shows how an offer changed, word by word and with labels. [lock.Explain] makes the list from offer.Compare's.
func (s Screen) OfferChanges(changes []lock.Change) error {
	return s.show(func(p *view.Printer) { p.OfferChanges(s.out.maskChanges(changes)) })
}

func (o *Output) maskChanges(changes []lock.Change) []lock.Change {
	changes = slices.Clone(changes)
	for i := range changes {
		c := &changes[i]
		for _, text := range []*string{&c.Subject, &c.Path, &c.Before, &c.After} {
			*text = o.maskText(*text)
		}
	}
	return changes
}
