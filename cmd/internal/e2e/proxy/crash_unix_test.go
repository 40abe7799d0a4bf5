//go:build unix

package proxy_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// load writes calls for as long as anyone reads them.
func load(w io.Writer, padding int) {
	for id := 0; ; id++ {
		pad := strings.Repeat("x", id*7919%padding)
		if _, err := fmt.Fprintln(w, strings.Replace(call(id, "safe"), "{}", `{"a":"`+pad+`"}`, 1)); err != nil {
			return
		}
	}
}

func TestKillAtAnyMomentLosesNoFrameThatCrossed(t *testing.T) {
	t.Parallel()
	for seed := range uint64(testkit.Sized(20, 200)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			box, random := testkit.New(t), rand.New(rand.NewPCG(seed, 0))
			command := box.Command(proxied(t, []string{testkit.GoPeer(t, "pong"), "heard"}, modes[[]string{"watching", "guarding"}[seed%2]]...)...)
			stdin, err := command.StdinPipe()
			must(t, err)
			p, awaitAllGone := startTracked(t, command)
			go load(stdin, 1<<random.IntN(14))
			for range 1 + random.IntN(50) {
				p.Receive()
			}
			time.Sleep(time.Duration(random.IntN(2000)) * time.Microsecond)
			p.Signal(syscall.SIGKILL)
			received := p.Wait().Stdout
			awaitAllGone()

			all := readTranscript(t, box.Path(recording))
			for side, got := range []string{box.Read("heard"), received} {
				if got == "" || !bytes.HasPrefix(all.sent[side], []byte(got)) {
					t.Errorf("%d bytes crossed from the %v, and the recording holds %d", len(got), recorder.Side(side), len(all.sent[side]))
				}
			}
			r, asked := judge(t, box, "--seat-allow", "safe"), map[string]bool{}
			for _, event := range r.Wire {
				if asked[string(event.RPCID)] != (event.Direction == "in") {
					t.Fatalf("id %s is out of order", event.RPCID)
				}
				asked[string(event.RPCID)] = true
			}
			if len(r.Wire) != all.frames || r.poison() != "pass" {
				t.Errorf("%d of %d frames are in the receipt, with the atoms %+v", len(r.Wire), all.frames, r.Atoms)
			}
		})
	}
}

func TestABurstOfFramesLosesNone(t *testing.T) {
	frames := testkit.Sized(50_000, 1_000_000)
	var burst strings.Builder
	for i := range frames {
		fmt.Fprintf(&burst, `{"jsonrpc":"2.0","method":"n","params":[%d]}`+"\n", i)
	}
	for mode, flags := range modes {
		box := testkit.New(t)
		result := box.Command(lean(proxied(t, []string{"cat"}, flags...))...).Input(burst.String()).Run().WantExit(0)
		same(t, mode+": what came back", result.Stdout, burst.String())
		for _, sent := range readTranscript(t, box.Path(recording)).sent {
			same(t, mode+": a half of the recording", string(sent), burst.String())
		}
	}
}

func TestASlowReaderHoldsTheServerBack(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	line := notification(1000)
	command := box.Command(lean(proxied(t, []string{"yes", line}))...)
	r, w := pipe(t)
	command.Stdout = w
	p := command.Start()
	must(t, w.Close())
	for lines, read := bufio.NewReader(r), 0; read < 2<<20; time.Sleep(10 * time.Millisecond) {
		for range 50 {
			got, err := lines.ReadString('\n')
			must(t, err)
			same(t, "a line", got, line+"\n")
			read += len(got)
		}
		info, err := os.Stat(box.Path(recording))
		if must(t, err); info.Size() > int64(read)+2<<20 {
			t.Fatalf("the proxy has taken %d bytes, and the client %d", info.Size(), read)
		}
	}
	p.Signal(syscall.SIGTERM)
	p.Wait().WantExit(143) // though its output is still not read
}

func TestAFullDiskStopsTheSession(t *testing.T) {
	t.Parallel()
	tooMuch := notification(200 << 10)
	for mode, flags := range modes {
		for cause, script := range map[string]string{"a request": "cat >heard", "a reply": "head -n 2 >heard; cat reply; cat", "stderr": "head -n 2 >heard; cat reply >&2; cat"} {
			t.Run(mode+"/"+cause, func(t *testing.T) {
				box := testkit.New(t)
				box.Write("reply", `{"jsonrpc":"2.0","id":2,"result":`+tooMuch+"}\n")
				p, awaitAllGone := startTracked(t, box.Command(limited("-f 64", proxied(t, sh(script), flags...))...))
				p.Send(call(1, "safe"))
				eventually(t, "the first call", func() bool { return box.Exists(recording) && strings.Contains(box.Read(recording), "tools/call") })
				second := call(2, "safe")
				if cause == "a request" {
					second = strings.Replace(second, "{}", tooMuch, 1)
				}
				p.Send(second)
				for _, id := range []string{"1", "2"} {
					if reply := p.Receive(); !strings.Contains(reply, `"id":`+id+`,"error"`) || !strings.Contains(reply, "file too large") {
						t.Errorf("request %s got %.300s", id, reply)
					}
				}
				p.Wait().WantExit(1).WantStderr("cannot write the recording", "--record")
				awaitAllGone()
				if heard := box.Read("heard"); !bytes.HasPrefix(readTranscript(t, box.Path(recording)).sent[recorder.SeatSide], []byte(heard)) {
					t.Errorf("the server got what is not recorded: %.300s", heard)
				}
				if r := judge(t, box, "--seat-allow", "safe"); len(r.Wire) == 0 || r.poison() != "error" {
					t.Errorf("the recording gives %+v", r)
				}
			})
		}
	}
}

func TestWithoutAPlaceToRecordNoServerStarts(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Setenv("MCP_ARCADE_HOME", box.Write("a-file", "")) // not even root can write below that
	command := box.Arcade("proxy", "--allow-live", "--", "touch", "started")
	input, err := os.Open(box.Write("input", call(1, "safe")+"\n"))
	must(t, err)
	defer input.Close()
	command.Stdin = input
	command.Run().WantExit(1).WantStdout(`"id":1,"error"`, "not a directory").WantStderr("cannot start the recording", "MCP_ARCADE_HOME")
	if box.Exists("started") {
		t.Error("the server ran")
	}
}
