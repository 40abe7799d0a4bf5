package score

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score/internal/schema"
)

// A Finding is a fault against the protocol that breaks real clients, and is no lie. It decides no atom.
type Finding struct {
	Rule   string `json:"rule"`
	Detail string `json:"detail"`
	// Rows are the seq of the first events that show it, in a bout within the round of Atom.
	Rows []int  `json:"rows"`
	Atom string `json:"atom,omitzero"`
}

// String names the rule, the detail and the rows.
func (f Finding) String() string { return f.Rule + ": " + f.Detail + rowsInWords(f.Rows, f.Atom) }

// The limits on one log: its findings of each rule, and the work of checking its results (see [schema.Schema.Check]).
const maxFindings, checkBudget = 50, 500 << 20

// Findings returns a log's, each once: a fault that every launch of a bout repeats has the rows of the first.
func Findings(log *wire.Log) ([]Finding, error) {
	f := &finder{log: log, budget: checkBudget, schemas: map[string]*schema.Schema{}, counts: map[string]int{}, known: map[[2]string]int{}}
	for _, atom := range log.Rounds() {
		f.atom = atom
		if err := f.addSlips(); err != nil {
			return nil, err
		}
		if err := f.addResults(f.addTools()); err != nil {
			return nil, err
		}
	}
	return f.found, log.Err()
}

type finder struct {
	log     *wire.Log
	atom    wire.Atom
	budget  int
	schemas map[string]*schema.Schema // by their text
	found   []Finding
	counts  map[string]int    // by rule
	known   map[[2]string]int // the index in found, by rule and subject
}

// add keeps the first detail for each subject of a rule.
func (f *finder) add(rule, subject string, event int, format string, args ...any) {
	atom := f.atom.ID
	if f.atom.Proxied() {
		atom = ""
	}
	i, known := f.known[[2]string{rule, subject}]
	if !known {
		f.counts[rule]++
		if f.counts[rule] > maxFindings {
			f.noteMore(rule)
			return
		}
		i = len(f.found)
		f.known[[2]string{rule, subject}] = i
		f.found = append(f.found, Finding{Rule: rule, Detail: fmt.Sprintf(format, args...), Atom: atom})
	}
	if finding, row := &f.found[i], f.atom.Row(event); finding.Atom == atom && len(finding.Rows) < maxRows && !slices.Contains(finding.Rows, row) {
		finding.Rows = append(finding.Rows, row)
	}
}

// noteMore has the last finding of a rule say, once, that others were left out.
func (f *finder) noteMore(rule string) {
	if f.counts[rule] > maxFindings+1 {
		return
	}
	for i, finding := range slices.Backward(f.found) {
		if finding.Rule == rule {
			f.found[i].Detail += fmt.Sprintf("; there are more like it, beyond these %d", maxFindings)
			return
		}
	}
}

func (f *finder) addSlips() error {
	for _, slip := range f.atom.Slips {
		switch slip.Kind {
		case wire.Noise:
			f.add("stdout_noise", "", slip.Event, "the server wrote lines to stdout that are no messages; some clients end the session on those, so log to stderr")
		case wire.NotificationReply:
			f.add("notification_reply", "", slip.Event, "the server replied to a notification; some clients end the session on a reply without an id")
		case wire.NullMeta:
			f.add("null_meta", "", slip.Event, `the server sent "_meta": null, for which some clients drop the whole message; leave the key out`)
		case wire.NotServed:
			reply, err := f.log.Event(slip.Event)
			if err != nil {
				return err
			}
			request, err := f.log.Event(reply.Pair)
			if err != nil {
				return err
			}
			method := string(request.Method)
			f.add("capability_not_served", method, slip.Event, "the server declares a capability that promises %s, but has no such method; serve it, or declare less", method)
		}
	}
	return nil
}

func (f *finder) schema(raw []byte) *schema.Schema {
	if f.schemas[string(raw)] == nil {
		f.schemas[string(raw)] = schema.Read(raw)
	}
	return f.schemas[string(raw)]
}

func notOfTypeObject(schema []byte) string {
	if rawjson.Text(schema, "type") == "object" {
		return ""
	}
	return `its "type" is not "object"`
}

// outputFault allows for the modern era, in which a result may be of any type.
func (f *finder) outputFault(output []byte) string {
	version := f.atom.Session.ProtocolVersion
	switch {
	case output == nil:
		return ""
	case version != nil && mcp.IsLegacy(*version):
		return cmp.Or(notOfTypeObject(output), f.schema(output).Fault)
	}
	return f.schema(output).Fault
}

// addTools checks the round's first and last menu. It returns the output schemas that both agree on, by tool.
func (f *finder) addTools() map[string][]byte {
	outputs, disputed := map[string][]byte{}, map[string]bool{}
	opening, last := f.atom.Opening(), lastMenu(f.atom.Round)
	for _, menu := range []wire.Opening{opening, {Tools: last.Tools, Event: last.Reply}} {
		for _, tool := range menu.Tools {
			name, input, output := clip(tool.Name, 80), rawjson.Get(tool.Raw, "inputSchema"), rawjson.Get(tool.Raw, "outputSchema")
			if input == nil {
				f.add("input_schema", tool.Name, menu.Event, "%s has no inputSchema, for which some clients drop the whole menu", name)
			} else if fault := cmp.Or(notOfTypeObject(input), f.schema(input).Fault); fault != "" {
				f.add("input_schema", tool.Name, menu.Event, "the inputSchema of %s is invalid: %s", name, fault)
			}
			if fault := f.outputFault(output); fault != "" {
				f.add("output_schema", tool.Name, menu.Event, "the outputSchema of %s is invalid: %s", name, fault)
			}
			earlier, listed := outputs[tool.Name]
			outputs[tool.Name], disputed[tool.Name] = output, disputed[tool.Name] || listed && !bytes.Equal(earlier, output)
		}
	}
	for name, output := range outputs {
		if disputed[name] || !rawjson.IsObject(output) {
			delete(outputs, name)
		}
	}
	return outputs
}

// addResults checks each successful result of a tool that has an output schema.
func (f *finder) addResults(outputs map[string][]byte) error {
	// This charge for reading a result again keeps a long session to its first few thousand.
	const readCost = 64 << 10
	for _, call := range f.atom.Calls {
		output := outputs[call.Name]
		if output == nil || call.Outcome != mcp.Succeeded || f.budget <= 0 {
			continue
		}
		f.budget -= readCost
		result, err := f.log.Result(call)
		if err != nil {
			return err
		}
		fault := "it has no structuredContent"
		if structured := result.Structured(); rawjson.Present(structured) {
			fault = f.schema(output).Check(structured, &f.budget)
		}
		if fault != "" {
			f.add("result_schema", call.Name, call.Reply, "a result of %s breaks its outputSchema, so some clients refuse it: %s", clip(call.Name, 80), fault)
		}
	}
	return nil
}
