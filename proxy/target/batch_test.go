package target

import (
	"strings"
	"testing"
)

func TestBatchLine(t *testing.T) {
	for _, c := range []struct{ arg, want string }{
		{"-y", "-y"},
		{"@scope/server@1.2.3", "@scope/server@1.2.3"},
		{`C:\dir\`, `C:\dir\`},
		{"größe", "größe"},
		{"", `""`},
		{"two words", `"two words"`},
		{"tab\there", "\"tab\there\""},
		{"--key=a,b;c", `"--key=a,b;c"`},
		{`C:\My Files\`, `"C:\My Files\\"`},
		{"a&b|c>d<e^f(g)!h!", `"a&b|c>d<e^f(g)!h!"`},
		{`{"a b":1}`, `"{\"a b\":1}"`},
		{`x\"y" & z`, `"x\\\"y\" & z"`},
	} {
		got, err := batchLine(`C:\Program Files (x86)\npx.cmd`, []string{c.arg, "next"})
		want := `cmd.exe /d /e:on /v:off /s /c ""C:\Program Files (x86)\npx.cmd" ` + c.want + ` next"`
		if got != want || err != nil {
			t.Errorf("%q gives\n%s, %v; want\n%s", c.arg, got, err, want)
		}
	}
	if got, err := batchLine(`C:\%OS%\a.bat`, nil); err == nil {
		t.Errorf("a script's path is open to expansion: %s", got)
	}
}

func TestBatchLineRefusesWhatItCannotPass(t *testing.T) {
	for arg, want := range map[string]string{
		"secret\nb":               "argument 2 holds a line break",
		"secret\r":                "argument 2 holds a line break",
		"secret\x00":              "control character",
		"secret\x1a":              "control character",
		`secret"`:                 "odd number of double quotes",
		`secret" & echo "b`:       "'&' after a double quote",
		`{"secret":"a|b"}`:        "'|' after a double quote",
		`"secret)"`:               "')' after a double quote",
		`"secret^"`:               "'^' after a double quote",
		"%secret%":                "a percent sign",
		"secret%40":               "a percent sign",
		strings.Repeat("x", 8191): "limit of 8191",
	} {
		_, err := batchLine("a.cmd", []string{"first", arg})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.40q: got %v, want %q without the argument", arg, err, want)
		}
	}
}

func TestIsBatch(t *testing.T) {
	for path, want := range map[string]bool{
		`C:\a\npx.cmd`: true, "RUN.BAT": true, "run.cmd. .": true,
		"node.exe": false, `a.cmd\node.exe`: false, "cmd": false,
	} {
		if isBatch(path) != want {
			t.Errorf("isBatch(%q) is %v", path, !want)
		}
	}
}
