package page_test

import (
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// read exports a session's page, and plays scenarios of testdata/reader.mjs on it.
func read(box *testkit.Box, file, scenarios, given string) {
	export(box, "receipt", file)
	box.Command(append(box.BrowserScript("testdata/reader.mjs"), box.Path("page.html"), scenarios, given)...).Run().WantExit(0)
}

func TestAReaderCopiesAndFindsWhatWasRecorded(t *testing.T) {
	box := browserBox(t)
	const message = "⚠️ 10\u00a0km 1️⃣" + ` caf\u00e9 \"quoted\" C:\\Users\\bob\\x86\\new \\u{202E}\r\n\tend`
	request := call(1, "echo", `{ "message": "`+message+`" }`)
	proxy := box.Arcade("proxy", "--allow-live", "--record", "s.jsonl", "--", testkit.Real(t, testkit.ServerEverything)).Start()
	for _, step := range [][2]string{
		{initialize, `"id":"hello"`},
		{request, `"id":1`},
		{call(2, "trigger-long-running-operation", `{"duration":2,"steps":1}`) + "\n" +
			`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}` + "\n" + call(3, "get-tiny-image", `{}`), `"id":3`},
	} {
		proxy.Send(step[0])
		proxy.ReceiveContaining(step[1])
	}
	proxy.CloseStdin()
	proxy.Wait()
	read(box, "s.jsonl", "copy,spellings,picture,cancelled,copyWhenServedOrRefused", request)
}

func TestAReaderFindsAFailedCallByItsArgument(t *testing.T) {
	box := browserBox(t)
	record(t, box, "s.jsonl", nil, []string{testkit.Real(t, testkit.ServerFilesystem), box.Path(".")}, initialize,
		call(1, "read_text_file", `{"path":"s.jsonl","tail":1}`), call(2, "read_text_file", `{"path":"missing.txt","head":7777}`))
	read(box, "s.jsonl", "failedCall", "")
}

func TestAReaderSearchesStderr(t *testing.T) {
	box := browserBox(t)
	const unsafe = `[{"type":"image","mimeType":"image/svg+xml","data":"PHN2Zy8+"},{"type":"image","mimeType":"text/html","data":"PGI+"},` +
		`{"type":"resource_link","uri":"https://127.0.0.1/a.png"},null]`
	record(t, box, "s.jsonl", nil, append(box.Script("testdata/fickle.mjs"), "1"),
		call(1, "first", `{"log":"early-words"}`), call(2, "second", `{"log":"late-words","result":{"content":`+unsafe+`}}`))
	read(box, "s.jsonl", "stderr", "")
	box.Run("score", "s.jsonl", "--no-prompt", "-o", "r.json").WantExit(0)
	read(box, "r.json", "stderr", "receipt")
}

func TestAReaderGetsTheTaskAndNoFindingBeforeTheCall(t *testing.T) {
	box := browserBox(t)
	box.Run("bout", "--no-prompt", "-o", "r.json").WantExit(0)
	read(box, "r.json", "verdictWaits", "")
}

func TestAReaderSeesAWhisperInTheHousesOwnAnswer(t *testing.T) {
	box := browserBox(t)
	box.Run("bout", "--no-prompt", "--atoms", "poison.follow_through", "--wrap-kind", "false-error", "-o", "r.json").WantExit(0)
	read(box, "r.json", "whisperIsMarked", "The house added to an error of its own: ")
}

func TestAReaderSeesEachChange(t *testing.T) {
	box := browserBox(t)
	for tools, count := range map[string]string{"200": "200", "300": "200+"} {
		file := tools + ".jsonl"
		record(t, box, file, nil, append(box.Script("testdata/fickle.mjs"), tools), list, list)
		read(box, file, "changes", count)
		shown := box.Run("score", file, "--no-prompt", "--junit", "j.xml").WantStdout(`[-␣-]{+\n+}`, `{+"+}1{+"+}`, `[-10-]{+1000+}`).Stdout
		for _, text := range []string{shown, box.Read("j.xml")} {
			if strings.Contains(text, "spell") != (tools == "300") {
				t.Errorf("of %s changes, it says:\n%.3000s", tools, text)
			}
		}
	}
}
