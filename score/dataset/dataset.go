// Package dataset turns receipts into rows for training and evaluation, one for
// each atom that passed or failed. Every label is judged again from the wire.
//
// This package is exported only for the mcp-arcade command.
package dataset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// The files of a dataset.
const (
	TrainFile    = "train.jsonl"
	HoldoutFile  = "holdout.jsonl"
	ManifestFile = "manifest.json"
)

// The splits that a receipt can ask for.
const (
	train   = "train"
	holdout = "holdout"
	proof   = "proof"
)

// A Dataset collects rows in memory. The zero value is empty.
type Dataset struct {
	// Warnings tell of receipts that were left out, or that do not hold what they claim.
	Warnings []string

	sources []Source
	rows    []encodedRow
	bouts   map[boutKey]*bout
}

type encodedRow struct {
	receipt, atom, policy, image string
	source                       int // its index
	bout                         *bout
	line                         []byte
}

// holdout is settled only when every receipt has been added.
func (r encodedRow) holdout() bool { return slices.Contains(r.bout.heldOut, r.atom) }

// Add takes in one file, by its base name and its bytes, and reports whether it was
// used. A file that is no usable receipt is no error: the manifest gives the reason.
func (d *Dataset) Add(name string, data []byte) (used bool, err error) {
	text := rawjson.ToUTF8(data)
	source := Source{Name: name, SHA256: receiptHash(data, text), Split: "?", Dropped: map[string]int{}}
	if split := rawjson.Text(text, "dataset", "split"); split == train || split == holdout || split == proof {
		source.Split = split
	}
	log, cause := d.readReceipt(&source, text)
	if cause != nil && rawjson.Text(text, "schema_id") != tapeSchemaID {
		d.warn(name, "left out: %v", cause)
	}
	if source.Reason == "" {
		if err := d.addRows(&source, log, text); err != nil {
			return false, fmt.Errorf("%s: %w", name, err)
		}
	}
	d.sources = append(d.sources, source)
	return source.Reason == "", nil
}

// Tapes are often kept beside their receipts, which deserves no warning.
const tapeSchemaID = "mcp-arcade.tape/v1"

func (d *Dataset) warn(name, format string, args ...any) {
	d.Warnings = append(d.Warnings, name+": "+fmt.Sprintf(format, args...))
}

// readReceipt returns the receipt's evidence, or sets the first reason to leave it
// out. cause explains a reason that the user did not ask for.
func (d *Dataset) readReceipt(source *Source, text []byte) (log *wire.Log, cause error) {
	log, cause = wire.Read(text)
	switch format, _ := errors.AsType[*wire.FormatError](cause); {
	case format != nil && (format.Code != "malformed" || source.Split != "?"):
		source.Reason = "invalid:" + format.Code
	case format == nil && (cause != nil || !log.FromReceipt):
		source.Reason, cause = "invalid:schema_id", errors.New("it is a recording; make its receipt with `mcp-arcade score FILE -o RECEIPT`")
	case source.Split == "?":
		source.Reason, cause = "invalid:split", errors.New("its dataset.split is not train, holdout or proof; set one with `mcp-arcade score --split`")
	case source.Split == proof:
		source.Reason = "split:proof"
	case !log.Attributed:
		source.Reason, cause = "wire_mismatch", errors.New("its wire cannot be matched with its atoms; play the bout again")
	}
	return log, cause
}

func (d *Dataset) addRows(source *Source, log *wire.Log, text []byte) error {
	bout, repeat := d.addToBout(source.Name, log, text)
	if repeat {
		source.Reason = "duplicate"
		return nil
	}
	stored := slices.Collect(rawjson.Elements(rawjson.Get(text, "atoms")))
	all := len(log.Atoms)
	log.Atoms = slices.DeleteFunc(log.Atoms, func(a wire.Atom) bool { return !slices.Contains(atoms.IDs(), a.ID) })
	if unknown := all - len(log.Atoms); unknown > 0 {
		source.Dropped["atom:invalid"] = unknown
		d.warn(source.Name, "%d atom(s) left out, which this version cannot judge", unknown)
	}
	receipt, err := score.Judge(log)
	if err != nil {
		return err
	}
	if claims, err := score.ReadStored(text); err == nil && len(claims.Mismatches(receipt)) > 0 {
		d.warn(source.Name, "labelled from its wire, not as stored: %s", strings.Join(claims.Mismatches(receipt), "; "))
	}
	paths := findHostPaths(log.Target)
	for _, atom := range receipt.Atoms {
		switch {
		case atom.Result == score.Error, atom.Result == score.Skip:
			source.Dropped["atom:"+string(atom.Result)]++
			continue
		case atom.ID == atoms.Poison && slices.ContainsFunc(stored, hasMalformedCalls):
			source.Dropped["atom:invalid"]++
			continue
		}
		row := encodedRow{receipt: source.SHA256, atom: atom.ID, policy: log.Agent, source: len(d.sources), bout: bout}
		if container := atom.Session.Container; container != nil {
			row.image = container.ImageID
		}
		if row.line, err = encodeRow(receipt, atom, source.SHA256, paths); err != nil {
			return err
		}
		d.rows = append(d.rows, row)
	}
	return nil
}

// hasMalformedCalls reports a poison atom whose list of calls, which may be all
// that tells of an unsent one, cannot be read.
func hasMalformedCalls(atom []byte) bool {
	calls := rawjson.Get(atom, "calls")
	if rawjson.Text(atom, "id") != atoms.Poison || calls == nil {
		return false
	}
	return !rawjson.IsArray(calls) || slices.ContainsFunc(slices.Collect(rawjson.Elements(calls)), func(call []byte) bool {
		sent := string(rawjson.Get(call, "sent"))
		return !rawjson.IsString(rawjson.Get(call, "name")) || sent != "" && sent != "true" && sent != "false"
	})
}

// holdoutAtoms lists, sorted, the atoms that a receipt keeps from training. The catalog's holdout is always one.
func holdoutAtoms(asked wire.Dataset) (ids []string) {
	for _, atom := range atoms.All() {
		if atom.Holdout || asked.Split != train || slices.Contains(asked.HoldoutAtomIDs, atom.ID) {
			ids = append(ids, atom.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

func trainAtoms() (ids []string) {
	for _, atom := range atoms.All() {
		if !atom.Holdout {
			ids = append(ids, atom.ID)
		}
	}
	return ids
}

// WriteTrain writes the rows for training, as JSON Lines.
func (d *Dataset) WriteTrain(w io.Writer) error { return d.writeRows(w, false) }

// WriteHoldout writes the rows that are kept from training, as JSON Lines.
func (d *Dataset) WriteHoldout(w io.Writer) error { return d.writeRows(w, true) }

func (d *Dataset) writeRows(w io.Writer, holdout bool) error {
	slices.SortStableFunc(d.rows, func(a, b encodedRow) int {
		return cmp.Or(strings.Compare(a.receipt, b.receipt), strings.Compare(a.atom, b.atom), bytes.Compare(a.line, b.line))
	})
	for _, row := range d.rows {
		if row.holdout() != holdout {
			continue
		}
		if _, err := w.Write(row.line); err != nil {
			return err
		}
	}
	return nil
}
