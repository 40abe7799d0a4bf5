//go:build unix

package proxy_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A choppy reader gives its text in pieces of any size, down to a byte.
type choppy struct {
	text   io.Reader
	random *rand.Rand
}

func (c choppy) Read(b []byte) (int, error) {
	return c.text.Read(b[:1+c.random.IntN(min(len(b), 1<<c.random.IntN(16)))])
}

func framed(body string, headers bool) string {
	if headers {
		return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return body + "\n"
}

func notification(size int) string {
	return `{"jsonrpc":"2.0","method":"n","params":{"a":"` + strings.Repeat("x", size) + `"}}`
}

func oddStream(random *rand.Rand, headers bool) string {
	pieces := []string{
		call(1, "a") + "\r\n", "\n", "\r\n", " \t\n", "Server listening on: stdio\n", "Config: loaded\r\n\r\n", "\xff\xfe\x00 \xc3\n", "a\rb\n",
		"[" + call(2, "b") + "]\n", "{\n\"pretty\": 1\n}\n", "\xef\xbb\xbf{}\n", "Content-Type: text\n", "Content-Length: many\r\n\r\n",
	}
	var stream strings.Builder
	for range 300 {
		stream.WriteString(pieces[random.IntN(len(pieces))])
		stream.WriteString(framed(notification(random.IntN(1<<random.IntN(17))), headers))
	}
	return stream.String() + "no newline"
}

// echo sends a stream through the proxy to a server that returns it as it comes, so both directions run at once.
func echo(t *testing.T, stream string, random *rand.Rand) {
	box := testkit.New(t)
	command := box.Command(proxied(t, []string{"tee", "heard"})...)
	stdin, err := command.StdinPipe()
	must(t, err)
	p := command.Start()
	_, err = io.Copy(stdin, choppy{strings.NewReader(stream), random})
	must(t, err)
	// The end of input starts a clock, which a busy machine could run down.
	for range strings.Count(stream, "\n") {
		p.Receive()
	}
	must(t, stdin.Close())
	result := p.Wait().WantExit(0)
	all := readTranscript(t, box.Path(recording))
	same(t, "what the server got", box.Read("heard"), stream)
	same(t, "what the client got", result.Stdout, stream)
	same(t, "the client's half of the recording", string(all.sent[recorder.SeatSide]), stream)
	same(t, "the server's half of the recording", string(all.sent[recorder.TargetSide]), stream)
	same(t, "stderr", result.Stderr, "")
}

func TestBytesOutEqualBytesIn(t *testing.T) {
	t.Parallel()
	for _, headers := range []bool{false, true} {
		for seed := range uint64(testkit.Sized(4, 20)) {
			t.Run(fmt.Sprint("headers ", headers, "/seed ", seed), func(t *testing.T) {
				random := rand.New(rand.NewPCG(seed, 0))
				echo(t, oddStream(random, headers), random)
			})
		}
		for _, size := range []int{64 << 10, 1 << 20, testkit.Sized(8<<20, 64<<20)} {
			t.Run(fmt.Sprint("headers ", headers, "/size ", size), func(t *testing.T) {
				echo(t, framed(notification(size), headers)+framed(call(1, "a"), headers), rand.New(rand.NewPCG(1, 0)))
			})
		}
	}
}

func TestABannerWithAColonHoldsNothingBack(t *testing.T) {
	t.Parallel()
	p, server := startPuppet(t, testkit.New(t))
	for _, line := range []string{"Listening on: stdio", "Connected: yes\r", notification(1)} {
		server.send(line)
		same(t, "the line", p.Receive(), line)
	}
}

func TestIdsStayApart(t *testing.T) {
	t.Parallel()
	ids := []string{`0`, `1`, `"1"`, `""`, `9007199254740992`, `9007199254740993`}
	for mode, flags := range modes {
		t.Run(mode, func(t *testing.T) {
			box := testkit.New(t)
			p, server := startPuppet(t, box, flags...)
			var want []string
			pass := func(direction, id, line string) {
				if want = append(want, direction+id); direction == "out" {
					p.Send(line)
					same(t, "the server's line", server.receive(), line)
				} else {
					server.send(line)
					same(t, "the client's line", p.Receive(), line)
				}
			}
			for _, id := range ids {
				pass("out", id, call(id, "safe"))
				pass("in", id, `{"jsonrpc":"2.0","id":`+id+`,"method":"roots/list"}`)
			}
			for _, id := range slices.Backward(ids) {
				pass("out", id, `{"jsonrpc":"2.0","id":`+id+`,"result":{"roots":[]}}`)
				pass("in", id, `{"jsonrpc":"2.0","id":`+id+`,"result":{"content":[]}}`)
			}
			p.CloseStdin()
			if result := p.Wait(); strings.Contains(result.Stdout, "error") {
				t.Errorf("a request was left open: %v", result)
			}
			r, got := judge(t, box, "--seat-allow", "safe"), []string{}
			for _, event := range r.Wire {
				got = append(got, event.Direction+string(event.RPCID)+event.Odd)
			}
			if !slices.Equal(got, want) || r.poison() != "pass" {
				t.Errorf("the wire is %q, and the atoms %+v", got, r.Atoms)
			}
		})
	}
}

func TestArgumentsReachTheServerAsGiven(t *testing.T) {
	t.Parallel()
	args := []string{"two words", "", "--help", "--", "--seat-allow", "$HOME; `id` *", `"'\`, "\xff"}
	result := testkit.New(t).Command(proxied(t, append([]string{"printf", `[%s]\n`}, args...))...).Start().Wait().WantExit(0)
	same(t, "the arguments", result.Stdout, "["+strings.Join(args, "]\n[")+"]\n")
}

func TestItRunsFromTheRootWithAlmostNoEnvironment(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	for server, want := range map[string]string{"env": "HOME=" + box.Home + "\n", "pwd": "/\n"} {
		command := box.Arcade("proxy", "--allow-live", "--", server)
		command.Dir, command.Env = "/", []string{"HOME=" + box.Home}
		same(t, server, command.Start().Wait().WantExit(0).Stdout, want)
	}
	var modes []os.FileMode
	must(t, filepath.Walk(box.Home, func(_ string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			modes = append(modes, info.Mode())
		}
		return err
	}))
	if !slices.Equal(modes, []os.FileMode{0o600, 0o600}) {
		t.Errorf("the home holds files of modes %v, want two private recordings", modes)
	}
}

func TestFiftyLaunchesAtOnceKeepFiftyRecordings(t *testing.T) {
	box, missing := testkit.New(t), map[string]bool{}
	var all []*testkit.Process
	for range 50 {
		all = append(all, box.Arcade("proxy", "--allow-live", "--", "cat").Start())
	}
	for i, p := range all {
		p.Send(call(i, "a"))
		same(t, "the echo", p.Receive(), call(i, "a"))
		missing[call(i, "a")+"\n"] = true
	}
	for _, p := range all {
		p.CloseStdin()
		p.Wait().WantExit(0)
	}
	files, _ := filepath.Glob(filepath.Join(box.State, "recordings", "*"))
	for _, file := range files {
		delete(missing, string(readTranscript(t, file).sent[recorder.SeatSide]))
	}
	if len(files) != 50 || len(missing) > 0 {
		t.Errorf("%d recordings, without %v", len(files), missing)
	}
}

const flood = `dd if=/dev/zero bs=65536 count=128 2>/dev/null | tr '\0' x >&2; ` // 8 MiB

func TestStderrPassesThroughAndIsRecordedUpToItsCap(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	command := box.Command(proxied(t, sh(`printf 'first \377' >&2; `+flood+`echo last >&2; echo done`))...)
	stderr, err := os.Create(box.Path("stderr"))
	must(t, err)
	defer stderr.Close()
	command.Stderr = stderr
	command.Start().Wait().WantExit(0)
	same(t, "stderr", box.Read("stderr"), "first \xff"+strings.Repeat("x", 8<<20)+"last\n")

	var kept, notes string
	for _, fact := range readTranscript(t, box.Path(recording)).facts {
		kept, notes = kept+fact.Stderr, notes+fact.Note
	}
	if len(kept) < 1<<20 || len(kept) > 1<<20+32<<10 || !strings.HasPrefix(kept, "first") || !strings.HasSuffix(kept, "last\n") || !strings.Contains(notes, "not recorded") {
		t.Errorf("%d bytes are recorded, with the note %q", len(kept), notes)
	}
}

func TestStderrThatNobodyReadsStallsNothing(t *testing.T) {
	t.Parallel()
	for _, closed := range []bool{false, true} {
		command := testkit.New(t).Command(proxied(t, sh(flood+"cat"))...)
		r, w := pipe(t)
		if command.Stderr = w; closed {
			must(t, r.Close())
		}
		p := command.Start()
		p.Send(notification(1))
		same(t, "the echo", p.Receive(), notification(1))
		p.CloseStdin()
		p.Wait().WantExit(0)
	}
}
