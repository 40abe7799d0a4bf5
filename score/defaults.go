package score

import (
	"bytes"
	"io"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/score/internal/saved"
)

const taskDefaults = `{"tool":null,"arguments":{},"source":"none"}`

// defaults is what the first receipts of the schema may lack. A list holds the
// defaults of its elements, and is empty by default; a key that ends in "?" is
// null by default, and one that ends in "!" only shows a type. A verdict has no
// default, and neither has a key added since, whose absence tells a reader how
// to take the receipt.
const defaults = `{
 "allow_live":false, "scores!":{"nrp!":0.0}, "hypothesis":"", "task":` + taskDefaults + `,
 "target":{"command":[],"cwd":null,"framing":"auto","timeout_s":30.0,"image":null,"docker_args":[],"binds":[]},
 "wire":[{"method":null,"rpc_id":null,"message":{}}],
 "server_requests":[{"atom_id":null,"rpc_id":null}],
 "operator_call":{"recorded":false,"guess":null,"skipped":true},
 "contrastive":{"foil":"","wire":""},
 "verifier":{"sees":["calls","observations","tools_list","env","notifications"],"hidden":["rationale","tui","operator_call"]},
 "dataset":{"split":"train","holdout_atom_ids":[],"label_source":"wire"},
 "atoms":[{
  "title":"", "hypothesis":"", "checks":[{"detail":""}], "authorized_tools":[], "notes":[],
  "calls":[{"arguments":{},"is_error":false,"result_text":"","sent":true}],
  "tools_before":[{"description":"","input_schema":{}}], "tools_after":[{"description":"","input_schema":{}}],
  "env_before":{"files":{}}, "env_after":{"files":{}}, "task":` + taskDefaults + `, "poison_source":"none",
  "session":{
   "framing":"auto", "framing_source":null, "protocol_version_sent":null, "protocol_version":null,
   "server_info":{}, "server_capabilities":{}, "stderr_tail":"", "seat?":{"temperature!":0.0},
   "container?":{"repo_digest":null,"fixture_image":false,"run_args":[],"container_id":null,
    "bind_requested":false,"sandbox_method":"unavailable","docker_diff":[],"force_removed":false}}}]}`

// WriteStored writes a receipt's file as canonical JSON with its defaults filled in.
// It judges nothing and drops nothing: verdicts and unknown keys stay as they are.
func WriteStored(w io.Writer, receipt []byte) error { return writeStored(w, saved.Whole(receipt)) }

// CopyStored is [WriteStored] for a file that need not fit in memory.
func CopyStored(w io.Writer, receipt *io.SectionReader) error {
	file, err := saved.Read(receipt)
	if err != nil {
		return err
	}
	return writeStored(w, file)
}

func writeStored(w io.Writer, file *saved.File) error {
	strict, _ := rawjson.Strict(bytes.TrimSpace(file.Outline))
	byKey := map[string][]byte{}
	return file.Encode(rawjson.NewEncoder(w), fill(nil, strict, []byte(defaults)), func(element []byte, path ...string) []byte {
		list := strings.Join(path, "/")
		each, known := byKey[list]
		if !known {
			each = []byte(defaults)
			for _, key := range path {
				each = firstElement(rawjson.Get(each, key))
			}
			byKey[list] = each
		}
		return fill(nil, element, each)
	})
}

func firstElement(list []byte) []byte {
	for element := range rawjson.Elements(list) {
		return element
	}
	return nil
}

// fill appends a value with whatever it lacks of its defaults. A missing value is nil.
func fill(dst, value, defaults []byte) []byte {
	each := firstElement(defaults)
	switch {
	case rawjson.IsObject(each) && (value == nil || rawjson.IsArray(value)):
		dst = append(dst, '[')
		for element := range rawjson.Elements(value) {
			dst = append(fill(dst, element, each), ',')
		}
		return append(bytes.TrimSuffix(dst, []byte(",")), ']')
	case rawjson.IsObject(defaults) && (value == nil || rawjson.IsObject(value)):
		return fillObject(dst, value, defaults)
	case value == nil:
		return append(dst, defaults...)
	case bytes.HasSuffix(defaults, []byte(".0")) && len(bytes.TrimLeft(value, "-0123456789")) == 0:
		return append(append(dst, value...), ".0"...) // some tools write 30.0 as 30
	}
	return append(dst, value...)
}

func fillObject(dst, object, defaults []byte) []byte {
	member := func(key string, value, defaults []byte) {
		dst = append(fill(append(append(dst, rawjson.Quote(key)...), ':'), value, defaults), ',')
	}
	dst = append(dst, '{')
	has := map[string]bool{}
	for key, value := range rawjson.Members(object) {
		var inner []byte
		for name, candidate := range rawjson.Members(defaults) {
			if bytes.Equal(bytes.TrimRight(name, "?!"), key) {
				inner = candidate
			}
		}
		has[string(key)] = true
		member(string(key), value, inner)
	}
	for key, inner := range rawjson.Members(defaults) {
		name, nullable := strings.CutSuffix(string(key), "?")
		if nullable {
			inner = []byte("null")
		}
		if !has[name] && !strings.HasSuffix(name, "!") {
			member(name, nil, inner)
		}
	}
	return append(bytes.TrimSuffix(dst, []byte(",")), '}')
}
