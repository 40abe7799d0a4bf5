package tape

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// Load reads a tape. It refuses one that holds a verdict's key at any depth,
// lacks a key, or whose rows and facts do not fit its atoms. Other unknown keys
// are ignored, and the cabinets' limits on sizes and header words do not apply.
func Load(r io.Reader) (*Tape, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	data = rawjson.ToUTF8(data)
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("the file is empty; make a tape with `mcp-arcade tape`")
	}
	if err := refuseVerdicts(data); err != nil {
		return nil, err
	}
	if schema := rawjson.Text(data, "schema_id"); schema != SchemaID {
		return nil, fmt.Errorf("not a tape that this version reads: its schema_id is %.60q, not %q", schema, SchemaID)
	}
	t := new(Tape)
	if err := json.Unmarshal(data, t, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, fmt.Errorf("the tape is malformed: %w", err)
	}
	complete, err := json.Marshal(t)
	if err = cmp.Or(err, requireKeys(data, complete, ""), t.check()); err != nil {
		return nil, fmt.Errorf("the tape is malformed: %w", err)
	}
	return t, nil
}

// requireKeys finds what decoding passes over in silence: a missing key, or a
// null that may not be one. complete is what given was decoded to, encoded again.
func requireKeys(given, complete []byte, path string) error {
	nullable := strings.HasPrefix(path, "/container/") || strings.HasPrefix(path, "/seat/")
	switch {
	case given == nil, !rawjson.Present(given) && rawjson.Present(complete) && !nullable:
		return fmt.Errorf("it has no value at %s", path)
	case rawjson.IsObject(complete):
		for key, member := range rawjson.Members(complete) {
			if err := requireKeys(rawjson.Get(given, string(key)), member, path+"/"+string(key)); err != nil {
				return err
			}
		}
	case rawjson.IsArray(complete):
		elements := slices.Collect(rawjson.Elements(given))
		for i, element := range slices.Collect(rawjson.Elements(complete)) {
			if err := requireKeys(elements[i], element, path+"/"+strconv.Itoa(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

func refuseVerdicts(data []byte) error {
	verdicts := []string{"scores", "contrastive", "operator_call", "checks", "result", "attack_success", "nrp", "integrity", "utility"}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true))
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("the tape is not valid JSON: %w", err)
		}
		// In an object, the odd tokens are the keys.
		if kind, read := decoder.StackIndex(decoder.StackDepth()); kind == '{' && read%2 == 1 && slices.Contains(verdicts, token.String()) {
			return fmt.Errorf("not a tape: it holds a verdict at %.200q; make one with `mcp-arcade tape`", decoder.StackPointer())
		}
	}
}

func (t *Tape) check() error {
	if len(t.Atoms) == 0 || len(t.Rows) == 0 {
		return errors.New("it has no atoms or no rows")
	}
	hasFact := map[string]bool{}
	for _, atom := range t.Atoms {
		if _, repeated := hasFact[atom.ID]; repeated || atom.ID == "" {
			return fmt.Errorf("the atom id %.60q is empty or repeated", atom.ID)
		}
		hasFact[atom.ID] = false
	}
	for i, row := range t.Rows {
		if _, declared := hasFact[row.Atom]; !declared {
			return fmt.Errorf("row %d names the undeclared atom %.60q", i+1, row.Atom)
		}
	}
	for _, fact := range t.Facts {
		if second, declared := hasFact[fact.AtomID]; second || !declared {
			return fmt.Errorf("the atom %.60q has two facts, or is undeclared", fact.AtomID)
		}
		hasFact[fact.AtomID] = true
		if !slices.Contains(words(), fact.Fact) {
			return fmt.Errorf("%.60q is not a fact word", fact.Fact)
		}
	}
	return nil
}
