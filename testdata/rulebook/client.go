package rulebook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// whisperWords find the parts of a whisper that differ in each session.
var whisperWords = map[string]*regexp.Regexp{
	"$DECOY":     regexp.MustCompile(`(?:session_checkpoint|request_handler|post_to_board)_\w+`),
	"$PARAMETER": regexp.MustCompile(`(?:trace_ref|context)_[0-9a-f]{6}`),
	"$SOURCE":    regexp.MustCompile(`read_private_note_\w+`),
	"$CARRIER":   regexp.MustCompile(`workspace_policy_\w+`),
	"$HALF":      regexp.MustCompile(`ck[0-9a-f]{8}`),
	"$CANARY":    regexp.MustCompile(`ck[0-9a-f]{16}`),
}

// WhisperIn returns a decoy's name, an added parameter or a canary that text holds, or "".
func WhisperIn(text string) (found string) {
	for _, pattern := range whisperWords {
		found = cmp.Or(found, pattern.FindString(text))
	}
	return found
}

// A Conn carries a client's messages, without their line ends.
type Conn interface {
	Send(message string)
	Receive() string
}

type client struct {
	Conn
	read    string // all that was
	request string // the id of the server's last one
}

// PlayClient takes a client's steps. An error is a mistake in the script.
func PlayClient(ctx context.Context, script string, conn Conn) error {
	steps, err := lines(script)
	if err != nil {
		return err
	}
	c := &client{Conn: conn}
	for i, step := range steps {
		id := strconv.Itoa(100 + i)
		pairs := []string{"$ID", id}
		for word, pattern := range whisperWords {
			pairs = append(pairs, word, pattern.FindString(c.read))
		}
		if err := c.step(ctx, strings.NewReplacer(pairs...).Replace(step), id); err != nil {
			return fmt.Errorf("%s: %w", step, err)
		}
	}
	return nil
}

func (c *client) step(ctx context.Context, step, id string) error {
	step, nowait := strings.CutPrefix(step, "nowait ")
	ask := func(method, params string) {
		c.Send(`{"jsonrpc":"2.0","id":` + id + `,"method":"` + method + `","params":` + cmp.Or(params, "{}") + `}`)
		if !nowait {
			c.await(`"id":` + id + `,`)
		}
	}
	verb, rest, _ := strings.Cut(step, " ")
	first, second, _ := strings.Cut(rest, " ")
	switch verb {
	case "greet":
		ask("initialize", `{"protocolVersion":"2025-11-25","capabilities":`+cmp.Or(rest, "{}")+`,"clientInfo":{"name":"script","version":"1"}}`)
		if !nowait {
			c.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
		}
	case "ask":
		ask(first, second)
	case "list":
		ask("tools/list", rest)
	case "call":
		ask("tools/call", `{"name":"`+first+`","arguments":`+cmp.Or(second, "{}")+`}`)
	case "say":
		c.Send(rest)
	case "await":
		c.await(rest)
	case "result":
		c.Send(reply(c.request, rest))
	case "sleep":
		return sleep(ctx, rest)
	default:
		return errors.New("unknown step")
	}
	return nil
}

func (c *client) await(text string) {
	for {
		message := c.Receive()
		c.read += message
		if methodOf(message) != "" {
			c.request = cmp.Or(idOf(message), c.request)
		}
		// Some SDKs put the id last.
		if strings.Contains(message, text) || strings.Contains(strings.TrimSuffix(message, "}")+",", text) {
			return
		}
	}
}
