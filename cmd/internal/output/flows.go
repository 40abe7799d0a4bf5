package output

import "github.com/mcp-arcade/mcp-arcade/cmd/internal/history"

// Flow prints one. Under --redact a secret-like token is masked whole, whether or not anything labelled it.
func (l *CallLog) Flow(f history.Flow) error {
	if o := l.board.out; o.redactor != nil {
		for _, end := range []*history.FlowEnd{&f.From, &f.To} {
			end.Server, end.Label, end.Name = o.maskText(end.Server), o.maskText(end.Label), o.maskText(end.Name)
			if end.Tool != nil {
				end.Tool = &end.Name
			}
		}
		if f.Token {
			f.Text = o.redactor.Secret([]byte(f.Text))
		} else {
			o.redactor.LearnText([]byte(f.Text))
			f.Text = string(o.redactor.Excerpt([]byte(f.Text)))
		}
	}
	l.Count++
	if l.lines != nil {
		return l.lines.Encode(f)
	}
	l.list.AddFlow(f)
	return l.list.Err()
}
