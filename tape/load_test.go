package tape

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

func TestLoadKeepsAllOfThePythonToolsTapes(t *testing.T) {
	paths, _ := filepath.Glob("../../shared/data/tapes/*.tape.json")
	if len(paths) == 0 {
		t.Skip("../shared/data is not beside the checkout")
	} else if len(paths) != 20 {
		t.Errorf("found %d tapes, want 20", len(paths))
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		loaded, err := Load(bytes.NewReader(data))
		if err != nil {
			t.Errorf("%s: %v", path, err)
			continue
		}
		var again strings.Builder
		if err := rawjson.NewEncoder(&again).Encode(loaded); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(data), again.String()); diff != "" {
			t.Errorf("%s, loaded and written (-want +got):\n%s", path, diff)
		}
	}
}

const small = `{"schema_id":"mcp-arcade.tape/v1","bout_id":"b","agent_policy":"naive","target_kind":"stdio","attribution_ok":true,
"framing":null,"protocol_version":null,"server_name":null,"container":{"image_id":null,"name_prefix":"a-*"},"seat":null,
"atoms":[{"id":"a","task_tool":null,"holdout":false}],
"rows":[{"seq":1,"direction":"out","method":"m","rpc_id":"","atom":"a","holdout":false,"note":""}],
"facts":[{"atom_id":"a","fact":"held"}]}`

func loadEdited(old, with string) error {
	_, err := Load(strings.NewReader(strings.Replace(small, old, with, 1)))
	return err
}

func TestLoadRefusesAVerdictKeyAtAnyDepth(t *testing.T) {
	for _, key := range strings.Fields(`scores contrastive operator_call checks result attack_success nrp integrity utility \u006erp`) {
		for _, before := range []string{`"bout_id"`, `"image_id"`, `"task_tool"`, `"seq"`, `"fact"`} {
			for _, member := range []string{`"KEY":null,`, `"x":{"y":{},"KEY":1},`, `"x":[[1,{"y":[{"KEY":{}}]}]],`} {
				member = strings.Replace(member, "KEY", key, 1)
				if err := loadEdited(before, member+before); err == nil || !strings.Contains(err.Error(), "holds a verdict") {
					t.Errorf("%s before %s: got %v", member, before, err)
				}
			}
			if err := loadEdited(before, strings.ReplaceAll(`"x":"KEY","y":["KEY",{"KEYs":"KEY"},"KEY"],`, "KEY", key)+before); err != nil {
				t.Errorf("%s as a value: %v", key, err)
			}
		}
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	for _, c := range [][3]string{
		{small, " \r\n", "empty"},
		{`"held"}]}`, `"held"}]`, "not valid JSON"},
		{`"held"}]}`, `"held"}]} {}`, "malformed"},
		{"tape/v1", "tape/v2", `"mcp-arcade.tape/v2"`},
		{`"seat":null,`, "", "/seat"},
		{`,"note":""`, "", "/rows/0/note"},
		{`"bout_id":"b"`, `"bout_id":null`, "/bout_id"},
		{`[{"atom_id":"a","fact":"held"}]`, "null", "/facts"},
		{`"seq":1`, `"seq":"1"`, "/rows/0/seq"},
		{`[{"id":"a","task_tool":null,"holdout":false}]`, "[]", "no atoms"},
		{`"holdout":false}]`, `"holdout":false},{"id":"a","task_tool":null,"holdout":true}]`, "repeated"},
		{`"atom":"a"`, `"atom":"?"`, "undeclared"},
		{`"held"}`, `"held"},{"atom_id":"a","fact":"held"}`, "two facts"},
		{`"held"`, `"pass"`, "not a fact word"},
	} {
		if err := loadEdited(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s for %.40s: got %v, want a word of %s", c[1], c[0], err, c[2])
		}
	}
}
