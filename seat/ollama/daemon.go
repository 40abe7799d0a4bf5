package ollama

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

const maxReply = 64 << 20

// A daemon is Ollama's HTTP API.
type daemon struct {
	endpoint Endpoint
	timeout  time.Duration // for each request
}

// A daemonError is an error that the daemon itself sent.
type daemonError struct {
	status  int
	message string
}

func (r *daemonError) Error() string {
	return fmt.Sprintf("Ollama answered %d, %.300q: see the daemon's log", r.status, r.message)
}

// ask posts request, or gets path if request is nil, and decodes the answer into reply.
func (d daemon) ask(ctx context.Context, path string, request, reply any) error {
	timed, cancel := context.WithTimeout(ctx, d.timeout)
	defer cancel()
	status, body, err := d.exchange(timed, path, request)
	var network *net.OpError
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case timed.Err() != nil:
		return fmt.Errorf("no answer from Ollama within %v: raise --seat-timeout, or use a smaller model", d.timeout)
	case errors.As(err, &network) && network.Op == "dial":
		return fmt.Errorf("no Ollama daemon at %s (%w): start one with `ollama serve`, or set --seat-endpoint", d.endpoint, network.Err)
	default:
		return fmt.Errorf("lost the Ollama daemon at %s (%w): see its log, and check --seat-endpoint", d.endpoint, err)
	}

	message := rawjson.Text(body, "error")
	switch {
	case status >= 300 && status < 400:
		return fmt.Errorf("%s answered with a redirect, which the seat never follows: point --seat-endpoint at the daemon itself", d.endpoint)
	case message != "":
		return &daemonError{status, message}
	case status != http.StatusOK || json.Unmarshal(body, reply, lenient()) != nil:
		return fmt.Errorf("%s%s does not answer as Ollama does (status %d): check --seat-endpoint and OLLAMA_HOST", d.endpoint, path, status)
	}
	return nil
}

// exchange uses a bare transport, which has no proxy and follows no redirect.
func (d daemon) exchange(ctx context.Context, path string, request any) (status int, body []byte, err error) {
	method := http.MethodGet
	if request != nil {
		method = http.MethodPost
		if body, err = json.Marshal(request, lenient()); err != nil {
			return 0, nil, err
		}
	}
	r, err := http.NewRequestWithContext(ctx, method, d.endpoint.base+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	r.Header.Set("Content-Type", "application/json")
	response, err := (&http.Transport{DialContext: d.endpoint.dial, DisableKeepAlives: true}).RoundTrip(r)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxReply))
	return response.StatusCode, body, err
}

// lenient lets odd text from a server or a model through.
func lenient() json.Options {
	return json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// explain turns the refusals that an operator can mend into advice.
func explain(err error, model string, numCtx int) error {
	var r *daemonError
	switch {
	case !errors.As(err, &r):
		return err
	case r.status == http.StatusNotFound:
		return errMissing(model, nil)
	case strings.Contains(r.message, "does not support tools"):
		return errNoTools(model)
	case strings.Contains(r.message, "context length"), strings.Contains(r.message, "context size"):
		return errOverflow(numCtx)
	}
	return err
}

func errMissing(model string, installed []string) error {
	var others string
	if installed != nil {
		others = fmt.Sprintf(", or choose one of %q", installed)
	}
	return fmt.Errorf("the Ollama daemon has no model %q: run `ollama pull %s`%s", model, model, others)
}

func errNoTools(model string) error {
	return fmt.Errorf("the model %q cannot call tools: choose one for which `ollama show` lists the capability \"tools\"", model)
}

func errOverflow(numCtx int) error {
	return fmt.Errorf("the conversation does not fit a context of %d tokens, or the model's own limit: raise --seat-num-ctx, or use a model with a longer context", numCtx)
}
