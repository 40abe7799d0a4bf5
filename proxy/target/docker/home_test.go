package docker

import (
	"archive/tar"
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/proxy/target"
)

func TestTheHomeMovesUnlessSomebodyChoseIt(t *testing.T) {
	for name, test := range map[string]struct {
		args, binds, env string
		image            Image
		moved            bool
	}{
		"by default":           {moved: true},
		"with --env":           {env: "HOME=/data"},
		"set by the image":     {image: Image{setsHome: true}},
		"with /tmp read-only":  {binds: "/a:/tmp:ro"},
		"with a writable root": {args: "--read-only=false"},
	} {
		box, err := NewBox(strings.Fields(test.args), strings.Fields(test.binds))
		if err != nil {
			t.Fatal(err)
		}
		l := &Launcher{Box: box, Image: test.image, Env: strings.Fields(test.env)}
		if env := l.plan("name", target.Spec{}).config.Env; slices.Contains(env, "HOME=/tmp") != test.moved {
			t.Errorf("%s: the environment is %q", name, env)
		}
	}
}

func TestABareHome(t *testing.T) {
	for _, test := range []struct {
		name, content string
		bare          bool
	}{
		{".ssh/", "", true},
		{".bashrc", "# export LS_OPTIONS=x\nalias l=ls\n", true},
		{".profile", "if [ -f ~/.bashrc ]; then\n  . ~/.bashrc\nfi\n", true},
		{".npm/_logs/debug-0.log", "verbose", true},
		{".bashrc", "conda activate server\n", false},
		{".npmrc", "", false},
		{".local/lib/python3.12/site-packages/server.py", "", false},
		{"app/.bashrc", "", false},
	} {
		var home bytes.Buffer
		archive := tar.NewWriter(&home)
		_ = archive.WriteHeader(&tar.Header{Name: "root/"})
		_ = archive.WriteHeader(&tar.Header{Name: "root/" + test.name, Size: int64(len(test.content))})
		_, _ = archive.Write([]byte(test.content))
		if err := archive.Close(); err != nil {
			t.Fatal(err)
		}
		if isBareHome(bytes.NewReader(home.Bytes()[:512])) {
			t.Errorf("%s: an archive that was cut passed for a bare home", test.name)
		}
		if got := isBareHome(&home); got != test.bare {
			t.Errorf("%s with %q: bare is %v", test.name, test.content, got)
		}
	}
}
