package daily

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/testdata/rulebook"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// A day is a box in which sessions with the lab server go to the store.
type day struct {
	*testkit.Box
	t *testing.T
}

func newDay(t *testing.T) day { return day{testkit.New(t), t} }

type conn struct{ *testkit.Process }

func (c conn) Send(message string) { c.Process.Send(message) }

// start takes a client's steps, and leaves the session running.
func (d day) start(name, steps string, flags ...string) *testkit.Process {
	d.t.Helper()
	p := d.Arcade(slices.Concat([]string{"proxy", "--allow-live", "--name", name}, flags, []string{"--"}, d.Peer(testkit.GoSDK))...).Start()
	if err := rulebook.PlayClient(d.t.Context(), "greet\nlist\n"+steps, conn{p}); err != nil {
		d.t.Fatal(err)
	}
	return p
}

func (d day) play(name, steps string, flags ...string) {
	d.t.Helper()
	p := d.start(name, steps, flags...)
	p.CloseStdin()
	p.Wait()
}

func (d day) stored() []string {
	files, _ := filepath.Glob(filepath.Join(d.State, "recordings", "*"))
	return files
}

// log returns one key of each call.
func (d day) log(key string, args ...string) string {
	d.t.Helper()
	var values []string
	for line := range strings.Lines(d.Run(append([]string{"log", "--json"}, args...)...).WantExit(0).Stdout) {
		values = append(values, rawjson.Text([]byte(line), key))
	}
	return strings.Join(values, " ")
}

type report struct {
	Attention []struct {
		Kind    string `json:"kind"`
		Server  string `json:"server_label"`
		Command string `json:"command"`
	} `json:"attention"`
	Servers []struct {
		Name     string   `json:"name"`
		Label    string   `json:"server_label"`
		Calls    int      `json:"calls"`
		Errors   int      `json:"errors"`
		P50      int      `json:"p50_us"`
		P95      int      `json:"p95_us"`
		Menu     int      `json:"menu_bytes"`
		Followed int      `json:"followed"`
		Unused   []string `json:"never_called"`
	} `json:"servers"`
}

func (d day) status(args ...string) (r report) {
	d.t.Helper()
	if err := json.Unmarshal([]byte(d.Run(append([]string{"status", "--json"}, args...)...).WantExit(0).Stdout), &r); err != nil {
		d.t.Fatal(err)
	}
	return r
}

func (r report) notices() string {
	var words []string
	for _, notice := range r.Attention {
		if notice.Kind != "disk_full" { // that is up to the machine
			words = append(words, notice.Server+":"+notice.Kind)
		}
	}
	return strings.Join(words, " ")
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
