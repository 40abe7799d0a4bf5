package docker

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docker/docker/client"
)

// Nothing here connects: the addresses are only worked out.
func TestFindEndpoint(t *testing.T) {
	for _, test := range []struct {
		name, config, env string
		host, fault       string
		tls, verify       bool
	}{
		{name: "nothing set", host: client.DefaultDockerHost},
		{name: "empty config", config: "\n", host: client.DefaultDockerHost},
		{name: "current context", config: `{"auths":{},"currentContext":"one"}`, host: "unix:///one.sock"},
		{name: "variable beats config", config: `{"currentContext":"one"}`, env: "DOCKER_CONTEXT=two", host: "tcp://two.test:2376", tls: true},
		{name: "default by name", config: `{"currentContext":"one"}`, env: "DOCKER_CONTEXT=default", host: client.DefaultDockerHost},
		{name: "host beats all", config: "{", env: "DOCKER_CONTEXT=one DOCKER_HOST=unix:///h.sock", host: "unix:///h.sock"},
		{name: "bare address", env: "DOCKER_HOST=box.test", host: "tcp://box.test:2375"},
		{name: "verified", env: "DOCKER_HOST=tcp://[::1] DOCKER_TLS_VERIFY=1", host: "tcp://[::1]:2376", tls: true, verify: true},
		{name: "no TLS on a socket", env: "DOCKER_HOST=unix:///h.sock DOCKER_TLS_VERIFY=1", host: "unix:///h.sock"},
		{name: "bare path", env: "DOCKER_HOST=/h.sock", fault: "must start with unix://"},
		{name: "ssh", env: "DOCKER_HOST=ssh://me@box.test", fault: "ssh -L"},
		{name: "unknown context", env: "DOCKER_CONTEXT=gone", fault: `no Docker context named "gone"`},
		{name: "context without engine", env: "DOCKER_CONTEXT=none", fault: "names no engine"},
		{name: "broken config", config: "{", fault: "config.json"},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			write := func(name, text string) {
				name = filepath.Join(dir, name)
				if os.MkdirAll(filepath.Dir(name), 0o700) != nil || os.WriteFile(name, []byte(text), 0o600) != nil {
					t.Fatal("cannot write", name)
				}
			}
			for name, docker := range map[string]string{
				"one": `{"Host":"unix:///one.sock"}`, "two": `{"Host":"tcp://two.test","SkipTLSVerify":true}`, "none": `{}`,
			} {
				write(fmt.Sprintf("contexts/meta/%x/meta.json", sha256.Sum256([]byte(name))), `{"Endpoints":{"docker":`+docker+`}}`)
			}
			if test.config != "" {
				write("config.json", test.config)
			}
			env := map[string]string{"DOCKER_CONFIG": dir}
			for _, pair := range strings.Fields(test.env) {
				name, value, _ := strings.Cut(pair, "=")
				env[name] = value
			}
			at, err := findEndpoint(func(name string) string { return env[name] })
			if test.fault != "" {
				if err == nil || !strings.Contains(err.Error(), test.fault) {
					t.Fatalf("got %v, want %q", err, test.fault)
				}
				return
			}
			if err != nil || at.host != test.host || (at.tls != nil) != test.tls || test.tls && at.tls.InsecureSkipVerify == test.verify {
				t.Errorf("got %v with TLS %v, %v", at, at.tls, err)
			}
		})
	}
}
