package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const recordingFamily = "mcp-arcade.recording/"

// largeReceipt is the size past which a receipt's frames are left in its file.
const largeReceipt = 4 << 20

// A FormatError says that a file is neither a recording nor a receipt that this version reads.
type FormatError struct {
	// Code is one of json, not_an_object, schema_id, no_atoms, no_wire and malformed.
	Code   string
	reason string
}

func (e *FormatError) Error() string { return e.reason }

// Open reads a recording or a receipt. progress, if set, is told now and then
// how much of a recording has been read. The log must be closed.
func Open(path string, progress func(done, total int64)) (*Log, error) {
	return open(path, progress, limits{})
}

func open(path string, progress func(done, total int64), most limits) (*Log, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	log, err := readFile(file, progress, most)
	if err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	log.closer = file
	return log, nil
}

func readFile(file *os.File, progress func(done, total int64), most limits) (*Log, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, errors.New("it is a folder; name a recording or a receipt in it")
	}
	start := make([]byte, 4096)
	n, _ := file.ReadAt(start, 0) // a pipe gives nothing, and is read whole below
	start = start[:n]
	if !rawjson.IsUTF16(start) && strings.HasPrefix(rawjson.Text(rawjson.ToUTF8(start), "schema_id"), recordingFamily) {
		return readRecording(file, info.Size(), progress, most)
	}
	if info.Size() > largeReceipt {
		if log := streamReceipt(file, info.Size(), most); log != nil {
			return log, nil
		}
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := io.Copy(data, file); err != nil {
		return nil, err
	}
	return Read(data.Bytes())
}

// Read is Open for a file's bytes, which the log may keep. It needs no closing.
func Read(data []byte) (*Log, error) {
	data = rawjson.ToUTF8(data)
	switch schema := rawjson.Text(data, "schema_id"); {
	case strings.HasPrefix(schema, recordingFamily):
		return readRecording(bytes.NewReader(data), int64(len(data)), nil, limits{})
	case len(bytes.TrimSpace(data)) == 0:
		return nil, &FormatError{"json", "the file is empty; give a recording or a receipt"}
	case !rawjson.Valid(data):
		return nil, &FormatError{"json", "it is not a recording, and not valid JSON: " + syntaxError(data)}
	case rawjson.IsArray(bytes.TrimSpace(data)):
		return nil, &FormatError{"not_an_object", "it is a JSON array; give one receipt, or a recording with one record after another, as `jq -c '.[]'` writes them"}
	case !rawjson.IsObject(bytes.TrimSpace(data)):
		return nil, &FormatError{"not_an_object", "it is not a JSON object; give a recording or a receipt"}
	case schema == ReceiptSchemaID && !utf8.Valid(data):
		// Reading on would change its text unseen, and could make two different tools equal.
		return nil, &FormatError{"json", "it is in neither UTF-8 nor UTF-16, so its text cannot be trusted; save it again as UTF-8"}
	case schema == ReceiptSchemaID:
		return readReceipt(data)
	case strings.HasPrefix(schema, "mcp-arcade.tape/"):
		return nil, &FormatError{"schema_id", "it is a tape, which holds no evidence; give the receipt or recording that it was made from"}
	case strings.HasPrefix(schema, "mcp-arcade.bout/"):
		return nil, &FormatError{"schema_id", fmt.Sprintf("the file is %.60q, and this version reads receipts of %q; a newer mcp-arcade may read it", schema, ReceiptSchemaID)}
	case schema == "":
		return nil, &FormatError{"schema_id", "it has no schema_id, so it is neither a recording nor a receipt"}
	default:
		return nil, &FormatError{"schema_id", fmt.Sprintf("its schema_id is %.60q; give a recording (%s) or a receipt (%s)", schema, recorder.SchemaID, ReceiptSchemaID)}
	}
}

func syntaxError(data []byte) string {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var offset int64
	cause := "more follows the first value; a recording must start with its header"
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](decoder.SkipValue()); ok {
		offset, cause = syntax.ByteOffset, syntax.Err.Error()+"; was the file cut short or edited?"
	} else {
		offset = decoder.InputOffset()
	}
	return fmt.Sprintf("line %d: %s", 1+bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n")), cause)
}
