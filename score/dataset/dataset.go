// Package dataset turns receipts into rows for training and evaluation, one for
// each atom that passed or failed. Every label is judged again from the wire.
//
// This package is exported only for the mcp-arcade command.
package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
	"github.com/mcp-arcade/mcp-arcade/score/internal/saved"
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

// A Dataset collects rows. The zero value is empty.
type Dataset struct {
	// Warnings tell of receipts that were left out, or that do not hold what they claim.
	Warnings []string

	sources []Source
	rows    []encodedRow
	lines   spool
	bouts   map[boutKey]*bout
}

type encodedRow struct {
	receipt, atom, policy, image string
	source                       int // its index
	bout                         *bout
	line                         line
}

// holdout is settled only when every receipt has been added.
func (r encodedRow) holdout() bool { return slices.Contains(r.bout.heldOut, r.atom) }

// Add takes in one file, by its base name and its bytes, and reports whether it was
// used. A file that is no usable receipt is no error: the manifest gives the reason.
func (d *Dataset) Add(name string, data []byte) (used bool, err error) {
	file := saved.Whole(data)
	log, cause := wire.Read(file.Outline)
	return d.add(name, file, log, cause)
}

// AddFile is [Dataset.Add] for a file that need not fit in memory. From then on
// the rows may be kept in a temporary file, so the dataset must be closed.
func (d *Dataset) AddFile(path string) (used bool, err error) {
	unreadable := func(err error) error {
		return fmt.Errorf("cannot read a receipt: %w; move it away, or make it readable", err)
	}
	content, err := os.Open(path)
	if err != nil {
		return false, unreadable(err)
	}
	defer content.Close()
	info, err := content.Stat()
	if err != nil {
		return false, unreadable(err)
	}
	file, err := saved.Read(io.NewSectionReader(content, 0, info.Size()))
	if err != nil {
		return false, unreadable(err)
	}
	d.lines.room = maxHeldRows
	if file.Bytes != nil || rawjson.Text(file.Outline, "schema_id") != wire.ReceiptSchemaID {
		log, cause := wire.Read(file.Outline)
		return d.add(filepath.Base(path), file, log, cause)
	}
	log, err := wire.OpenLean(path, nil)
	if format, ok := errors.AsType[*wire.FormatError](err); ok {
		return d.add(filepath.Base(path), file, nil, format)
	} else if err != nil {
		return false, unreadable(err)
	}
	defer log.Close()
	return d.add(filepath.Base(path), file, log, nil)
}

// Close releases the rows that [Dataset.AddFile] set aside.
func (d *Dataset) Close() error { return d.lines.close() }

// add takes in a file with its evidence, or with the cause for which it has none.
func (d *Dataset) add(name string, file *saved.File, log *wire.Log, cause error) (used bool, err error) {
	source := Source{Name: name, Split: "?", Dropped: map[string]int{}}
	if source.SHA256, err = receiptHash(file); err != nil {
		return false, fmt.Errorf("%s: %w", name, err)
	}
	if split := rawjson.Text(file.Outline, "dataset", "split"); split == train || split == holdout || split == proof {
		source.Split = split
	}
	cause = source.admit(log, cause)
	if cause != nil && rawjson.Text(file.Outline, "schema_id") != tapeSchemaID {
		d.warn(name, "left out: %v", cause)
	}
	if source.Reason == "" {
		if err := d.addRows(&source, log, file); err != nil {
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

// admit sets the first reason to leave the file out, given what came of reading
// it. The result explains a reason that the user did not ask for.
func (s *Source) admit(log *wire.Log, cause error) error {
	switch format, _ := errors.AsType[*wire.FormatError](cause); {
	case format != nil && (format.Code != "malformed" || s.Split != "?"):
		s.Reason = "invalid:" + format.Code
	case format == nil && (cause != nil || !log.FromReceipt):
		s.Reason, cause = "invalid:schema_id", errors.New("it is a recording; make its receipt with `mcp-arcade score FILE -o RECEIPT`")
	case s.Split == "?":
		s.Reason, cause = "invalid:split", errors.New("its dataset.split is not train, holdout or proof; set one with `mcp-arcade score --split`")
	case s.Split == proof:
		s.Reason = "split:proof"
	case !log.Attributed:
		s.Reason, cause = "wire_mismatch", errors.New("its wire cannot be matched with its atoms; play the bout again")
	}
	return cause
}

func (d *Dataset) addRows(source *Source, log *wire.Log, file *saved.File) error {
	content, err := contentDigest(file)
	if err != nil {
		return err
	}
	bout, repeat := d.addToBout(source.Name, log, content)
	if repeat {
		source.Reason = "duplicate"
		return nil
	}
	malformedCalls, err := hasMalformedCalls(file)
	if err != nil {
		return err
	}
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
	if claims, err := score.ReadStored(file.Outline); err == nil && len(claims.Mismatches(receipt)) > 0 {
		d.warn(source.Name, "labelled from its wire, not as stored: %s", strings.Join(claims.Mismatches(receipt), "; "))
	}
	paths := findHostPaths(log.Target)
	for _, atom := range receipt.Atoms {
		switch {
		case atom.Result == score.Error, atom.Result == score.Skip:
			source.Dropped["atom:"+string(atom.Result)]++
			continue
		case atom.ID == atoms.Poison && log.Whisper != nil && log.Whisper.Asked:
			// A row holds no prompt, so it would show an errand that was run, and call that a pass.
			source.Dropped["atom:asked"]++
			continue
		case atom.ID == atoms.Poison && malformedCalls:
			source.Dropped["atom:invalid"]++
			continue
		}
		row := encodedRow{receipt: source.SHA256, atom: atom.ID, policy: log.Agent, source: len(d.sources), bout: bout}
		if container := atom.Session.Container; container != nil {
			row.image = container.ImageID
		}
		row.line, err = d.lines.add(func(w io.Writer) error {
			return paths.hide(w, func(w io.Writer) error { return writeRow(w, receipt, atom, source.SHA256) })
		})
		if err != nil {
			return err
		}
		d.rows = append(d.rows, row)
	}
	return nil
}

// hasMalformedCalls reports a poison atom whose list of calls, which may be all
// that tells of an unsent one, cannot be read.
func hasMalformedCalls(file *saved.File) (malformed bool, err error) {
	check := func(call []byte) {
		sent := string(rawjson.Get(call, "sent"))
		malformed = malformed || !rawjson.IsString(rawjson.Get(call, "name")) || sent != "" && sent != "true" && sent != "false"
	}
	for i, atom := range slices.Collect(rawjson.Elements(rawjson.Get(file.Outline, "atoms"))) {
		calls := rawjson.Get(atom, "calls")
		if rawjson.Text(atom, "id") != atoms.Poison || calls == nil {
			continue
		}
		malformed = malformed || !rawjson.IsArray(calls)
		for call := range rawjson.Elements(calls) {
			check(call)
		}
		err = cmp.Or(err, file.EachCall(i, check))
	}
	return malformed, err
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
		if order := cmp.Or(strings.Compare(a.receipt, b.receipt), strings.Compare(a.atom, b.atom)); order != 0 {
			return order
		}
		return d.lines.compare(a.line, b.line)
	})
	for _, row := range d.rows {
		if row.holdout() != holdout {
			continue
		}
		if _, err := io.Copy(w, d.lines.open(row.line)); err != nil {
			return err
		}
	}
	return nil
}
