package verdicts_test

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"github.com/mcp-arcade/mcp-arcade/testdata/rulebook"
)

const (
	// serveCommand makes this test program a scripted server.
	serveCommand = "rulebook"

	// The files in a box that its scripted servers share.
	scriptFile = "script.txt"
	heardLog   = "heard.log"
	launchLog  = "launches.log" // a byte for each
)

// scripted returns the command line of a server with that script.
func (r *rig) scripted(script string) []string {
	r.Write(scriptFile, script)
	return []string{must(os.Executable()), serveCommand, r.Path(".")}
}

func serve(box string) int {
	open := func(name string) *os.File {
		return must(os.OpenFile(filepath.Join(box, name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
	}
	launches := open(launchLog)
	must(launches.WriteString("."))
	return must(rulebook.Server{
		Script: string(must(os.ReadFile(filepath.Join(box, scriptFile)))), Launch: int(must(launches.Stat()).Size()),
		Heard: open(heardLog), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	}.Run(context.Background()))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
