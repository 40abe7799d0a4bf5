package framing_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// FuzzFraming takes its input for a stream, and then for a JSON value.
func FuzzFraming(f *testing.F) {
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","arguments":{"a":[1,2.5e-3,true,null]}}}` + "\n",
		"Content-Length: 2\r\n\r\n{}Content-Type: x\r\ncontent-length: 7\r\n\r\n{\n\"\":1}",
		"Content-Length: 50\n\n{\"jsonrpc\":1}\nConfig: loaded\r\n\n\xff\r\r\nlast",
		"Content-Length: 99999999999999999999\r\n\r\n",
		` { "a" : 1 , "\u0061" : { "b" : [ ] } , "c" : "\ud800\"\\ long enough for a word" } `,
		`[{"id":1},2,[{}]]{"id":"x"} {`, `{"a":null}`, `-0.1E+2`, `{"a":1,}`, `[01]`,
	} {
		f.Add([]byte(seed), uint64(1), uint8(0))
		f.Add([]byte(seed), uint64(2), uint8(13))
	}
	f.Fuzz(func(t *testing.T, data []byte, seed uint64, limit uint8) {
		for _, kind := range []framing.Framing{framing.Auto, framing.NDJSON, framing.ContentLength} {
			checkSplits(t, data, kind, int(limit), seed)
		}
		if checkGrammar(t, data) {
			checkSplices(t, bytes.TrimSpace(data))
		}
	})
}

// A choppy reader returns a few bytes at a time.
type choppy struct {
	rest   []byte
	random *rand.Rand
}

func (c *choppy) Read(b []byte) (int, error) {
	if len(c.rest) == 0 {
		return 0, io.EOF
	}
	n := copy(b, c.rest[:1+c.random.IntN(min(len(c.rest), 9))])
	c.rest = c.rest[n:]
	return n, nil
}

// readAll returns the head, body and tail of each frame, and the error that ended the stream.
func readAll(t *testing.T, src io.Reader, kind framing.Framing, limit int) (all [][3]string, end error) {
	t.Helper()
	reader := framing.NewReader(src, kind, limit)
	for {
		frames, raw, err := reader.Read()
		if err != nil {
			return all, err
		}
		var joined []byte
		for _, frame := range frames {
			all, joined = append(all, [3]string{string(frame.Head), string(frame.Body), string(frame.Tail)}), frame.Append(joined)
		}
		if !bytes.Equal(joined, raw) {
			t.Fatalf("the frames are %q, but raw is %q", joined, raw)
		}
	}
}

func checkSplits(t *testing.T, data []byte, kind framing.Framing, limit int, seed uint64) {
	whole, wholeEnd := readAll(t, bytes.NewReader(data), kind, limit)
	chopped, choppedEnd := readAll(t, &choppy{data, rand.New(rand.NewPCG(seed, 0))}, kind, limit)
	if !slices.Equal(whole, chopped) || wholeEnd.Error() != choppedEnd.Error() {
		t.Fatalf("%s: one read ends in %v, and many in %v:\n%s", kind, wholeEnd, choppedEnd, cmp.Diff(whole, chopped))
	}
	var joined []byte
	for _, frame := range whole {
		joined = append(joined, strings.Join(frame[:], "")...)
		if limit > 0 && len(frame[1]) > limit+len("\r") {
			t.Fatalf("%q is over the limit of %d", frame[1], limit)
		}
	}
	if !bytes.HasPrefix(data, joined) || errors.Is(wholeEnd, io.EOF) && len(joined) < len(data) {
		t.Fatalf("%s: the frames add up to %q", kind, joined)
	}
}

func grammatical(value []byte) bool {
	return jsontext.Value(value).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// checkGrammar reports whether data is JSON.
func checkGrammar(t *testing.T, data []byte) bool {
	var m framing.Message
	m.Parse(data)
	for part := range m.Readings() {
		if !bytes.Contains(data, part.Raw) {
			t.Fatalf("the reading %q is not in the input", part.Raw)
		}
	}
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > framing.MaxDepth {
		return false // jsontext has a limit on depth, and the cursor has none
	}
	want := grammatical(data)
	if got := rawjson.Valid(data); got != want {
		t.Fatalf("Valid is %v, and jsontext says %v", got, want)
	}
	if object := want && jsontext.Value(data).Kind() == '{'; (m.Depth > 0) != object {
		t.Fatalf("Parse finds depth %d, and being an object is %v", m.Depth, object)
	}
	return want
}

func checkSplices(t *testing.T, value []byte) {
	strict, _ := rawjson.Strict(value)
	if normal := rawjson.Normal(value); !strict.IsValid() || !bytes.Equal(rawjson.Normal(normal), normal) {
		t.Fatalf("the strict form is %q, and the normal one %q", strict, normal)
	}
	mark := []byte(`"mark"`)
	if rawjson.IsArray(value) {
		edited := rawjson.Append(rawjson.EditElements(value, func([]byte) []byte { return mark }), mark)
		if want := len(slices.Collect(rawjson.Elements(value))) + 1; !grammatical(edited) || bytes.Count(edited, mark) != want {
			t.Fatalf("want %d marks in %q", want, edited)
		}
	}
	if !rawjson.IsObject(value) {
		return
	}
	for _, key := range []string{"a", "id", "params"} {
		others := membersBut(value, key)
		set := rawjson.Set(value, mark, key)
		if !grammatical(set) || !bytes.Equal(rawjson.Get(set, key), mark) || !slices.Equal(membersBut(set, key), others) {
			t.Fatalf("setting %q gives %q", key, set)
		}
		if deep := rawjson.Set(value, mark, key, "b"); deep != nil && (!grammatical(deep) || !bytes.Equal(rawjson.Get(deep, key, "b"), mark)) {
			t.Fatalf("setting below %q gives %q", key, deep)
		}
		deleted := rawjson.Delete(set, key)
		if !grammatical(deleted) || rawjson.Get(deleted, key) != nil || !slices.Equal(membersBut(deleted, key), others) {
			t.Fatalf("deleting %q gives %q", key, deleted)
		}
	}
}

func membersBut(object []byte, but string) (members []string) {
	for key, value := range rawjson.Members(object) {
		if string(key) != but {
			members = append(members, string(key), string(value))
		}
	}
	return members
}
