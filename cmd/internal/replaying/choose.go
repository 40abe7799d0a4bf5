package replaying

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/redact"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/replayed"
	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// A script is the calls that one client made of one launch of the server.
type script struct {
	revision     string
	capabilities []byte // the client's, or nil
	steps        []step
}

func declaresReadOnly(tool mcp.Tool) bool {
	return string(rawjson.Get(tool.Raw, "annotations", "readOnlyHint")) == "true"
}

// permitted reports whether the command line lets a tool be called, whatever it declares.
func (p Plan) permitted(tool string) bool {
	return p.Header.Settings.AllowWrites || slices.Contains(p.Header.Settings.SeatAllow, tool)
}

// barred reports a call that is not sent whatever its tool declares now, since that declared writes then.
func (p Plan) barred(s step) bool { return s.tool.DeclaresWrites() && !p.permitted(s.call.Name) }

const notReadOnly = "it does not declare readOnlyHint; name it with --seat-allow, or give --allow-writes"

// choose enters each recorded call in the result as skipped, and returns the scripts that may change that.
func (c *check) choose() (scripts []*script, _ error) {
	type client struct {
		conn   int
		modern bool
	}
	for _, atom := range c.log.Rounds() {
		round := atom.Round
		byClient, menus := map[client]*script{}, newMenuWalk(round)
		steps, err := stepsOf(c.log, round)
		if err := cmp.Or(err, addRoots(c.log, round, steps)); err != nil {
			return nil, err
		}
		for _, s := range steps {
			call := s.call
			report := replayed.Call{Tool: call.Name, Where: "not on the wire", Why: "it was withheld"}
			if call.Request < 0 {
				c.result.Calls = append(c.result.Calls, report)
				continue
			}
			if !s.read {
				s.tool, s.late = menus.toolOf(call)
			}
			why, err := c.obstacle(round, s)
			if err != nil {
				return nil, err
			}
			request, err := c.log.Event(call.Request)
			if err != nil {
				return nil, err
			}
			report.Where, report.Why = where(round, request), why
			s.report, s.chosen, c.result.Calls = len(c.result.Calls), why == "", append(c.result.Calls, report)
			hello := mcp.ClientHello(request.Message)
			from := client{modern: hello.Version != ""}
			if !round.Proxied() {
				from.conn = request.Conn
			}
			if byClient[from] == nil {
				byClient[from] = newScript(round.Session, hello)
				scripts = append(scripts, byClient[from])
			}
			if call.Sent {
				byClient[from].steps = append(byClient[from].steps, s)
			}
		}
	}
	return scripts, c.log.Err()
}

func where(round *wire.Round, request wire.Event) string {
	if round.Proxied() {
		return fmt.Sprint("row ", request.Row)
	}
	return fmt.Sprint(request.Atom, " row ", request.Row)
}

// newScript speaks as the recorded client did, since a menu and its answers may hang on that. hello is from its first call.
func newScript(session wire.Session, hello mcp.Hello) *script {
	s := &script{revision: mcp.Modern}
	if hello.Version == "" {
		s.revision, hello.Capabilities = mcp.Legacy, []byte(session.ClientCapabilities)
		if agreed := session.ProtocolVersion; agreed != nil && mcp.IsLegacy(*agreed) {
			s.revision = *agreed
		}
	}
	if rawjson.IsObject(hello.Capabilities) {
		s.capabilities = rawjson.Normal(hello.Capabilities)
	}
	return s
}

// obstacle says why a call must not be sent, or why its answer would prove nothing.
func (c *check) obstacle(round *wire.Round, s step) (string, error) {
	request, err := c.log.Event(s.call.Request)
	switch {
	case err != nil:
		return "", err
	case !s.call.Sent:
		return "it was withheld: " + cmp.Or(request.Reason, "the server never got it"), nil
	case request.Odd != "" && request.Odd != framing.Batch:
		return "it can be read two ways: " + string(request.Odd), nil
	case s.call.Outcome != mcp.Succeeded && s.call.Cancelled:
		return "it was cancelled", nil
	case s.call.Outcome != mcp.Succeeded && !s.call.Failed():
		return "the recording has no final answer to it", nil
	case c.isMasked(argumentsOf(request)), c.isMasked(rawjson.Quote(s.call.Name)):
		return "part of the call is masked, and a mask is no value to send", nil
	case s.call.Ghost && s.call.Failed():
		return "it is not on the menu, and was refused", nil
	case s.read && request.Field("requestState") != nil:
		return "it goes on with an earlier request", nil
	}
	if helped, err := c.hadHelp(round, s.call, request.Conn); helped || err != nil {
		return "its answer hangs on what the client told the server during the call", err
	}
	reply, err := c.log.Event(s.call.Reply)
	if err != nil {
		return "", err
	}
	if c.isMasked(reply.Raw) {
		c.out.Redact() // or a difference would show the very secret
	}
	if reply.Error != nil && (isMishap(reply.Status) || mcp.ReadError(reply.Error).Code == mcp.CodeHouse) {
		return "it failed on its way to the tool", nil
	}
	return "", nil
}

// isMasked reports whether --redact has changed a value. It masks within base64 too, and never in a recording.
func (c *check) isMasked(value []byte) bool {
	if !c.log.FromReceipt {
		return false
	}
	for text := range rawjson.Strings(value) {
		decoded, _ := base64.StdEncoding.AppendDecode(nil, text)
		if redact.HoldsPlaceholder(text) || redact.HoldsPlaceholder(decoded) {
			return true
		}
	}
	return false
}

// isMishap reports an HTTP status that tells of a login, a quota or a gateway, and not of the call.
func isMishap(status int) bool {
	return status > http.StatusInternalServerError ||
		slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusRequestTimeout, http.StatusTooManyRequests}, status)
}

// hadHelp reports whether the client's user or model was asked for something during a call. Nobody is here to ask.
func (c *check) hadHelp(round *wire.Round, call wire.Call, conn int) (bool, error) {
	first, _ := slices.BinarySearch(round.ServerRequests, call.Request)
	last, _ := slices.BinarySearch(round.ServerRequests, call.Reply)
	for _, index := range round.ServerRequests[first:last] {
		asked, err := c.log.Event(index)
		if err != nil {
			return false, err
		}
		if (asked.Is("sampling/createMessage") || asked.Is("elicitation/create")) && !asked.Rejected && (round.Proxied() || asked.Conn == conn) {
			return true, nil
		}
	}
	reply, err := c.log.Event(call.Reply)
	if err != nil {
		return false, err
	}
	lastLeg, err := c.log.Event(reply.Pair)
	return err == nil && lastLeg.Field("inputResponses") != nil, err
}

// argumentsOf copies those that the server got, which lack the parameter that a whisper added. Those of a read are its params.
func argumentsOf(request wire.Event) []byte {
	arguments := request.Field("arguments")
	if isRead(request) {
		arguments = request.Params
		if less := rawjson.Delete(arguments, "_meta"); less != nil {
			arguments = less
		}
	} else if request.Action == recorder.Rewritten {
		arguments = rawjson.Get(request.Rewrite, "params", "arguments")
	}
	if !rawjson.Present(arguments) {
		return []byte("{}")
	}
	strict, _ := rawjson.Strict(arguments)
	return slices.Clone(strict)
}

// A menuWalk follows a round's menus from call to call.
type menuWalk struct {
	ahead  []*wire.Menu
	tools  map[string]mcp.Tool
	late   map[string]bool
	called bool
}

func newMenuWalk(round *wire.Round) *menuWalk {
	return &menuWalk{ahead: round.WholeMenus(), tools: map[string]mcp.Tool{}, late: map[string]bool{}}
}

// toolOf takes in the menus before a call. A client with a cache may list only later, so the first always counts.
func (w *menuWalk) toolOf(call wire.Call) (_ mcp.Tool, late bool) {
	for len(w.ahead) > 0 && (w.ahead[0].Reply < call.Request || len(w.tools) == 0) {
		for _, tool := range w.ahead[0].Load().Tools {
			if _, known := w.tools[tool.Name]; !known {
				w.late[tool.Name] = w.called
			}
			w.tools[tool.Name] = tool
		}
		w.ahead = w.ahead[1:]
	}
	w.called = true
	return w.tools[call.Name], w.late[call.Name]
}
