package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/score"
)

// savedForms returns the released receipts, as tools and mishaps may leave them.
func savedForms(t *testing.T) map[string]string {
	forms := map[string]string{"empty": "", "array": "[1]", "other JSON": `{"rows":[1,{"b":1,"a":2}],"atoms":[3,{"calls":[1.0]}]}`}
	for _, name := range []string{"bout.receipt.json", "proxied.receipt.json", "bout.tape.json"} {
		data, err := os.ReadFile("../../testdata/v1/" + name)
		if err != nil {
			t.Fatal(err)
		}
		text := string(data)
		for form, edited := range map[string]string{
			"as saved":       text,
			"with a BOM":     "\xef\xbb\xbf" + text,
			"cut short":      text[:len(text)/2],
			"twice":          text + text,
			"a key twice":    strings.Replace(text, "{", `{"wire":[1],`, 1),
			"unknown keys":   strings.Replace(text, "{", `{"z\u0041":[{"b":1e2,"a":"\u00e9"}],"a":[],`, 1),
			"astral keys":    strings.Replace(text, "{", `{"\ud83d\ude00":[1],"\uff01":[2],`, 1),
			"no defaults":    strings.NewReplacer(`"is_error"`, `"x"`, `"rpc_id"`, `"y"`, `"server_requests"`, `"z"`).Replace(text),
			"bad calls":      strings.ReplaceAll(text, `"calls": [`, `"calls": [7], "were": [`),
			"bad direction":  strings.Replace(text, `"direction": "in"`, `"direction": "up"`, 1),
			"a host's paths": strings.ReplaceAll(strings.ReplaceAll(text, `"cwd": `, `"cwd": "/a/b", "was": `), `"result_text": "`, `"result_text": "/a/b`),
		} {
			forms[name+", "+form] = edited
		}
	}
	return forms
}

func everything(t *testing.T, d *Dataset, err error) string {
	t.Helper()
	var text strings.Builder
	if err := errors.Join(err, d.WriteTrain(&text), d.WriteHoldout(&text), d.Manifest("1").Write(&text), d.Close()); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintln(text.String(), d.Warnings)
}

func TestAFileReadsAsItsBytesDo(t *testing.T) {
	for form, text := range savedForms(t) {
		t.Run(form, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "r.json")
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			// The second copy must be known for a duplicate, whichever way the first came.
			var whole, lean Dataset
			_, err1 := whole.Add("r.json", []byte(text))
			_, err2 := whole.Add("again.json", []byte(text))
			_, err3 := lean.AddFile(path)
			_, err4 := lean.Add("again.json", []byte(text))
			if diff := cmp.Diff(everything(t, &whole, errors.Join(err1, err2)), everything(t, &lean, errors.Join(err3, err4))); diff != "" {
				t.Errorf("the dataset differs (-bytes +file):\n%.3000s", diff)
			}
			var want, got strings.Builder
			err := errors.Join(score.WriteStored(&want, []byte(text)), score.CopyStored(&got, io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))))
			if diff := cmp.Diff(want.String(), got.String()); err != nil || diff != "" {
				t.Errorf("the printed receipt differs (-bytes +file): %v\n%.3000s", err, diff)
			}
		})
	}
}

func TestRowsSurviveTheMoveToAFile(t *testing.T) {
	s, want := spool{room: 10}, []string{"first\n", "across the limit\n", "last\n"}
	var lines []line
	for _, text := range want {
		l, err := s.add(func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, l)
	}
	for i, l := range lines {
		if got, err := io.ReadAll(s.open(l)); err != nil || !bytes.Equal(got, []byte(want[i])) {
			t.Errorf("row %d is %q, %v", i, got, err)
		}
	}
	if s.file == nil || len(s.held) > 0 || s.close() != nil {
		t.Fatalf("the spool still holds %q", s.held)
	}
	if _, err := os.Stat(s.file.Name()); err == nil {
		t.Error("its file was left behind")
	}
}
