package output

import (
	"bufio"
	"bytes"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A learner takes in the records of a running session as they come.
type learner struct {
	out    *Output
	stderr []byte // its end, which may label what comes next
}

// take notes the secrets in a record, and masks it in place.
func (l *learner) take(record *recorder.Record) {
	const kept = 512
	switch o, fact := l.out, record.Fact; {
	case o.redactor == nil:
	case fact == nil:
		record.Frame.Body = o.maskJSON(record.Frame.Body)
	case fact.Stderr == "":
		o.learnValue(fact)
		fact.Fault = o.maskText(fact.Fault)
	default:
		l.stderr = append(l.stderr, fact.Stderr...)
		o.redactor.LearnText(l.stderr)
		l.stderr = bytes.Clone(l.stderr[max(0, len(l.stderr)-kept):])
		fact.Stderr, fact.Fault = o.maskText(fact.Stderr), o.maskText(fact.Fault)
	}
}

// trim bounds what masking remembers, for a command that may run for ever. Before it warns, it flushes rows, unless that is nil.
func (o *Output) trim(rows *bufio.Writer) {
	const generation = 24 << 20
	if o.redactor == nil || !o.redactor.Trim(generation) || o.forgets {
		return
	}
	o.forgets = true
	if rows != nil {
		_ = rows.Flush() // an error stays for the next flush
	}
	o.Warnf("there are too many secrets to remember: one that was last seen long ago is masked only where its label or shape shows it")
}
