package proxy_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestAHugeFramesMemoryIsGivenBack(t *testing.T) {
	if testkit.Race {
		t.Skip("the race detector keeps memory of its own")
	}
	t.Parallel()
	const size = 48 << 20
	box := testkit.New(t)
	p := box.Command(proxied(t, []string{"cat"})...).Start()
	p.Send(`{"jsonrpc":"2.0","method":"x","params":{"text":"` + strings.Repeat("a", size) + `"}}`)
	p.Receive()

	resident := func() int {
		kib, err := strconv.Atoi(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindStringSubmatch(box.Read(fmt.Sprintf("/proc/%d/status", p.Pid())))[1])
		must(t, err)
		return kib << 10
	}
	// Nothing announces it, so we look. Left alone, the runtime would take minutes.
	for giveUp := time.Now().Add(time.Minute); resident() >= size; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("the idle proxy still holds %d MiB", resident()>>20)
		}
	}
}
