// Package saved reads a receipt's file as it is stored, with its long lists left in the file.
package saved

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// A File is a JSON document, of which some lists may be read only on demand:
// those at its top level but for the atoms, and each atom's calls.
type File struct {
	// Outline is the document in UTF-8, with [] for each list that was left.
	Outline []byte
	// Bytes is the file itself if it is held whole, and then no list was left.
	Bytes []byte

	file  *io.SectionReader
	lists []list
}

type list struct {
	atom         int // its index, or top
	key          string
	offset, size int64
}

const top = -1

// Whole is the file of these bytes.
func Whole(data []byte) *File { return &File{Outline: rawjson.ToUTF8(data), Bytes: data} }

// Read leaves the lists of a strictly valid object in UTF-8, and holds anything else whole.
func Read(file *io.SectionReader) (*File, error) {
	f := &File{file: file}
	d := jsontext.NewDecoder(io.NewSectionReader(file, 0, file.Size()))
	if d.PeekKind() == '{' && f.readObject(d, top) == nil {
		if _, err := d.ReadToken(); errors.Is(err, io.EOF) {
			return f, nil
		}
	}
	data := make([]byte, file.Size())
	_, err := io.ReadFull(io.NewSectionReader(file, 0, file.Size()), data)
	return Whole(data), err
}

func (f *File) readObject(d *jsontext.Decoder, atom int) error {
	return f.readEach(d, '}', func(int) error {
		name, err := d.ReadToken()
		if err != nil {
			return err
		}
		key := name.String()
		if utf8.RuneCountInString(key) != len(key) {
			return errors.New("an encoder sorts keys beside a list by their bytes, which is canonical only in ASCII")
		}
		f.Outline = append(append(f.Outline, rawjson.Quote(key)...), ':')
		switch {
		case d.PeekKind() != '[', atom != top && key != "calls":
			return f.readValue(d)
		case key == "atoms":
			return f.readAtoms(d)
		}
		if _, err := d.ReadToken(); err != nil {
			return err
		}
		start := d.InputOffset() - 1
		for err == nil && d.PeekKind() != ']' {
			_, err = d.ReadValue()
		}
		if err == nil {
			_, err = d.ReadToken()
		}
		f.Outline, f.lists = append(f.Outline, "[]"...), append(f.lists, list{atom, key, start, d.InputOffset() - start})
		return err
	})
}

func (f *File) readAtoms(d *jsontext.Decoder) error {
	return f.readEach(d, ']', func(atom int) error {
		if d.PeekKind() == '{' {
			return f.readObject(d, atom)
		}
		return f.readValue(d)
	})
}

// readEach copies the punctuation of an object or an array, and calls read for each thing in it.
func (f *File) readEach(d *jsontext.Decoder, end jsontext.Kind, read func(index int) error) error {
	begin, err := d.ReadToken()
	if err != nil {
		return err
	}
	f.Outline = append(f.Outline, byte(begin.Kind()))
	for i := 0; d.PeekKind() != end; i++ {
		if err := read(i); err != nil {
			return err
		}
		f.Outline = append(f.Outline, ',')
	}
	f.Outline = append(bytes.TrimSuffix(f.Outline, []byte(",")), byte(end))
	_, err = d.ReadToken()
	return err
}

func (f *File) readValue(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	f.Outline = append(f.Outline, value...)
	return err
}

func (f *File) each(l list, visit func(element []byte) error) error {
	d := jsontext.NewDecoder(io.NewSectionReader(f.file, l.offset, l.size))
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != ']' {
		var element jsontext.Value
		if element, err = d.ReadValue(); err == nil {
			err = visit(element)
		}
	}
	return err
}

// EachCall visits the calls that were left of the atom at an index.
func (f *File) EachCall(atom int, visit func(call []byte)) error {
	i := slices.IndexFunc(f.lists, func(l list) bool { return l.atom == atom })
	if i < 0 {
		return nil
	}
	return f.each(f.lists[i], func(call []byte) error {
		visit(call)
		return nil
	})
}

// An Edit changes an element of the list at a path, which is one key, or "atoms" and "calls".
type Edit func(element []byte, path ...string) []byte

// Encode writes outline, which is the file's own or an edited one, with the
// lists put back under those of their keys that it has. edit may be nil.
func (f *File) Encode(e *rawjson.Encoder, outline []byte, edit Edit) error {
	listsOf := func(object []byte, atom int, above ...string) (lists []rawjson.List) {
		for _, l := range f.lists {
			if l.atom != atom || rawjson.Get(object, l.key) == nil {
				continue
			}
			path := append(slices.Clip(above), l.key)
			lists = append(lists, rawjson.List{Key: l.key, Write: func(e *rawjson.Encoder) error {
				return f.each(l, func(element []byte) error {
					if edit != nil {
						element = edit(element, path...)
					}
					return e.Encode(jsontext.Value(element))
				})
			}})
		}
		return lists
	}
	lists := listsOf(outline, top)
	if slices.ContainsFunc(f.lists, func(l list) bool { return l.atom != top }) {
		lists = append(lists, rawjson.List{Key: "atoms", Write: func(e *rawjson.Encoder) error {
			for i, atom := range slices.Collect(rawjson.Elements(rawjson.Get(outline, "atoms"))) {
				if err := e.Encode(jsontext.Value(atom), listsOf(atom, i, "atoms")...); err != nil {
					return err
				}
			}
			return nil
		}})
	}
	return e.Encode(jsontext.Value(outline), lists...)
}
