package install_test

import (
	"path/filepath"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func npmPackages(t *testing.T, dist string) (launcher, binary string) {
	t.Helper()
	return only(t, dist, "mcp-arcade-"+version+".tgz"), only(t, dist, "mcp-arcade-*-*-"+version+".tgz")
}

func testNpm(t *testing.T, box *testkit.Box, dist string) {
	npm, arcade := command{beside(t, testkit.Node, "npm")}, command{box.Path("global/bin/mcp-arcade")}
	install := npm.with("install", "-g", "--offline", "--ignore-scripts", "--prefix", box.Path("global"))
	launcher, binary := npmPackages(t, dist)

	box.Command(install.with(launcher)...).Run().WantExit(0)
	box.Command(arcade.with("--version")...).Run().WantExit(1).WantStderr("@mcp-arcade/", "not installed", "--omit=optional")

	box.Command(install.with(launcher, binary)...).Run().WantExit(0)
	wantRelease(t, box, arcade)
	wantAttached(t, box, arcade, npm.with("cache", "clean", "--force"))
	testLauncher(t, arcade[0])

	box.Write(filepath.Join(only(t, box.Path("global/lib/node_modules/@mcp-arcade"), "*"), "package.json"), `{"version": "1.0.0"}`)
	box.Command(arcade.with("--version")...).Run().WantExit(1).WantStderr("has version 1.0.0", version)
}

func testNpx(t *testing.T, box *testkit.Box, dist string) {
	launcher, binary := npmPackages(t, dist)
	npx := command{beside(t, testkit.Node, "npx"), "--offline", "--yes", "-p", launcher, "-p", binary, "mcp-arcade"}
	playAndProxy(t, box, npx)
	wantAttachRefused(t, box, npx, "npm install -g")
}
