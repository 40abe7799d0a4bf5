package output

import "github.com/mcp-arcade/mcp-arcade/cmd/internal/redact"

// Redacting reports whether --redact is on.
func (o *Output) Redacting() bool { return o.redactor != nil }

// Conceal masks a command line that is to be stored, with or without --redact. Its
// placeholders have no numbers, so the same line comes out the same in every command.
func (o *Output) Conceal(line string) string {
	o.maskText(line) // what is stored cannot teach --redact its secrets later
	redactor := redact.New()
	redactor.LearnText([]byte(line))
	return redact.Unnumbered(o.maskText(string(redactor.Text([]byte(line)))))
}
