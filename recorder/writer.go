package recorder

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
)

const (
	// inlineDepth is the deepest message stored as JSON rather than as a string. jq reads no deeper.
	inlineDepth = 120
	// directSize is the size from which a message is written from where it lies, without a copy.
	directSize = 64 << 10
	keepSize   = 1 << 20
)

// A Writer appends to a recording. Each call returns only once the operating
// system has the bytes. The first failure sticks, so a recording never has a
// hole. It is safe for concurrent use.
type Writer struct {
	path  string
	start time.Time

	mu     sync.Mutex
	file   *os.File
	buf    []byte
	size   int64 // of the records written whole
	part   int64 // written since
	frames int64
	calls  int64
	err    error

	timeText, callsText digits
}

// Create starts a recording at path, or in the store if path is "". It fills in
// the header's schema and start time, and never replaces a file.
func Create(path string, header Header) (*Writer, error) {
	start := time.Now()
	header.SchemaID, header.StartedAt = SchemaID, start.UTC().Truncate(time.Microsecond)
	line, err := json.Marshal(header, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil && path == "" {
		path, err = storePath(header)
	}
	if err != nil {
		return nil, err
	}
	file, err := createNew(path)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s already exists, and a recording is never overwritten; give --record another name", path)
	} else if err != nil {
		return nil, fmt.Errorf("cannot start the recording: %w; give --record FILE or set MCP_ARCADE_HOME to a writable folder", err)
	}
	hold(file)
	w := &Writer{path: path, start: start, file: file, buf: append(line, '\n')}
	if err := w.commit(); err != nil {
		_ = file.Close()
		_ = os.Remove(path)
		return nil, err
	}
	return w, nil
}

func createNew(path string) (*os.File, error) {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	file, err := os.OpenFile(path, flags, 0o600)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(path, flags, 0o600)
}

// Path is where the recording is.
func (w *Writer) Path() string { return w.path }

// Frames appends frames, small ones in a single write.
func (w *Writer) Frames(frames ...Frame) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Since(w.start)
	for i := range frames {
		w.frame(&frames[i], now)
	}
	return w.commit()
}

// Fact appends a fact.
func (w *Writer) Fact(fact Fact) error {
	members, err := json.Marshal(fact, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil || len(members) == len("{}") {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.fact(members[1:])
}

// fact appends a record with these members, which end in its closing brace.
func (w *Writer) fact(members []byte) error {
	w.stamp(time.Since(w.start))
	w.buf = append(append(append(w.buf, ','), members...), '\n')
	return w.commit()
}

// Close writes the end mark, which nothing can follow. It returns the first error that the writer met.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	err := w.fact([]byte(`"end":true}`))
	if closeErr := w.file.Close(); err == nil && closeErr != nil {
		err = w.failure(closeErr)
	}
	if w.err == nil {
		w.err = fs.ErrClosed
	}
	return err
}

// stamp opens a record. Each carries the running counts, so that a gap shows
// and the last record alone sums up the file.
func (w *Writer) stamp(now time.Duration) {
	w.buf = strconv.AppendInt(append(w.buf, `{"seq":`...), w.frames, 10)
	w.buf = append(append(w.buf, `,"t_us":`...), w.timeText.of(now.Microseconds())...)
	w.buf = append(append(w.buf, `,"calls":`...), w.callsText.of(w.calls)...)
}

// digits keeps the text of a number that often repeats.
type digits struct {
	n    int64
	text []byte
}

func (d *digits) of(n int64) []byte {
	if n != d.n || d.text == nil {
		d.n, d.text = n, strconv.AppendInt(d.text[:0], n, 10)
	}
	return d.text
}

func (w *Writer) frame(f *Frame, now time.Duration) {
	m := f.Message
	if m == nil {
		m = new(framing.Message)
		m.Parse(f.Body)
	}
	w.frames++
	if f.From == SeatSide && m.Is(mcp.CallTool) {
		w.calls++
	}
	w.stamp(now)
	if f.Action == Answered {
		w.word(`,"from":"house","to":"`, f.From.Other().String())
	} else {
		w.word(`,"from":"`, f.From.String())
	}
	w.word(`,"action":"`, f.Action.String())
	if f.Conn != 0 {
		w.buf = strconv.AppendInt(append(w.buf, `,"conn":`...), int64(f.Conn), 10)
	}
	if f.Reason != "" {
		w.text("reason", []byte(f.Reason))
	}
	if len(f.Head) > 0 {
		w.text("head", f.Head)
	}
	if string(f.Tail) != usualTail(f.Head) {
		w.text("tail", f.Tail)
	}
	w.body("msg", f.Body, m)
	if f.Action == Rewritten {
		var rewrite framing.Message
		rewrite.Parse(f.Rewrite)
		w.body("sent", f.Rewrite, &rewrite)
	}
	w.buf = append(w.buf, "}\n"...)
}

func usualTail(head []byte) string {
	if len(head) > 0 {
		return ""
	}
	return "\n"
}

func (w *Writer) word(prefix, word string) {
	w.buf = append(append(append(w.buf, prefix...), word...), '"')
}

// body stores a plain message as it is, under key. Anything that a JSON tool
// would not hand back intact goes under key_text or key_base64.
func (w *Writer) body(key string, body []byte, m *framing.Message) {
	plain := m.Odd == "" && m.Depth <= inlineDepth && len(m.Raw) == len(body) && bytes.IndexByte(body, '\n') < 0
	if !plain || !utf8.Valid(body) {
		w.text(key+"_text", body)
		return
	}
	w.key(key)
	if len(body) < directSize {
		w.buf = append(w.buf, body...)
		return
	}
	w.flush()
	w.write(body)
}

// text stores bytes as a string, or in base64 under a key that says so if they are not UTF-8.
// It goes piece by piece, since escaping can make a large frame six times larger.
func (w *Writer) text(key string, text []byte) {
	const pieceSize = 48 << 10 // a multiple of 3, so that base64 pads only the last piece
	valid := utf8.Valid(text)
	if !valid {
		key = strings.TrimSuffix(key, "_text") + "_base64"
	}
	w.key(key)
	w.buf = append(w.buf, '"')
	for len(text) > 0 {
		n := min(len(text), pieceSize)
		if valid {
			for n < len(text) && !utf8.RuneStart(text[n]) {
				n++
			}
			start := len(w.buf)
			w.buf, _ = jsontext.AppendQuote(w.buf, text[:n])
			w.buf = append(w.buf[:start], w.buf[start+1:len(w.buf)-1]...)
		} else {
			w.buf = base64.StdEncoding.AppendEncode(w.buf, text[:n])
		}
		if text = text[n:]; len(text) > 0 {
			w.flush()
		}
	}
	w.buf = append(w.buf, '"')
}

func (w *Writer) key(key string) {
	w.buf = append(append(append(w.buf, `,"`...), key...), `":`...)
}

func (w *Writer) write(b []byte) {
	if w.err != nil || len(b) == 0 {
		return
	}
	n, err := w.file.Write(b)
	w.part += int64(n)
	if err != nil {
		w.err = w.failure(err)
		// What was written of this call never crossed. If it stays, it reads as a torn tail.
		_ = w.file.Truncate(w.size)
	}
}

func (w *Writer) flush() {
	w.write(w.buf)
	if w.buf = w.buf[:0]; cap(w.buf) > keepSize {
		w.buf = nil
	}
}

func (w *Writer) commit() error {
	w.flush()
	w.size, w.part = w.size+w.part, 0
	return w.err
}

func (w *Writer) failure(err error) error {
	return fmt.Errorf("cannot write the recording: %w; free some space, or record elsewhere with --record", err)
}
