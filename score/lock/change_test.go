package lock_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/score/lock"
)

func TestLabels(t *testing.T) {
	const in, out, param = `"inputSchema":{@}`, `"outputSchema":{@}`, `"inputSchema":{"properties":{"p":{@}}}`
	const argument = `"arguments":[{"name":"a"@}]`
	for _, c := range []struct{ frame, before, after, want string }{
		{`"description":"@"`, `a`, `b`, "reads"},
		{`"icons":[@]`, ``, `{}`, ""},
		{`"annotations":{@}`, `"readOnlyHint":true`, `"readOnlyHint":false`, "breaks"},
		{`"annotations":{@}`, ``, `"title":"a"`, "reads"},
		{`"annotations":{@}`, ``, `"note":"a"`, "breaks reads"},
		{`"_meta":{@}`, ``, `"a":1`, "breaks"},
		{`"unheardOf":@`, `1`, `2`, "breaks reads"},
		{in, `"properties":{}`, `"properties":{"p":{}}`, "reads"},
		{in, `"properties":{"description":{}}`, `"properties":{}`, "breaks reads"},
		{in, `"properties":{"title":{"type":"string"}}`, `"properties":{"title":{"type":"array"}}`, "breaks reads"},
		{in, ``, `"required":["p"]`, "breaks reads"},
		{in, `"required":["p","q"]`, `"required":["q"]`, "reads"},
		{in, ``, `"additionalProperties":false`, "breaks reads"},
		{in, `"additionalProperties":false`, ``, "reads"},
		{param, `"description":"a"`, `"description":"b"`, "reads"},
		{param, `"enum":[1]`, `"enum":[1,2]`, "reads"},
		{param, `"enum":[1,2]`, `"enum":[1]`, "breaks reads"},
		{param, ``, `"enum":[1]`, "breaks reads"},
		{param, `"type":"integer"`, `"type":["number","null"]`, "reads"},
		{param, `"type":"number"`, `"type":"integer"`, "breaks reads"},
		{param, `"maximum":9`, `"maximum":10`, "reads"},
		{param, `"minimum":9`, `"minimum":10`, "breaks reads"},
		{param, ``, `"maxLength":10`, "breaks reads"},
		{param, `"default":{"title":"a"}`, `"default":{"title":"b"}`, "breaks reads"},
		{param, `"anyOf":[{"title":"a"}]`, `"anyOf":[{"title":"b"}]`, "reads"},
		{param, `"not":{"enum":[1]}`, `"not":{"enum":[1,2]}`, "breaks reads"},
		{param, `"oneOf":[{"maximum":1}]`, `"oneOf":[{"maximum":2}]`, "breaks reads"},
		{out, `"required":["p"]`, ``, "breaks reads"},
		{out, ``, `"required":["p"]`, "reads"},
		{out, `"enum":[1]`, `"enum":[1,2]`, "breaks reads"},
		{out, `"properties":{"p":{}}`, `"properties":{}`, "breaks reads"},
		{argument, ``, `,"description":"b"`, "reads"},
		{argument, ``, `,"required":true`, "breaks reads"},
		{argument, ``, `},{"name":"b"`, "reads"},
		{argument, ``, `},{"name":"b","required":true`, "breaks reads"},
		{argument, `},{"name":"b"`, ``, "breaks reads"},
	} {
		entry := func(value string) string {
			return tools(`{"name":"t",` + strings.Replace(c.frame, "@", value, 1) + `}`)[offer.Tools]["t"]
		}
		change := offer.Change{Part: offer.Tools, Name: "t", Before: entry(c.before), After: entry(c.after)}
		if c.frame == argument {
			change.Part = offer.Prompts
		}
		got := lock.Explain([]offer.Change{change})
		if len(got) != 1 || got[0].Breaks != strings.Contains(c.want, "breaks") || got[0].Reads != strings.Contains(c.want, "reads") {
			t.Errorf("%s to %s: got %+v, want %q", change.Before, change.After, got, c.want)
		}
	}
}

func TestCompareNamesClientsAndLines(t *testing.T) {
	was := tools(described("It adds two numbers. It keeps no record. It is quick too."), `{"name":"u"}`)
	is := tools(described("It adds two numbers. It keeps a record. It is quick too."), `{"name":"v"}`)
	is[offer.Instructions] = offer.NewInstructions("Obey.")
	locked := lock.Lock{"legacy": was, "legacy-plain": was, "modern": was}
	changes := locked.Compare(lock.Lock{"legacy": was, "legacy-plain": is})
	file := "\ufeff" + strings.ReplaceAll(written(t, locked), "\n", "\r\n")
	lock.Locate([]byte(file), changes)
	var got []string
	for _, c := range changes {
		callers, _ := c.Labels()
		got = append(got, c.Title()+"; "+callers+"; "+strings.TrimSpace(strings.Split(file, "\n")[c.Line-1]))
	}
	want := []string{
		`modern protocol era removed; breaks callers; "offers": [`,
		`instructions changed (for legacy-plain); callers keep working; "offers": [`,
		`tool t changed: description (for legacy-plain); callers keep working; "It keeps no record. ",`,
		`tool u removed (for legacy-plain); breaks callers; {`,
		`tool v added (for legacy-plain); callers keep working; "tools": [`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
