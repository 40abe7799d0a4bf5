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
	// smallRecord is about the size of a short call's record.
	smallRecord = 256
	// maxIdleBuffer is the largest buffer that a writer keeps once it is empty.
	maxIdleBuffer = 1 << 20
)

// A Writer appends to a recording. Each call returns only once the operating
// system has the bytes. The first failure sticks, so a recording never has a
// hole. It is safe for concurrent use.
type Writer struct {
	namedPath string // the one that Create was given

	mu                  sync.Mutex
	maxFrames, maxBytes int64 // 0 without a limit
	recordingFile
}

// A recordingFile is the state of the file being written.
type recordingFile struct {
	path         string
	header       Header
	start        time.Time
	file         *os.File
	canBeDeleted bool // some file systems count no names, so that every file looks deleted

	buf         []byte
	committed   int64 // bytes of the records written whole
	uncommitted int64 // bytes written since
	frames      int64
	calls       int64
	facts       int64
	afterFact   bool // the last record was a fact
	err         error

	timeText, callsText cachedNumber
}

// Create starts a recording at path, or in the store if path is "". It fills in
// the header's schema and start time, and never replaces a file.
//
// If a real client's recording is deleted, its next frame starts another, which says so.
func Create(path string, header Header) (*Writer, error) {
	w := &Writer{namedPath: path}
	if err := w.open(path, header); err != nil {
		return nil, err
	}
	return w, nil
}

// open starts a file. If it cannot, it changes nothing.
func (w *Writer) open(path string, header Header) error {
	start := time.Now()
	header.SchemaID, header.StartedAt = SchemaID, start.UTC().Truncate(time.Microsecond)
	line, err := json.Marshal(header, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil && path == "" {
		path, err = storePath(header)
	}
	if err != nil {
		return err
	}
	file, err := createNew(path)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists, and a recording is never overwritten; give --record another name", path)
	} else if err != nil {
		return fmt.Errorf("cannot start the recording: %w; give --record FILE or set MCP_ARCADE_HOME to a writable folder", err)
	}
	markRunning(file)
	n, err := file.Write(append(line, '\n'))
	if err != nil {
		_ = file.Close()
		_ = os.Remove(path)
		return writeError(err)
	}
	w.recordingFile = recordingFile{path: path, header: header, start: start, file: file, canBeDeleted: hasName(file), committed: int64(n)}
	return nil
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
func (w *Writer) Path() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.path
}

// Frames appends frames, small ones in a single write.
func (w *Writer) Frames(frames ...Frame) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(frames) == 0 {
		return w.err
	}
	w.replaceIfDeleted()
	if err := w.checkLimit(); err != nil {
		return err
	}
	if cap(w.buf) < len(frames)*smallRecord {
		// Growing it by append would leave several times its size as garbage.
		w.buf = make([]byte, 0, 2*len(frames)*smallRecord)
	}
	now := time.Since(w.start)
	for i := range frames {
		w.appendFrame(&frames[i], now)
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
	return w.writeFact(members[1:])
}

// writeFact appends a record with these members, which end in its closing brace.
func (w *Writer) writeFact(members []byte) error {
	w.facts++
	w.afterFact = true
	w.openRecord(time.Since(w.start))
	w.buf = append(append(append(w.buf, ','), members...), '\n')
	return w.commit()
}

// Close writes the end mark, which nothing can follow. It returns the first error that the writer met.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	err := w.writeFact([]byte(`"end":true}`))
	if closeErr := w.file.Close(); err == nil && closeErr != nil {
		err = writeError(closeErr)
	}
	if w.err == nil {
		w.err = fs.ErrClosed
	}
	return err
}

// openRecord starts each record with the running counts, so that a gap shows
// and the last record alone sums up the file.
func (w *Writer) openRecord(now time.Duration) {
	w.buf = strconv.AppendInt(append(w.buf, `{"seq":`...), w.frames, 10)
	w.buf = append(append(w.buf, `,"t_us":`...), w.timeText.format(now.Microseconds())...)
	w.buf = append(append(w.buf, `,"calls":`...), w.callsText.format(w.calls)...)
	if w.afterFact { // the frames after the next would only repeat the count
		w.buf = strconv.AppendInt(append(w.buf, `,"facts":`...), w.facts, 10)
	}
}

// A cachedNumber keeps the text of a number that often repeats.
type cachedNumber struct {
	n    int64
	text []byte
}

func (c *cachedNumber) format(n int64) []byte {
	if n != c.n || c.text == nil {
		c.n, c.text = n, strconv.AppendInt(c.text[:0], n, 10)
	}
	return c.text
}

func (w *Writer) appendFrame(f *Frame, now time.Duration) {
	m := f.Message
	if m == nil {
		m = new(framing.Message)
		m.Parse(f.Body)
	}
	w.frames++
	if f.From == SeatSide && m.Is(mcp.CallTool) {
		w.calls++
	}
	w.openRecord(now)
	w.afterFact = false
	if f.Action == Answered {
		w.appendWord(`,"from":"house","to":"`, f.From.Other().String())
	} else {
		w.appendWord(`,"from":"`, f.From.String())
	}
	w.appendWord(`,"action":"`, f.Action.String())
	if f.Conn != 0 {
		w.buf = strconv.AppendInt(append(w.buf, `,"conn":`...), int64(f.Conn), 10)
	}
	if f.Whole {
		w.buf = strconv.AppendInt(append(w.buf, `,"http":`...), int64(f.Status), 10)
	}
	if f.Reason != "" {
		w.appendText("reason", []byte(f.Reason))
	}
	if len(f.Head) > 0 {
		w.appendText("head", f.Head)
	}
	if string(f.Tail) != usualTail(f) {
		w.appendText("tail", f.Tail)
	}
	w.appendBody("msg", f.Body, m)
	if f.Action == Rewritten {
		var rewrite framing.Message
		rewrite.Parse(f.Rewrite)
		w.appendBody("sent", f.Rewrite, &rewrite)
	}
	w.buf = append(w.buf, "}\n"...)
}

func usualTail(f *Frame) string {
	if len(f.Head) > 0 || f.Whole {
		return ""
	}
	return "\n"
}

func (w *Writer) appendWord(prefix, word string) {
	w.buf = append(append(append(w.buf, prefix...), word...), '"')
}

// appendBody stores a plain message as it is, under key. Anything that a JSON tool
// would not hand back intact goes under key_text or key_base64.
func (w *Writer) appendBody(key string, body []byte, m *framing.Message) {
	plain := m.Odd == "" && m.Depth <= inlineDepth && len(m.Raw) == len(body) && bytes.IndexByte(body, '\n') < 0
	if !plain || !utf8.Valid(body) {
		w.appendText(key+"_text", body)
		return
	}
	w.appendKey(key)
	if len(body) < directSize {
		w.buf = append(w.buf, body...)
		return
	}
	w.flush()
	w.write(body)
}

// appendText stores bytes as a string, or in base64 under a key that says so if they are not UTF-8.
// It goes piece by piece, since escaping can make a large frame six times larger.
func (w *Writer) appendText(key string, text []byte) {
	const pieceSize = 48 << 10 // a multiple of 3, so that base64 pads only the last piece
	valid := utf8.Valid(text)
	if !valid {
		key = strings.TrimSuffix(key, "_text") + "_base64"
	}
	w.appendKey(key)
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
		text = text[n:]
		if len(text) > 0 {
			w.flush()
		}
	}
	w.buf = append(w.buf, '"')
}

func (w *Writer) appendKey(key string) {
	w.buf = append(append(append(w.buf, `,"`...), key...), `":`...)
}

func (w *Writer) write(b []byte) {
	if w.err != nil || len(b) == 0 {
		return
	}
	n, err := w.file.Write(b)
	w.uncommitted += int64(n)
	if err != nil {
		w.err = writeError(err)
		// What was written of this call never crossed. If it stays, it reads as a torn tail.
		_ = w.file.Truncate(w.committed)
	}
}

func (w *Writer) flush() {
	w.write(w.buf)
	w.buf = w.buf[:0]
	if cap(w.buf) > maxIdleBuffer {
		w.buf = nil
	}
}

func (w *Writer) commit() error {
	w.flush()
	w.committed, w.uncommitted = w.committed+w.uncommitted, 0
	return w.err
}

func writeError(err error) error {
	return fmt.Errorf("cannot write the recording: %w; free some space, or record elsewhere with --record", err)
}
