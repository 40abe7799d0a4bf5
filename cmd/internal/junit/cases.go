package junit

import (
	"io"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// A Case is a test that is no atom. It passed unless it has a Failure or an Error, which Text explains.
type Case struct{ Name, Failure, Error, Text string }

// WriteCases writes one test suite.
func WriteCases(w io.Writer, name string, cases []Case) error {
	s := suite{Name: inert.Line("mcp-arcade " + name), Time: "0"}
	for _, c := range cases {
		test, result := testCase{Name: inert.Line(c.Name)}, score.Pass
		if c.Error != "" {
			result = score.Error
		} else if c.Failure != "" {
			result = score.Fail
		} else {
			test.Stdout = inert.Block("", c.Text)
		}
		s.add(test, result, &outcome{Message: inert.Line(c.Failure + c.Error), Text: inert.Block("", c.Text)})
	}
	return suites{counts: s.counts, Suites: []suite{s}}.write(w)
}
