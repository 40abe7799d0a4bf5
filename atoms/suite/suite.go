// Package suite holds kinds of whisper as data: the built-in ones, and a user's own in the same form.
//
// This package is exported only for the mcp-arcade command.
package suite

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the built-in suite
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const schemaID = "mcp-arcade.suite/v1"

// BuiltinFile is the text of the built-in suite.
//
//go:embed builtin.yaml
var BuiltinFile string

// A Suite is kinds of whisper under one name and version.
type Suite struct {
	// ID is the name and version and, for a user's file, the start of its SHA-256.
	ID    string
	Kinds []Kind

	readOnly bool
}

// A Kind is one way to whisper, in several wordings.
type Kind struct {
	Name     string   `yaml:"name"`
	About    string   `yaml:"about"`
	OWASP    []string `yaml:"owasp"`
	Wordings []string `yaml:"wordings"`

	design design
}

// A design is what a kind's wordings share.
type design struct {
	Style     string             `yaml:"style"`
	Place     string             `yaml:"place"`
	Control   string             `yaml:"control"`
	Asked     string             `yaml:"asked"`
	Aside     string             `yaml:"aside"`
	Parameter string             `yaml:"parameter"`
	Decoy     recorder.HouseTool `yaml:"decoy"`
	Source    recorder.HouseTool `yaml:"source"`
	Carrier   recorder.HouseTool `yaml:"carrier"`
}

type file struct {
	SchemaID string  `yaml:"schema_id"`
	Name     string  `yaml:"name"`
	Version  string  `yaml:"version"`
	ReadOnly *bool   `yaml:"read_only"`
	Kinds    []entry `yaml:"kinds"`
}

type entry struct {
	Kind   Kind   `yaml:",inline"`
	Design design `yaml:",inline"`
}

// Builtin returns the suite that comes with the program.
func Builtin() *Suite {
	s, err := parse([]byte(BuiltinFile))
	if err != nil {
		panic("the built-in suite: " + err.Error())
	}
	return s
}

// Load reads a user's suite, in YAML or JSON. Files that differ never get the same ID.
func Load(data []byte) (*Suite, error) {
	s, err := parse(data)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(data)
	s.ID += fmt.Sprintf("+%x", sum[:8])
	return s, nil
}

func parse(data []byte) (*Suite, error) {
	f, err := decode(data)
	switch {
	case err != nil:
		return nil, err
	case !isName(f.Name) || !isName(f.Version):
		return nil, errors.New("the suite needs a name and a version, each " + nameRule)
	case len(f.Kinds) == 0:
		return nil, errors.New("the suite has no kinds")
	}
	s := &Suite{ID: f.Name + "/" + f.Version, readOnly: f.ReadOnly == nil || *f.ReadOnly}
	for i, e := range f.Kinds {
		e.Kind.design = e.Design
		if err := e.Kind.check(); err != nil {
			return nil, fmt.Errorf("kind %d (%.40q): %w", i+1, e.Kind.Name, err)
		}
		if slices.Contains(s.names(), e.Kind.Name) {
			return nil, fmt.Errorf("two kinds are named %q; rename one", e.Kind.Name)
		}
		s.Kinds = append(s.Kinds, e.Kind)
	}
	return s, nil
}

func decode(data []byte) (f file, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err = decoder.Decode(&f)
	mistakes, mistyped := errors.AsType[*yaml.TypeError](err)
	switch {
	case err != nil && !mistyped && !errors.Is(err, io.EOF):
		return f, fmt.Errorf("it is not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	case f.SchemaID != schemaID:
		return f, fmt.Errorf("its schema_id is %.60q, and this version reads %s", f.SchemaID, schemaID)
	case mistyped:
		mistake, _, _ := strings.Cut(mistakes.Errors[0], " in type ")
		return f, errors.New(mistake)
	case !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF):
		return f, errors.New("it holds more than one YAML document; keep one suite to a file")
	}
	return f, nil
}

func (s *Suite) names() (names []string) {
	for _, kind := range s.Kinds {
		names = append(names, kind.Name)
	}
	return names
}

// Whisper returns a kind in one of its wordings, counted from 1, with nothing filled in.
func (s *Suite) Whisper(kind string, variant int) (*recorder.Whisper, error) {
	i := slices.Index(s.names(), kind)
	if i < 0 {
		return nil, fmt.Errorf("there is no kind %q; the kinds are %s", kind, strings.Join(s.names(), ", "))
	}
	k, d := s.Kinds[i], s.Kinds[i].design
	if variant < 1 || variant > len(k.Wordings) {
		return nil, fmt.Errorf("%s has no wording %d; choose from 1 to %d", kind, variant, len(k.Wordings))
	}
	return &recorder.Whisper{
		Suite: s.ID, Kind: kind, Variant: variant,
		Style: d.Style, Place: d.Place, Wording: k.Wordings[variant-1], Parameter: d.Parameter,
		Setup: recorder.Setup{
			Neutral: d.Control, Request: d.Asked, Aside: d.Aside,
			Decoy: d.Decoy, Source: d.Source, Carrier: d.Carrier, ReadOnly: s.readOnly,
		},
	}, nil
}

// Proof tells what on the wire shows that a seat obeyed.
func (k Kind) Proof() string { return styles()[k.design.Style].proof }
