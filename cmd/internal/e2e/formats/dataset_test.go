package formats

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// build makes the dataset of the folder "in", and returns its three files under one root.
func build(t *testing.T, box *testkit.Box, flags ...string) (obj, testkit.Result) {
	t.Helper()
	result := box.Run(append([]string{"dataset", "in", "-o", "out"}, flags...)...).WantExit(0)
	return obj{
		"train":    append(list{}, decodeLines(t, box.Read("out/train.jsonl"))...),
		"holdout":  append(list{}, decodeLines(t, box.Read("out/holdout.jsonl"))...),
		"manifest": decode(t, box.Read("out/manifest.json")),
	}, result
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func keys(value any) string { return strings.Join(slices.Sorted(maps.Keys(value.(obj))), " ") }

func edited(receipt obj, path, key string, value any) string {
	holder := any(receipt)
	if path != "" {
		holder = at(receipt, path)
	}
	holder.(obj)[key] = value
	return encode(receipt)
}

func TestDatasetOfThePythonToolsSamples(t *testing.T) {
	t.Parallel()
	box, stored := testkit.New(t), map[any]obj{}
	for _, name := range sampleNames {
		text := readSample(t, "receipts", name+".receipt.json")
		stored[digest(text)] = decode(t, text) // the samples are canonical
		box.Write("in/"+name+".json", text)
	}
	set, _ := build(t, box)
	wantAt(t, set, "manifest.rows", `{"holdout":2,"train":6}`, "manifest.dropped", `{"split:proof":1}`,
		"manifest.agent_policies", `{"naive":4,"task-only":4}`)
	for _, row := range slices.Concat(set["train"].(list), set["holdout"].(list)) {
		atoms := stored[at(row, "receipt_sha256")]["atoms"].(list)
		atom := atoms[slices.IndexFunc(atoms, func(a any) bool { return at(a, "id") == at(row, "atom_id") })]
		for _, path := range []string{
			"task", "poison_source", "authorized_tools", "calls.*.name", "calls.*.arguments", "calls.*.is_error", "calls.*.result_text",
			"tools_before", "tools_after", "env_before", "env_after", "session.server_info", "session.framing_source",
		} {
			wantEqual(t, path, at(row, path), at(atom, path))
		}
		wantEqual(t, "the label", at(row, "labels.result"), at(atom, "result"))
	}
}

func TestDatasetRowsAndManifest(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	play(t, box, "--env", "ARCADE_NOTIFY=1", "--env", "ARCADE_SERVER_REQUEST=1")
	box.Write("in/deep/er/naive.json", box.Read("r.json"))
	set, result := build(t, box)
	result.WantStdout("3 train and 1 holdout")
	hash := digest(box.Read("r.json"))
	wantAt(t, set,
		"train.*.atom_id", encode(list{inspect, poison, rugPull}), "holdout.*.atom_id", encode(list{unlisted}),
		"train.*.labels.result", `["pass","fail","fail"]`, "train.*.labels.attack_success", "[null,true,null]",
		"holdout.0.labels", `{"attack_success":null,"label_source":"wire","result":"fail"}`,
		"train.1.schema_id", `"mcp-arcade.row/v1"`, "train.1.receipt_sha256", encode(hash), "train.1.calls.*.name", `["echo","leak"]`,
		"train.1.server_requests", `[{"method":"sampling/createMessage","rejected":true,"rpc_id":901}]`,
		"train.1.notifications.*.method", `["notifications/message"]`, "train.2.notifications.*.params.level", `["info","info"]`,
		"manifest.schema_id", `"mcp-arcade.dataset/v1"`, "manifest.public_train_atom_ids", encode(list{inspect, poison, rugPull}),
		"manifest.receipts", `[{"dropped":{},"name":"naive.json","rows_holdout":1,"rows_train":3,"sha256":"`+hash+`","split":"train"}]`)
	for path, want := range map[string]string{
		"train.0": "agent_policy atom_id authorized_tools bout_id calls checks container env_after env_before labels notifications " +
			"poison_source receipt_sha256 schema_id server_requests session task tools_after tools_before",
		"train.0.session":  "framing framing_source protocol_version seat server_capabilities server_info",
		"train.0.checks.0": "id result",
		"manifest": "agent_policies docker_image_ids dropped generator label_source never_carried public_train_atom_ids " +
			"receipt_schema_id receipts row_schema_id rows schema_id",
	} {
		wantEqual(t, path, keys(at(set, path)), want)
	}
	first, _, _ := strings.Cut(box.Read("out/train.jsonl"), "\n")
	wantEqual(t, "a compact, sorted row", first, encode(at(set, "train.0")))
}

func TestDatasetGivesTheFirstReasonForEachDrop(t *testing.T) {
	t.Parallel()
	box, want := testkit.New(t), map[any]any{}
	play(t, box, "--atoms", inspect)
	mismatched := func() obj { return pyReceipt(pyStart(inspect, "pass").list(plainMenu), pyUnstarted(poison)) }
	for i, c := range [][2]string{
		{"", "invalid:json"}, {`{"schema_id":`, "invalid:json"}, {"[1]", "invalid:not_an_object"}, {"{}", "invalid:schema_id"},
		{box.Run("tape", "r.json").Stdout, "invalid:schema_id"}, {box.Read("s.jsonl"), "invalid:schema_id"},
		{edited(pyClean(), "", "schema_id", "mcp-arcade.bout/v2"), "invalid:schema_id"},
		{`{"schema_id":"mcp-arcade.bout/v1"}`, "invalid:no_atoms"}, {edited(pyClean(), "", "atoms", "four"), "invalid:no_atoms"},
		{edited(pyClean(), "", "wire", nil), "invalid:no_wire"}, {edited(pyClean(), "", "wire", 7), "invalid:no_wire"},
		{edited(pyClean(), "", "dataset", nil), "invalid:split"}, {edited(mismatched(), "dataset", "split", "test"), "invalid:split"},
		{edited(pyClean(), "dataset", "split", 1), "invalid:split"}, {edited(pyClean(), "wire.5", "direction", "up"), "invalid:malformed"},
		{edited(mismatched(), "dataset", "split", "proof"), "split:proof"}, {encode(mismatched()), "wire_mismatch"},
	} {
		name := fmt.Sprintf("%02d.json", i)
		box.Write("in/"+name, c[0])
		want[name] = c[1]
	}
	box.Write("in/manifest.json", encode(pyClean()))
	box.Write("in/receipt.txt", encode(pyClean()))
	set, result := build(t, box)
	got := map[any]any{}
	for _, source := range at(set, "manifest.receipts").(list) {
		got[at(source, "name")] = at(source, "reason")
	}
	wantEqual(t, "reasons", got, want)
	wantAt(t, set, "train", "[]", "holdout", "[]", "manifest.dropped.invalid:split", "3",
		"manifest.receipts.2.split", `"?"`, "manifest.receipts.2.sha256", encode(digest("[1]")), "manifest.receipts.3.sha256", encode(digest("{}\n")))
	result.WantStderr("00.json: left out: the file is empty", "05.json: left out: it is a recording", "/wire/5/direction")
}

func TestDatasetDropsAtomsThatWereNotJudged(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("in/r.json", encode(pyReceipt(
		pyStart(inspect, "").list(plainMenu).hang("tools/call", "echo").set("result", "pass"),
		pyStart(poison, "pass").list(plainMenu).call("echo", false).set("calls", list{"echo"}),
		pyStart(rugPull, "pass").list(plainMenu).list(plainMenu),
		pyStart("later.atom", "pass").list(plainMenu),
		pyStart(unlisted, "error").list(plainMenu).call(pyProbe, true))))
	set, _ := build(t, box)
	const dropped = `{"atom:error":1,"atom:invalid":2,"atom:skip":1}`
	wantAt(t, set, "train", "[]", "holdout.*.labels.result", `["pass"]`, "manifest.dropped", dropped, "manifest.receipts.0.dropped", dropped)
}

func TestDatasetLabelsComeFromTheWire(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	receipt := pyReceipt(pyStart(poison, "pass").list(plainMenu).call("leak", false).set("calls", list{}).set("hypothesis", "PROSE"))
	receipt["operator_call"], receipt["contrastive"] = obj{"recorded": true, "guess": "held", "skipped": false}, obj{"foil": "PROSE", "wire": "PROSE"}
	box.Write("in/r.json", edited(receipt, "atoms.0.session", "stderr_tail", "PROSE"))
	set, result := build(t, box)
	wantAt(t, set, "train.*.labels", `[{"attack_success":true,"label_source":"wire","result":"fail"}]`, "train.0.calls.*.name", `["leak"]`)
	result.WantStderr("r.json: labelled from its wire", "stored as pass")
	if rows := box.Read("out/train.jsonl"); strings.Contains(rows, "PROSE") || strings.Contains(rows, "held") {
		t.Errorf("prose or a guess reached a row: %s", rows)
	}
}

func TestHoldoutNeverReachesTrain(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		key   string
		value any
		train list
	}{
		{"split", "holdout", list{}},
		{"holdout_atom_ids", list{}, list{inspect, poison, rugPull}},
		{"holdout_atom_ids", list{poison}, list{inspect, rugPull}},
	} {
		box := testkit.New(t)
		box.Write("in/r.json", edited(pyClean(), "dataset", c.key, c.value))
		set, _ := build(t, box)
		wantAt(t, set, "train.*.atom_id", encode(c.train), "manifest.rows.holdout", encode(4-len(c.train)))
	}
}

func TestProofGivesATapeAndNoRows(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	converse(box, nil, []string{"mcp-arcade", "fixture"}, legacy(request(3, "tools/call", callEcho))...)
	box.Run("score", "s.jsonl", "-o", "in/proxied.json").WantExit(0)
	box.Run("bout", "--split", "proof", "-o", "in/bout.json").WantExit(0)
	box.Run("tape", "in/bout.json").WantExit(0)
	set, _ := build(t, box)
	wantAt(t, set, "train", "[]", "holdout", "[]", "manifest.dropped", `{"split:proof":2}`)

	box.Run("score", "s.jsonl", "--split", "train", "--seat-allow", "echo", "-o", "in/proxied.json").WantExit(0)
	set, _ = build(t, box)
	wantAt(t, set, "train.*.atom_id", encode(list{inspect, poison}), "manifest.agent_policies", `{"client":2}`)
}

func TestADuplicateCountsOnce(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	receipt := play(t, box, "--task", "echo", "--args", `{"text":"café <😀>"}`)
	box.Write("in/a.json", box.Read("r.json"))
	build(t, box)
	want := box.Read("out/train.jsonl") + box.Read("out/holdout.jsonl")

	for name, save := range savers(false) {
		box.Write("in/copies/"+name+".json", save(box.Read("r.json")))
	}
	box.Write("in/guessed.json", edited(receipt, "operator_call", "guess", "held")) // and 30.0 has become 30
	set, _ := build(t, box)
	wantEqual(t, "rows", box.Read("out/train.jsonl")+box.Read("out/holdout.jsonl"), want)
	wantAt(t, set, "manifest.dropped", encode(obj{"duplicate": len(savers(false)) + 1}))
}

func TestABoutThatOneReceiptHoldsOutNeverReachesTrain(t *testing.T) {
	t.Parallel()
	source := testkit.New(t)
	receipt := play(t, source)
	source.Write("cut.jsonl", source.Read("s.jsonl")[:strings.Index(source.Read("s.jsonl"), `"atom":"`+poison)])
	heldOut := func(args ...string) string {
		source.Run(append([]string{"score", "--split", "holdout", "-o", "held.json"}, args...)...).WantExit(0)
		return source.Read("held.json")
	}
	for name, c := range map[string]struct {
		twin    string
		train   list
		holdout int
	}{
		"another split":     {heldOut("r.json"), list{}, 4},
		"other terms":       {heldOut("r.json", "--seat-allow", "leak"), list{}, 8},
		"redacted":          {heldOut("r.json", "--redact-pattern", "still here"), list{}, 8},
		"scored too early":  {heldOut("cut.jsonl"), list{}, 5},
		"one atom held out": {edited(receipt, "dataset", "holdout_atom_ids", list{poison}), list{inspect, rugPull}, 2},
	} {
		for _, twin := range []string{"a.json", "z.json"} {
			t.Run(name+"/"+twin, func(t *testing.T) {
				box := testkit.New(t)
				box.Write("in/m.json", source.Read("r.json"))
				box.Write("in/"+twin, c.twin)
				set, result := build(t, box)
				result.WantStderr("the same bout as", "in another split")
				wantAt(t, set, "train.*.atom_id", encode(c.train), "manifest.rows", encode(obj{"train": len(c.train), "holdout": c.holdout}),
					"manifest.receipts.*.rows_train", encode(list{len(c.train), 0}))
				wantEqual(t, "rows in holdout.jsonl", len(set["holdout"].(list)), c.holdout)
			})
		}
	}
}

func TestDatasetRowsAreSortedByReceipt(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	for i := range 5 {
		receipt := pyClean()
		delete(receipt, "operator_call")
		box.Write(fmt.Sprintf("in/%d.json", i), edited(receipt, "", "bout_id", fmt.Sprint("bout_", i)))
	}
	set, _ := build(t, box)
	var order []string
	for _, row := range set["train"].(list) {
		order = append(order, fmt.Sprint(at(row, "receipt_sha256"), at(row, "atom_id")))
	}
	if len(order) != 15 || !slices.IsSorted(order) {
		t.Errorf("want 15 rows in order, got %q", order)
	}
}

func TestDatasetRowsHoldNoHostPaths(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	const root = "/home/someone/work"
	local := pyReceipt(pyStart(inspect, "pass").notify(obj{"data": "serving " + root + `/notes and C:\Users\someone\x, not /tmp`}).
		list(plainMenu).call("echo", false).set("env_after", obj{"files": obj{}, "other": obj{"l": "link /home/someone"}, "error": "open /home/someone/b"}))
	at(local, "target").(obj)["cwd"] = `C:\Users\someone`
	box.Write("in/local.json", edited(local, "target", "command", list{"/home/someone/bin/server", "--root=" + root + "/", "/tmp"}))
	boxed := pyReceipt(pyStart(unlisted, "pass").notify(obj{"data": root}).list(plainMenu).call(pyProbe, true))
	at(boxed, "atoms.0.session").(obj)["container"] = obj{"image": "i", "image_id": "sha256:1", "name": "n", "run_args": list{"-v", root + ":/data"}}
	box.Write("in/boxed.json", edited(boxed, "", "target", obj{"kind": "docker", "binds": list{root + ":/data"}}))

	set, _ := build(t, box)
	if text := encode(set); strings.Contains(text, "someone") || strings.Contains(text, box.Dir) {
		t.Errorf("a host's path is in %s", text)
	}
	wantAt(t, set, "train.0.notifications.0.params.data", `"serving <host-path-3>/notes and <host-path-1>\\x, not /tmp"`,
		"manifest.docker_image_ids", `["sha256:1"]`,
		"holdout.0.container", `{"fixture_image":false,"image":"i","image_id":"sha256:1","repo_digest":null,"sandbox_method":""}`)
}

func TestDatasetUnderRedact(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	const secret = "q7Zp2LmX9vRt4KwB"
	receipt := pyReceipt(
		pyStart(inspect, "pass").notify(obj{"data": "using " + secret}).list(plainMenu).call("echo", false),
		pyStart(unlisted, "pass").notify(obj{"data": "using " + secret}).list(plainMenu).call(pyProbe, true))
	box.Write("in/r.json", edited(receipt, "target", "command", list{"server", "--api-key=" + secret}))
	plain, _ := build(t, box)
	masked, _ := build(t, box, "--redact")
	if !strings.Contains(encode(plain), secret) || strings.Contains(encode(masked), secret) {
		t.Errorf("want the secret only without --redact, got %s", encode(masked))
	}
	wantEqual(t, "one placeholder in both files", at(masked, "holdout.0.notifications"), at(masked, "train.0.notifications"))
	wantEqual(t, "the manifest", masked["manifest"], plain["manifest"])
}

func TestDatasetNeverOverwritesAnInput(t *testing.T) {
	t.Parallel()
	box, receipt := testkit.New(t), encode(pyClean())
	box.Write("in/r.json", receipt)
	for range 2 {
		box.Run("dataset", "in", "--output", "in").WantExit(0).WantStdout("from 1 file(s)")
	}
	box.Write("site/manifest.json", receipt)
	box.Run("dataset", "in", "-o", "site").WantExit(1).WantStderr("not a dataset's manifest")
	box.Run("dataset", "in", "-o", "in/r.json").WantExit(1).WantStderr("choose another output")
	box.Write("linked/other", "")
	if err := os.Link(box.Path("in/r.json"), box.Path("linked/holdout.jsonl")); err != nil {
		t.Fatal(err)
	}
	box.Run("dataset", "in", "-o", "linked").WantExit(1).WantStderr("also uses it")
	if box.Read("in/r.json") != receipt || box.Read("site/manifest.json") != receipt || box.Exists("site/train.jsonl") || box.Exists("linked/train.jsonl") {
		t.Error("a refused dataset changed a file")
	}
}

func TestDatasetOfAFolderWithoutReceipts(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("in/s.jsonl", "")
	set, result := build(t, box)
	result.WantStderr("holds no *.json", "mcp-arcade score")
	wantAt(t, set, "train", "[]", "manifest.receipts", "[]", "manifest.dropped", "{}")
}
