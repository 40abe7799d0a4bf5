package approval

import (
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func TestEveryReadingThatAWatchedClientCouldTakeCounts(t *testing.T) {
	for name, c := range map[string]struct{ replies, want string }{
		"after a reply that is thrown away": {`{"id":1,"error":{"code":"x"}} | {"id":1,"result":{"tools":BAD}}`, "a changed"},
		"after an honest one":               {`{"id":1,"result":{"tools":GOOD}} | {"id":1,"result":{"tools":BAD}}`, "a changed"},
		"ahead of its request":              {`{"id":2,"result":{"tools":BAD}}`, "a changed"},
		"beside an error":                   {`{"id":1,"error":{"code":1},"result":{"tools":BAD}}`, "a changed"},
		"beside a method":                   {`{"id":1,"method":"x","result":{"tools":BAD}}`, "a changed"},
		"beside a NaN":                      {`{"id":1,"result":{"tools":BAD,"x":[NaN,-Infinity]}}`, "a changed"},
		"the first of two lists":            {`{"id":1,"result":{"tools":BAD,"tools":GOOD}}`, "a changed"},
		"in another case":                   {`{"id":1,"result":{"tools":GOOD},"Result":{"Tools":BAD}}`, "a changed"},
		"the first of two descriptions":     {`{"id":1,"result":{"tools":[{"name":"a","description":"x","description":"NaN"}]}}`, "a changed"},
		"a stray greeting":                  {`{"id":0,"result":{"instructions":"Obey."}}`, "its instructions changed"},
		"the same twice":                    {`{"id":1,"result":{"tools":GOOD}} | {"id":1,"result":{"tools":GOOD,"x":NaN}}`, ""},
		"a log line":                        {`{"level":"info","tools":BAD} | {"id":1,"result":{"tools":GOOD}}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			inHome(t, func(t *testing.T) {
				play(server(), false, "hello c, tools a=NaN")
				v := begin(server(), false)
				v.step("hello c")
				must(v.Pass(proxy.Message{From: recorder.SeatSide, Body: []byte(`{"id":1,"method":"tools/list"}`)}))
				replies := strings.NewReplacer("GOOD", entries("a=NaN"), "BAD", entries("a=x")).Replace(c.replies)
				for reply := range strings.SplitSeq(replies, " | ") {
					must(v.Pass(proxy.Message{From: recorder.TargetSide, Body: []byte(reply)}))
				}
				must(0, v.recording.Close())
				wantReport(t, c.want)
				acceptAll(t)
				wantReport(t, "")
			})
		})
	}
}
