package install_test

import (
	"path/filepath"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// beside returns a path from the folder in which a program is installed.
func beside(t *testing.T, program testkit.Program, path string) string {
	t.Helper()
	installed, err := filepath.EvalSymlinks(testkit.Real(t, program))
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(filepath.Dir(installed), path)
}

// installOverThePythonTool installs that tool, and then the release with the manual's flags.
func installOverThePythonTool(t *testing.T, box *testkit.Box, install, arcade command, dist string) {
	t.Helper()
	box.Command(install.with("--no-index", "--find-links", beside(t, testkit.PythonArcade, "../wheels"), "mcp-arcade")...).Run().WantExit(0)
	box.Command(arcade.with("--version")...).Run().WantExit(0).WantStdout("version 0.2.0\n")
	box.Command(install.with("--upgrade", "--no-index", "--find-links", dist, "mcp-arcade")...).Run().WantExit(0)
}

func testPip(t *testing.T, box *testkit.Box, dist string) {
	python, arcade := box.Path("env/bin/python"), command{box.Path("env/bin/mcp-arcade")}
	box.Command(testkit.Real(t, testkit.Python), "-m", "venv", "--without-pip", "env").Run().WantExit(0)
	pip := command{testkit.Real(t, testkit.Python), "-m", "pip", "--python", python, "--disable-pip-version-check"}
	installOverThePythonTool(t, box, pip.with("install", "--no-compile"), arcade, dist)
	wantRelease(t, box, arcade)
	wantAttached(t, box, arcade, command{"rm", "-rf", filepath.Join(box.Home, ".cache")})

	// Scripts for the Python tool start it, and its fixture, as modules.
	box.Command(python, "-m", "mcp_arcade", "bout", "--target", "stdio", "--allow-live", "--no-prompt", "-o", "modules.json",
		"--cmd", python, "--cmd", "-m", "--cmd", "mcp_arcade.fixture", "--env", "ARCADE_UNLISTED=1", "--atoms", "protocol.unlisted_call", "--check").Run().WantExit(3)
	if got := box.Receipt("modules.json").Results(); got != "fail" {
		t.Errorf("the fixture answers unlisted calls, but the atom is %s", got)
	}
	box.Command(python, "-c", "import mcp_arcade.oracle").Run().WantExit(1).WantStderr("ModuleNotFoundError")

	box.Command(pip.with("uninstall", "--yes", "mcp-arcade")...).Run().WantExit(0)
	if left, _ := filepath.Glob(box.Path("env/lib/*/site-packages/mcp_arcade*")); len(left) > 0 || box.Exists(arcade[0]) {
		t.Errorf("uninstalling left the program, or %v", left)
	}
}

// uv returns that program, set to use the tests' Python.
func uv(t *testing.T, box *testkit.Box) command {
	t.Helper()
	box.Setenv("UV_PYTHON", beside(t, testkit.UVX, "python"))
	return command{beside(t, testkit.UVX, "uv"), "--offline", "--no-config"}
}

func testUVTool(t *testing.T, box *testkit.Box, dist string) {
	arcade := command{filepath.Join(box.Home, ".local", "bin", "mcp-arcade")}
	installOverThePythonTool(t, box, uv(t, box).with("tool", "install"), arcade, dist)
	wantRelease(t, box, arcade)
	wantAttached(t, box, arcade, uv(t, box).with("cache", "clean"))
}

func testUVX(t *testing.T, box *testkit.Box, dist string) {
	uvx := command{testkit.Real(t, testkit.UVX)}.with(uv(t, box)[1:]...).with("--no-index", "--find-links", dist)
	wantRelease(t, box, uvx.with("mcp-arcade"))
	for _, flags := range [][]string{nil, {"--no-cache"}, {"--cache-dir", "moved"}} {
		wantAttachRefused(t, box, uvx.with(flags...).with("mcp-arcade"), "uv tool install")
	}
}
