package recorder

import (
	"errors"
	"fmt"
)

// replaceIfDeleted moves on to a new recording if this one has been deleted, so that
// no frame goes where nobody can read it. A bout cannot be judged from its second half, and stops.
func (w *Writer) replaceIfDeleted() {
	if w.err != nil || !w.canBeDeleted || hasName(w.file) {
		return
	}
	if w.header.Mode != Proxied {
		w.err = errors.New("the recording " + w.path + " was deleted while it was being written; run the command again")
		return
	}
	deleted, header := w.file, w.header
	header.ID, header.Continues = NewID(), w.header.ID
	err := w.open(w.namedPath, header)
	if err != nil && w.namedPath != "" {
		err = w.open("", header)
	}
	if err != nil {
		w.err = fmt.Errorf("the recording was deleted while it was being written, and no other can be made: %w", err)
		return
	}
	_ = deleted.Close()
	_ = w.writeFact([]byte(`"fault":"the recording of this session's earlier part was deleted while the session ran"}`)) // an error sticks
}
