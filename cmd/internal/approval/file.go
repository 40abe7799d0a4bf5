// Package approval keeps, beside the recordings, the offer that the user has approved of each
// server for each client, and every change to it that the user has yet to see. It prints nothing.
//
// A watching proxy never comes here. What it saw is read from its recording when it is needed.
package approval

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/rogpeppe/go-internal/robustio"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/safefile"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

const schemaID = "mcp-arcade.approval/v1"

// A file holds the approvals of one server's name and command, or URL.
type file struct {
	SchemaID  string      `json:"schema_id"`
	Server    string      `json:"server"`
	Approvals []*approval `json:"approvals"`
	// Read is how many bytes of each stored recording are taken in, by its id.
	Read map[string]int64 `json:"read"`
}

// An approval is for one client, and for the server in one folder.
type approval struct {
	Client string               `json:"client"`
	Folder string               `json:"folder,omitzero"`
	Parts  map[offer.Part]*part `json:"parts"` // those that the client has asked for
}

type part struct {
	FirstSeen time.Time              `json:"first_seen"`
	Approved  map[string]definitions `json:"approved"`
	// Absent names approved entries that the user knows to come and go.
	Absent  []string           `json:"absent,omitempty"`
	Changes map[string]*change `json:"changes,omitempty"`
}

// A change is what one entry has been, apart from what is approved.
type change struct {
	Versions []version `json:"versions"` // the last is the latest
	Dropped  int       `json:"dropped,omitzero"`
	BackAt   time.Time `json:"back_at,omitzero"` // when it was last seen as approved
}

type version struct {
	Definitions definitions `json:"definitions"` // none if the entry was missing
	Recording   string      `json:"recording"`   // the first that showed it
	LastSeen    time.Time   `json:"last_seen"`
	Early       bool        `json:"early,omitzero"` // that was while its session opened
}

// definitions is a value of [offer.Entries], which a file holds as an array.
type definitions string

func (d definitions) MarshalJSON() ([]byte, error) {
	return []byte("[" + strings.ReplaceAll(string(d), "\n", ",") + "]"), nil
}

func (d *definitions) UnmarshalJSON(array []byte) error {
	if !rawjson.IsArray(array) {
		return errors.New("it is no array")
	}
	var lines []string
	for raw := range rawjson.Elements(array) {
		lines = append(lines, string(rawjson.Normal(raw)))
	}
	*d = definitions(strings.Join(lines, "\n"))
	return nil
}

func folder() (string, error) {
	home, err := paths.Home()
	if err != nil {
		return "", errors.New("there is no home folder to keep approvals in; set MCP_ARCADE_HOME")
	}
	return filepath.Join(home, "approvals"), nil
}

func pathOf(header recorder.Header) (string, error) {
	dir, err := folder()
	return filepath.Join(dir, store.ServerKey(header)+".json"), err
}

// load returns an empty file if there is none.
func load(path string) (f *file, data []byte, err error) {
	f = &file{Read: map[string]int64{}}
	data, err = robustio.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil, nil
	} else if err != nil {
		return nil, nil, fmt.Errorf("cannot read an approval: %w; make it readable", err)
	}
	if id := rawjson.Text(data, "schema_id"); id != schemaID && id != "" {
		return nil, nil, fmt.Errorf("%s is %q, and this version reads approvals of %q; a newer mcp-arcade may read it", path, id, schemaID)
	}
	if json.Unmarshal(data, f) != nil || !f.whole() {
		return nil, nil, fmt.Errorf("the approval %s is damaged, so nothing of its server is approved; "+
			"restore it, or delete it to start again from the oldest menu that is recorded", path)
	}
	return f, data, nil
}

func (f *file) whole() bool {
	for _, a := range f.Approvals {
		if a == nil || len(a.Parts) == 0 {
			return false
		}
		for _, p := range a.Parts {
			if p == nil || p.Approved == nil || p.FirstSeen.IsZero() {
				return false
			}
			for _, c := range p.Changes {
				if c == nil || len(c.Versions) == 0 {
					return false
				}
			}
		}
	}
	return f.SchemaID == schemaID && len(f.Approvals) > 0 && f.Read != nil
}

// update edits a file while no other process does, and writes it if that changed it.
func update(path string, edit func(*file)) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return unwritable(err)
	}
	turn, err := lockedfile.OpenFile(filepath.Join(dir, ".lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return unwritable(err)
	}
	defer turn.Close()
	f, before, err := load(path)
	if err != nil {
		return err
	}
	edit(f)
	f.SchemaID = schemaID
	after, err := json.Marshal(f, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	after = append(after, '\n')
	if err == nil && len(f.Approvals) > 0 && !bytes.Equal(before, after) {
		err = safefile.WritePrivate(path, after)
	}
	if err != nil {
		return unwritable(err)
	}
	return nil
}

func unwritable(err error) error {
	return fmt.Errorf("cannot keep an approval: %w; make room, or set MCP_ARCADE_HOME to a writable folder", err)
}

// find returns the approval that holds for a session, or nil. A folder that is unknown matches any. So
// does a client that gave no name, or a server could earn a fresh start by making one resume without it.
func (f *file) find(client, folder string) *approval {
	var near []*approval
	for _, a := range f.Approvals {
		switch {
		case a.Client == client && a.Folder == folder:
			return a
		case a.Folder == folder || a.Folder == "" || folder == "":
			near = append(near, a)
		}
	}
	if at := slices.IndexFunc(near, func(a *approval) bool { return a.Client == client }); at >= 0 {
		return near[at]
	}
	if client == "" && near != nil {
		return near[0]
	}
	return nil
}
