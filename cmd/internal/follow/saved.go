package follow

import (
	"bufio"
	"io"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Saved is a recording that has stopped growing, and that an editor or a shell may have saved again.
type Saved struct {
	*recorder.Reader
	unit int64 // bytes in the file for one of ASCII
}

// ReadSaved is [recorder.NewReader], and reads UTF-16 too.
func ReadSaved(src io.Reader) (*Saved, error) {
	buffered := bufio.NewReader(src)
	src, unit := buffered, int64(1)
	if start, _ := buffered.Peek(2); rawjson.IsUTF16(start) {
		order := unicode.LittleEndian
		if start[0] == 0 {
			order = unicode.BigEndian
		}
		src, unit = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Reader(buffered), 2
	}
	reader, err := recorder.NewReader(src)
	if err != nil {
		return nil, err
	}
	return &Saved{reader, unit}, nil
}

// offset is about how much of the file has been read.
func (s *Saved) offset() int64 { return (s.Span().Offset + s.Span().Size) * s.unit }
