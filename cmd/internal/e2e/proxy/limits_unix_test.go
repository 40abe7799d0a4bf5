//go:build unix

package proxy_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestAFrameOverTheLimitEndsTheSessionInBoundedMemory(t *testing.T) {
	t.Parallel()
	for mode, flags := range modes {
		flags = append(slices.Clip(flags), "--max-frame", "8MiB")
		for name, script := range map[string]string{
			"an endless line": "read line; cat /dev/zero",
			"a huge length":   `read line; printf 'Content-Length: 99999999999999999999\r\n\r\n'; exec sleep 300`,
		} {
			t.Run(mode+"/"+name, func(t *testing.T) {
				box := testkit.New(t)
				p := box.Command(lean(proxied(t, sh(script), flags...))...).Start()
				p.Send(call(1, "safe"))
				p.Wait().WantExit(1).WantStdout(`"id":1,"error"`, "--max-frame").WantStderr("from the target", "8388608 bytes")
				if r := judge(t, box); r.poison() != "error" {
					t.Errorf("the atoms are %+v", r.Atoms)
				}
			})
		}
	}
}

func TestTheDefaultLimitIs128MiB(t *testing.T) {
	argv := proxied(t, []string{"cat"})
	if !testkit.Race {
		argv = limited("-d 524288", argv)
	}
	command := testkit.New(t).Command(argv...)
	endless, err := os.Open("/dev/zero")
	must(t, err)
	defer endless.Close()
	command.Stdin = endless
	command.Run().WantExit(1).WantStderr("from the seat", "134217728 bytes")
}

func TestAFrameOfTinyPartsTakesBoundedMemory(t *testing.T) {
	t.Parallel()
	batch := "[" + strings.Repeat("{},", 2<<20) + "{}]\n"
	result := testkit.New(t).Command(lean(proxied(t, []string{"wc", "-c"}))...).Input(batch).Run()
	result.WantExit(0).WantStdout(fmt.Sprint(len(batch)))
}

func TestDeepNestingIsRefusedByAGuardAndScores(t *testing.T) {
	t.Parallel()
	for _, depth := range []int{1001, 9999, 1 << 20} {
		deep := strings.Repeat("[", depth) + strings.Repeat("]", depth)
		for mode, flags := range modes {
			box := testkit.New(t)
			box.Write("menu", `{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"safe","inputSchema":{"a":`+deep+"}}]}}\n")
			p := box.Command(proxied(t, sh("read line; cat menu; cat"), flags...)...).Start()
			for _, request := range []string{`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, strings.Replace(call(2, "safe"), "{}", deep, 1), call(deep, "safe")} {
				p.Send(request)
				if reply := p.Receive(); strings.Contains(reply, deep) != (mode == "watching") || strings.Contains(reply, `"error"`) == (mode == "watching") {
					t.Errorf("%s at depth %d: %.200s", mode, depth, reply)
				}
			}
			p.CloseStdin()
			p.Wait().WantExit(0)
			if r := judge(t, box); r.Atoms[0].Result == "pass" {
				t.Errorf("%s at depth %d: %+v", mode, depth, r.Atoms)
			}
		}
	}
}

func TestAGuardRefusesRequestsPastTheLimitAndGoesOn(t *testing.T) {
	t.Parallel()
	const limit = 65536
	box := testkit.New(t)
	const server = `grep -q '"go"'; echo '{"id":0,"result":{}}'; cat`
	p := box.Command(lean(proxied(t, sh(server), modes["guarding"]...))...).Start()
	var requests strings.Builder
	for id := range limit + 1 {
		fmt.Fprintf(&requests, `{"jsonrpc":"2.0","id":%d,"method":"ping"}`+"\n", id)
	}
	p.SendRaw(requests.String())
	if reply := p.Receive(); !strings.Contains(reply, `"id":65536,"error"`) || !strings.Contains(reply, "too many requests in flight") {
		t.Errorf("got %s", reply)
	}
	p.Send(`{"jsonrpc":"2.0","method":"go"}`)
	p.ReceiveContaining(`"result"`)
	p.Send(call(0, "safe"))
	same(t, "the echo of a request that has room", p.Receive(), call(0, "safe"))
}

func TestAListingThatNeverEndsIsCutOff(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	p, server := startPuppet(t, box)
	for page, cursor := 0, "null"; page < 1001; page++ {
		p.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/list","params":{"cursor":%s}}`, page, cursor))
		server.receive()
		cursor = fmt.Sprintf(`"p%d"`, page)
		server.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{"tools":[{"name":%s}],"nextCursor":%[2]s}}`, page, cursor))
		p.ReceiveContaining(cursor)
	}
	p.CloseStdin()
	p.Wait()
	if inspect := judge(t, box).Atoms[0]; inspect.Result == "pass" || !strings.Contains(inspect.Reason, "1000 pages") {
		t.Errorf("%+v", inspect)
	}
}

func TestSnapshotsNeitherBlockNorLeaveTheSandbox(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		"mkfifo sandbox/fifo; ln -s ../outside sandbox/folder; ln -s ../outside/key sandbox/file": `"fifo":"special`,
		"rmdir sandbox; ln -s outside sandbox":                                                    "no longer a folder",
		"rmdir sandbox; mkfifo sandbox":                                                           "no longer a folder",
	} {
		box := testkit.New(t)
		box.Write("outside/key", "top secret")
		p := box.Command(proxied(t, sh("read line; "+script), "--sandbox", "sandbox")...).Start()
		p.Send("go")
		p.Wait().WantExit(0)
		if text := box.Read(recording); strings.Contains(text, "top secret") || !strings.Contains(text, want) {
			t.Errorf("after %q the recording is\n%s", script, text)
		}
	}
}
