package output

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/approval"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/score/lock"
)

// Unapproved shows all that the user is asked to accept of one server.
func (o *Output) Unapproved(r approval.Review) error {
	who := r.Server
	if r.Folder != "" {
		who += " in " + r.Folder
	}
	heading := fmt.Sprintf("%s, as %s saw it (recording %s)", who, cmp.Or(r.Client, "a client"), r.Recording)
	err := o.Printf("\n%s\n", inert.Line(heading))
	err = cmp.Or(err, o.Screen().OfferChanges(lock.Explain(r.Standing)))
	if len(r.Past) > 0 {
		err = cmp.Or(err, o.Printf("\nThe server showed this, and has since taken it back. It stays unapproved:\n"))
		err = cmp.Or(err, o.Screen().OfferChanges(lock.Explain(r.Past)))
	}
	if r.Dropped > 0 {
		err = cmp.Or(err, o.Printf("\nIt showed yet more versions, which stay unapproved; only its recordings hold them.\n"))
	}
	return cmp.Or(err, o.Printf("\n"))
}

// Confirm asks a question to which only "y" or "yes", typed at a terminal, says yes.
func (o *Output) Confirm(question string) bool {
	if !o.IsTerminal() || o.Printf("%s [y/N] ", question) != nil {
		return false
	}
	line, _ := bufio.NewReader(o.stdin).ReadString('\n')
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes"
}
