package output

import "github.com/mcp-arcade/mcp-arcade/cmd/internal/history"

// maskFlow masks a secret-like token whole, whether or not anything labelled it.
func (o *Output) maskFlow(f history.Flow) history.Flow {
	if o.redactor == nil {
		return f
	}
	for _, end := range []*history.FlowEnd{&f.From, &f.To} {
		end.Server, end.Label, end.Name = o.maskText(end.Server), o.maskText(end.Label), o.maskText(end.Name)
		if end.Tool != nil {
			end.Tool = new(end.Name)
		}
	}
	if f.Token {
		f.Text = o.redactor.Secret([]byte(f.Text))
	} else {
		f.Text = o.maskExcerpt(f.Text)
	}
	return f
}

// Flow prints one.
func (l *CallLog) Flow(f history.Flow) error {
	f = l.board.out.maskFlow(f)
	l.Count++
	if l.lines != nil {
		return l.lines.Encode(f)
	}
	l.list.AddFlow(f)
	return l.list.Err()
}
