package recorder

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// Stored returns the paths of the recordings in the store, oldest first.
func Stored() ([]string, error) {
	dir, err := StoreDir()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the store: %w", err)
	}
	var paths []string
	for _, entry := range entries {
		if entry.Type().IsRegular() && strings.HasSuffix(entry.Name(), Extension) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, nil
}

// A Summary is what the two ends of a recording tell.
type Summary struct {
	Header
	Path     string
	Client   string // as it named itself, or ""
	Calls    int64
	Size     int64
	Modified time.Time
	Running  bool
	// Last is the time of the last record. It is zero if the file's last line does not tell.
	Last time.Time
}

// Summarize reads a recording's first few records and its last whole one.
func Summarize(path string) (Summary, error) {
	file, err := os.Open(path)
	if err != nil {
		return Summary{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Summary{}, err
	}
	s := Summary{Path: path, Size: info.Size(), Modified: info.ModTime(), Running: Running(file)}
	const maxBytes = 16 << 20 // room for a header that holds a baseline
	buffer, _ := summaryBuffers.Get().(*bufio.Reader)
	if buffer == nil {
		buffer = bufio.NewReaderSize(nil, readerBuffer)
	}
	defer summaryBuffers.Put(buffer)
	buffer.Reset(pageReader{io.NewSectionReader(file, 0, maxBytes)})
	reader, err := NewReader(buffer)
	if err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	s.Header, s.Client = reader.Header, clientName(reader)
	counts, unended, err := lastCounts(file, s.Size)
	if err != nil {
		return s, err
	}
	for _, line := range [][]byte{counts, unended} {
		stamp := rawjson.Get(line, "t_us")
		micros, err := parseCount(stamp)
		if at := s.StartedAt.Add(time.Duration(micros) * time.Microsecond); err == nil && stamp != nil && at.After(s.Last) {
			s.Last = at
		}
	}
	s.Calls, err = parseCount(rawjson.Get(counts, "calls"))
	return s, err
}

// A summary wants a few lines of each of thousands of files, so it reads a page at a time, into a buffer that it keeps.
const pageSize = 2 << 10

var summaryBuffers sync.Pool

type pageReader struct{ io.Reader }

func (r pageReader) Read(p []byte) (int, error) { return r.Reader.Read(p[:min(len(p), pageSize)]) }

// clientName looks among the seat's first frames.
func clientName(reader *Reader) string {
	const maxFrames = 8
	for record, err := reader.Next(); err == nil && record.Seq <= maxFrames; record, err = reader.Next() {
		if record.Fact == nil && record.Frame.From == SeatSide {
			var m framing.Message
			m.Parse(record.Frame.Body)
			if name := rawjson.Text(mcp.ClientHello(&m).Info, "name"); name != "" {
				return name
			}
		}
	}
	return ""
}

// lastCounts reads the start of the last whole line, and of what follows that.
func lastCounts(file io.ReaderAt, size int64) (counts, unended []byte, err error) {
	const countsSize = 128
	end, err := lineStart(file, size)
	if err != nil || end == 0 {
		return nil, nil, err
	}
	start, err := lineStart(file, end-1)
	if err != nil {
		return nil, nil, err
	}
	counts, unended = make([]byte, min(countsSize, end-start)), make([]byte, min(countsSize, size-end))
	_, countsErr := file.ReadAt(counts, start)
	_, err = file.ReadAt(unended, end)
	return counts, unended, errors.Join(countsErr, err)
}

// lineStart is the offset after the last line feed that comes before end.
func lineStart(file io.ReaderAt, end int64) (int64, error) {
	for size := int64(256); end > 0; size = min(8*size, readerBuffer) {
		chunk := make([]byte, min(size, end))
		end -= int64(len(chunk))
		if _, err := file.ReadAt(chunk, end); err != nil {
			return 0, err
		}
		if i := bytes.LastIndexByte(chunk, '\n'); i >= 0 {
			return end + int64(i) + 1, nil
		}
	}
	return 0, nil
}
