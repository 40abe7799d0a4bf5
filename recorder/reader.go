package recorder

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// A Reader yields the records of a recording in UTF-8. It puts up with a byte
// order mark, CRLF, blank lines and re-indented records. A file cut short
// yields every whole record; damage before the end is an error.
type Reader struct {
	Header Header

	src        *bufio.Reader
	longRecord []byte // holds a record that does not fit src's buffer
	sum        hash.Hash
	line       int // lines consumed
	offset     int64
	span       Span
	record     Record
	seq        int64
	facts      int64
	ended      bool
	cut        bool
}

const readerBuffer = 64 << 10

// A Span is where a record lies in its file.
type Span struct{ Offset, Size int64 }

// NewReader reads the header.
func NewReader(src io.Reader) (*Reader, error) {
	r := &Reader{src: bufio.NewReaderSize(src, readerBuffer), sum: sha256.New()}
	if start, _ := r.src.Peek(len(rawjson.ByteOrderMark)); string(start) == rawjson.ByteOrderMark {
		skipped, _ := r.src.Discard(len(start))
		r.offset = int64(skipped)
	}
	err := r.read(r.parseHeader)
	switch {
	case errors.Is(err, io.EOF):
		return nil, errors.New("the recording ends before its header does: the session never started")
	case r.Header.SchemaID != SchemaID && r.Header.SchemaID != "":
		return nil, fmt.Errorf("the file is %q, and this version reads recordings of %q; a newer mcp-arcade may read it",
			r.Header.SchemaID, SchemaID)
	case err != nil:
		return nil, err
	}
	return r, nil
}

func (r *Reader) parseHeader(text []byte) error {
	r.Header = Header{SchemaID: rawjson.Text(text, "schema_id")}
	if err := json.Unmarshal(text, &r.Header); err != nil {
		return err
	}
	if r.Header.SchemaID == "" || r.Header.Mode != Bout && r.Header.Mode != Proxied {
		return errors.New("it is not a recording's header")
	}
	return nil
}

// Next returns the next record, valid until the next call, or io.EOF after the last whole one.
func (r *Reader) Next() (*Record, error) {
	if err := r.read(r.record.Parse); err != nil {
		return nil, err
	}
	if r.record.Fact == nil {
		r.seq++
	} else {
		r.facts++
	}
	switch {
	case r.ended:
		return nil, damaged(r.line, errors.New("it follows the end mark"))
	case r.record.Seq != r.seq:
		return nil, damaged(r.line, fmt.Errorf("its seq is %d where %d is due, so frames were removed, added or moved", r.record.Seq, r.seq))
	case r.record.facts != 0 && r.record.facts != r.facts:
		return nil, damaged(r.line, fmt.Errorf("it counts %d facts where there are %d, so a line such as a fault or an exit was removed, added or moved", r.record.facts, r.facts))
	}
	r.ended = r.record.Fact != nil && r.record.Fact.End
	return &r.record, nil
}

// Span is where the last record lies or, once Cut is true, the torn one.
func (r *Reader) Span() Span { return r.span }

// Ended reports whether the end mark has been read.
func (r *Reader) Ended() bool { return r.ended }

// Cut reports whether the file stopped in the middle of a record.
func (r *Reader) Cut() bool { return r.cut }

// SHA256 is the digest of what has been read. It is that of the file as it was
// written, whatever line ends or indentation the file has gained since.
func (r *Reader) SHA256() string { return hex.EncodeToString(r.sum.Sum(nil)) }

func damaged(line int, cause error) error {
	return fmt.Errorf("the recording is damaged at line %d: %w; restore it, or keep the lines before that one", line, cause)
}

// read finds the next record's text and hands it to parse.
func (r *Reader) read(parse func([]byte) error) error {
	var line []byte
	var err error
	for len(bytes.TrimSpace(line)) == 0 {
		if err != nil {
			return err
		}
		r.span.Offset = r.offset
		line, err = r.readLine(r.longRecord[:0])
	}
	first := r.line
	text := bytes.TrimSpace(bytes.TrimRight(line, "\x00"))
	if string(text) == "{" {
		line, err = r.readIndented(line)
		text = Compact(line)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	r.span.Size = int64(len(line))
	parseErr := parse(text)
	if !utf8.Valid(text) { // the writer puts such bytes in base64
		parseErr = errors.New("it is not UTF-8 (if an editor changed the encoding, save it again as UTF-8)")
	}
	switch {
	case parseErr == nil:
		r.sum.Write(text)
		if err == nil || r.record.Fact != nil && r.record.Fact.End {
			r.sum.Write(lineFeed)
		}
		return nil
	case !r.ended && isTorn(text) && r.atEnd():
		r.sum.Write(line)
		r.cut = true
		return io.EOF
	}
	return damaged(first, parseErr)
}

// readLine appends a line to prefix, with its ending. A short line after an empty prefix is not copied.
func (r *Reader) readLine(prefix []byte) ([]byte, error) {
	r.line++
	for {
		part, err := r.src.ReadSlice('\n')
		r.offset += int64(len(part))
		full := errors.Is(err, bufio.ErrBufferFull)
		if len(prefix) == 0 && !full {
			return part, err
		}
		prefix = append(prefix, part...)
		r.longRecord = prefix
		if !full {
			return prefix, err
		}
	}
}

// readIndented reads on to the brace that closes a record laid out over many lines.
func (r *Reader) readIndented(open []byte) (text []byte, err error) {
	text = append(r.longRecord[:0], open...)
	for err == nil {
		from := len(text)
		text, err = r.readLine(text)
		if bytes.HasPrefix(text[from:], []byte("}")) && rawjson.Valid(text) {
			break
		}
	}
	return text, err
}

// atEnd reports whether only white space remains, or the zeros that a crash can leave.
func (r *Reader) atEnd() bool {
	for {
		c, err := r.src.ReadByte()
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		if c > ' ' {
			return false
		}
	}
}

// isTorn reports whether text is the start of a record rather than something else.
func isTorn(text []byte) bool {
	text = bytes.TrimRight(text, "\x00")
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return len(text) == 0 || rawjson.IsObject(text) && errors.Is(decoder.SkipValue(), io.ErrUnexpectedEOF)
}

// Compact undoes the indentation of a record, as cut from a file by its Span.
func Compact(record []byte) []byte {
	record = bytes.TrimSpace(record)
	if !bytes.Contains(record, lineFeed) {
		return record
	}
	compact := jsontext.Value(record).Clone()
	if compact.Compact() != nil {
		return record
	}
	return compact
}
