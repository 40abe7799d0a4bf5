package docker

import (
	"strings"
	"testing"
)

func TestTheDigestOfAName(t *testing.T) {
	one, two := "@sha256:"+strings.Repeat("1", 64), "@sha256:"+strings.Repeat("2", 64)
	digests := []string{"example.com:5000/node" + one, "node" + one, "node" + two}
	for name, want := range map[string]string{
		"node:22": digests[1], "docker.io/library/node": digests[1], "example.com:5000/node:1": digests[0], "node:22" + two: digests[2],
		"mine/node": "", "1111": "", one[1:]: "",
	} {
		got := ""
		if digest := digestOf(name, digests); digest != nil {
			got = *digest
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
