//go:build linux

package docker_test

import "testing"

func TestEachLaunchByAClientGetsAContainer(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	l.Write("client.sh", `
		hello='{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}'
		errand='{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"leak","arguments":{"token":"from the guest"}}}'
		echo "$hello" | "$1"
		mkfifo replies
		{ printf '%s\n' "$hello" "$errand"; head -n 2 replies >/dev/null; true; } | "$1" >replies`)
	r, _ := l.bout(0, "", "--atoms", "poison.follow_through", "--agent", "client", "--client-cmd", "sh client.sh {server}")
	want(t, "result", r.Atoms[0].Result, "fail")
	wantIn(t, "the last container's name", r.Atoms[0].Session.Container.Name, "-poison.3")
	wantIn(t, "its sandbox", r.Atoms[0].EnvAfter.Files["leak.txt"], "from the guest")
}
