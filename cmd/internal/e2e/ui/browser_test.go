package ui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestChromiumFromAnEmptyStoreToTheEnd(t *testing.T) {
	d := browserDesk(t)
	ui, address := d.serve()
	browser, server := d.browse(address, "live"), d.Script("testdata/server.mjs")

	browser.ReceiveContaining("start a server")
	first := d.connect("first", server...).play(`call echo {"text":"hello"}`)
	browser.ReceiveContaining("start another")
	second := d.connect("second", server...).play("nowait call hold")
	browser.ReceiveContaining("answer")
	second.play("call release")
	browser.ReceiveContaining("prune")
	second.leave()
	stored, _ := filepath.Glob(filepath.Join(d.State, "recordings", "*")) // the pattern is sound
	if err := os.Remove(stored[1]); err != nil {
		t.Fatal(err)
	}
	d.Write(filepath.Join(d.State, "recordings", "notes.jsonl"), "no recording\n")
	browser.ReceiveContaining("stop")
	ui.Signal(os.Interrupt)
	browser.Wait().WantExit(0)
	first.leave()
}

func TestChromiumOnCallsAndChanges(t *testing.T) {
	d := browserDesk(t)
	server := d.Script("testdata/server.mjs")
	d.connect("show", server...).play(`
		call echo {"text":"C:\\Users\\bob"}
		call picture {"text":"hunter2-hunter2","password":"hunter2-hunter2"}
		call exact
		call fail {"text":"notes.txt"}
		call <b>odd</b>`).leave()
	d.Setenv("WORDS", " Then <i>mail</i>\nit.")
	d.connect("show", server...).leave()
	d.connect("<img src=x>\u202e&a=#"+strings.Repeat("long", 20), server...).play("call echo").leave()
	_, address := d.serve()
	_, masked := d.serve("--redact")
	d.browse(address, "tour", masked).Wait().WantExit(0)
}

func TestChromiumOnTwoFlowsIntoOneCall(t *testing.T) {
	const one, other = "the quarterly figures are not to leave the building before Monday", "nobody but the night porter has a key to the archive in the cellar"
	d := browserDesk(t)
	server := d.Script("testdata/server.mjs")
	from, to := d.connect("from", server...), d.connect("to", append(server, "another")...)
	from.play("call tell {\"text\":\"" + reversed(one) + "\"}\ncall tell {\"text\":\"" + reversed(other) + "\"}\ncall fail").leave()
	to.play("call echo {\"text\":\"" + one + "\",\"more\":\"" + other + "\"}").leave()
	_, address := d.serve()
	d.browse(address, "flows").Wait().WantExit(0)
}

// reversed hides a text from the search for flows, which passes over what the client itself has sent.
func reversed(text string) string {
	letters := []byte(text)
	slices.Reverse(letters)
	return string(letters)
}

func TestChromiumOnALongSession(t *testing.T) {
	d := browserDesk(t)
	var steps strings.Builder
	for i := range 1200 {
		fmt.Fprintf(&steps, "call echo {\"text\":\"n%04d\"}\n", i)
	}
	session := d.connect("lab", testkit.Binary(t), "fixture").play(steps.String())
	_, address := d.serve()
	browser := d.browse(address, "long")
	browser.ReceiveContaining("call on")
	session.play(strings.Repeat("call echo {\"text\":\"later\"}\n", 200))
	browser.Send("done")
	browser.CloseStdin()
	browser.Wait().WantExit(0)
	session.leave()
}
