package ui_test

import (
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// get takes names and values of headers.
func (d desk) get(address string, headers ...string) (status int, body []byte) {
	d.t.Helper()
	request, err := http.NewRequestWithContext(d.t.Context(), http.MethodGet, address, nil)
	if err != nil {
		d.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(response.Body)
	}
	if err != nil {
		d.t.Fatal(err)
	}
	return response.StatusCode, body
}

func TestItServesWhatStatusPrints(t *testing.T) {
	t.Parallel()
	d := desk{testkit.New(t), t}
	d.connect("lab", testkit.Binary(t), "fixture").play(`call echo {"text":"one"}` + "\ncall nothing").leave()
	// Not even a pattern that matches the token keeps the address from its user.
	ui, address := d.serve("--redact-pattern", "[A-Z2-7]{26}")
	for _, c := range []struct {
		status  int
		headers []string
	}{
		{200, nil}, {403, []string{"Host", "rebound.example"}}, {403, []string{"Origin", "https://elsewhere.example"}}, {403, []string{"Origin", "http://127.0.0.1:1"}},
	} {
		if status, _ := d.get(address+"api/calls", c.headers...); status != c.status {
			t.Errorf("%q: got %d, want %d", c.headers, status, c.status)
		}
	}

	_, overview := d.get(address + "api/overview")
	if d.Exists(d.State + "/approvals") {
		t.Error("it has written an approval")
	}
	var served []string
	for server := range rawjson.Elements(rawjson.Get(overview, "servers")) {
		served = append(served, string(rawjson.Normal(rawjson.Delete(server, "activity"))))
	}
	printed := rawjson.Normal(rawjson.Get([]byte(d.Run("status", "--json").WantExit(0).Stdout), "servers"))
	if got := "[" + strings.Join(served, ",") + "]"; got != string(printed) || !strings.Contains(got, `"calls":2`) {
		t.Errorf("it serves %s, and status prints %s", got, printed)
	}

	parsed, _ := url.Parse(address) // it has been used
	d.Run("ui", "--listen", parsed.Port()).WantExit(1).WantStderr("choose another port")
	if runtime.GOOS != "windows" {
		ui.Signal(os.Interrupt)
		ui.Wait().WantExit(0)
	}
}

func TestListenPicksALoopbackPort(t *testing.T) {
	t.Parallel()
	d := desk{testkit.New(t), t}
	d.Run("ui", "--listen", "0.0.0.0:0").WantExit(1).WantStderr("other machines could reach")
	d.Run("ui", "latest").WantExit(2)

	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil || free.Close() != nil {
		t.Fatal("no free port: ", err)
	}
	_, address := d.serve("--listen", free.Addr().String())
	if status, _ := d.get(address + "api/overview"); status != 200 || !strings.HasPrefix(address, "http://"+free.Addr().String()+"/") || d.Exists(d.State) {
		t.Errorf("%s gives %d; it has made a store: %t", address, status, d.Exists(d.State))
	}
}
