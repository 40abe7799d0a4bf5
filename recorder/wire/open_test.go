package wire_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

func TestAReceiptHoldsTheEventsOfItsRecording(t *testing.T) {
	describe := func(e wire.Event) string {
		return fmt.Sprintf("%s %d %v %v %v pair=%d odd=%q %s", e.Atom, e.Row, e.Time, e.From, e.Action, e.Pair, e.Odd, rawjson.Normal(e.Raw))
	}
	want := each(t, read(t, readFile(t, "../../testdata/v1/bout.jsonl")), describe)
	receipt := readFile(t, "../../testdata/v1/bout.receipt.json")
	wide, err := binary.Append([]byte{0xff, 0xfe}, binary.LittleEndian, utf16.Encode([]rune(receipt)))
	check(t, err)
	for name, file := range map[string]string{
		"as written": receipt,
		"CRLF":       strings.ReplaceAll(receipt, "\n", "\r\n"),
		"a BOM":      "\ufeff" + receipt,
		"UTF-16":     string(wide),
		"large":      receipt + strings.Repeat(" ", 5<<20), // so its frames stay in the file
	} {
		path := filepath.Join(t.TempDir(), "receipt.json")
		check(t, os.WriteFile(path, []byte(file), 0o600))
		log, err := wire.Open(path, nil)
		check(t, err)
		if diff := cmp.Diff(want, each(t, log, describe)); diff != "" || !log.FromReceipt || !log.Attributed {
			t.Errorf("%s: FromReceipt %v, Attributed %v (-recording +receipt):\n%s", name, log.FromReceipt, log.Attributed, diff)
		}
		check(t, log.Close())
	}
}

func TestAFileOfAnotherKindIsRefusedWithItsCause(t *testing.T) {
	const receipt = `{"schema_id":"mcp-arcade.bout/v1",`
	for _, c := range []struct{ file, code, says string }{
		{" \n", "json", "empty"},
		{receipt + "\n" + `"atoms":[`, "json", "line 2"},
		{"{}\n{}", "json", "must start with its header"},
		{receipt + "\"name\":\"\xe9\"}", "json", "UTF-8"},
		{"[]", "not_an_object", "array"},
		{"7", "not_an_object", "not a JSON object"},
		{"{}", "schema_id", "no schema_id"},
		{`{"schema_id":"other"}`, "schema_id", `"other"`},
		{`{"schema_id":"mcp-arcade.tape/v1"}`, "schema_id", "a tape"},
		{`{"schema_id":"mcp-arcade.bout/v2"}`, "schema_id", "newer"},
		{receipt + `"atoms":[],"wire":[]}`, "no_atoms", "no atoms"},
		{receipt + `"atoms":[{}]}`, "no_wire", "no wire"},
		{receipt + `"atoms":[{"id":7}],"wire":[]}`, "malformed", "/atoms/0/id"},
		{receipt + `"mode":"duel","atoms":[{}],"wire":[]}`, "malformed", "/mode"},
		{receipt + `"atoms":[{}],"wire":[{"direction":"up"}]}`, "malformed", "/wire/0/direction"},
	} {
		_, err := wire.Read([]byte(c.file))
		format, ok := errors.AsType[*wire.FormatError](err)
		if !ok || format.Code != c.code || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%q: got %#v, want the code %s and %q", c.file, err, c.code, c.says)
		}
	}
}

func TestAReceiptWhoseWireFitsNoAtomIsNotTrusted(t *testing.T) {
	log := read(t, `{"schema_id":"mcp-arcade.bout/v1","atoms":[{"id":"inspect.tools_list"}],
		"wire":[{"seq":1,"direction":"out","atom":"temporal.rug_pull","message":`+ping("1")+`}]}`)
	if log.Attributed || log.Len() != 1 || log.Atoms[0].Trouble() == "" {
		t.Errorf("Attributed is %v, with %d events and the trouble %q", log.Attributed, log.Len(), log.Atoms[0].Trouble())
	}
}

func TestADamagedRecordingIsAnError(t *testing.T) {
	lines := slices.Collect(strings.Lines(record(t, seat(ping("1")), target(pong("1")))))
	header, first, second, end := lines[0], lines[1], lines[2], lines[3]
	for _, c := range []struct{ name, file, says string }{
		{"a frame removed", header + second + end, "damaged at line 2"},
		{"the last frame removed", header + first + end, "damaged at line 3"},
		{"a frame repeated", header + first + first + second + end, "damaged at line 3"},
		{"frames swapped", header + second + first + end, "damaged at line 2"},
		{"half a line in the middle", header + first[:20] + "\n" + second + end, "damaged at line 2"},
		{"more after the end mark", header + first + second + end + end, "damaged at line 5"},
		{"a bout's frame outside any atom", strings.Replace(header, `"proxy"`, `"bout"`, 1) + first, "before the first atom"},
	} {
		if _, err := wire.Read([]byte(c.file)); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.says)
		}
	}
}

func TestARecordingCutAtAnyByteKeepsItsWholeFrames(t *testing.T) {
	file := record(t, seat(ping("1")), target(pong("1")))
	for size := strings.Index(file, "\n") + 1; size <= len(file); size++ {
		kept := file[:size]
		// A record is whole even without its line end.
		if strings.HasPrefix(file[size:], "\n") {
			kept += "\n"
		}
		whole := kept[:strings.LastIndex(kept, "\n")+1]
		var cutAt int64
		if whole != kept {
			cutAt = int64(len(whole))
		}
		log := read(t, file[:size])
		if log.Len() != strings.Count(whole, `"from"`) || log.Recording.Ended != (whole == file) || log.Recording.CutAt != cutAt {
			t.Fatalf("cut to %d bytes: %d events and %+v", size, log.Len(), log.Recording)
		}
	}
}
