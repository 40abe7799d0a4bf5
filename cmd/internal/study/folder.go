package study

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/safefile"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// PlanFile is the name of the plan in a label's folder.
const PlanFile = "plan.json"

// A Folder is one label's part of a study, which this process alone is writing.
type Folder struct {
	Path string
	Plan *Plan
	// Resumed is true if the plan was there already.
	Resumed bool

	out    *output.Output
	unlock func()
}

// Open takes the folder of that name in a study. It writes the plan there, or checks that the one there is the same.
func Open(out *output.Output, dir, name string, plan *Plan) (*Folder, error) {
	f := &Folder{Path: filepath.Join(dir, fileName(name)), Plan: plan, out: out}
	if err := out.CheckPath(filepath.Join(f.Path, PlanFile)); err != nil {
		return nil, err
	}
	unlock, busy := safefile.TryLock(f.Path)
	if busy {
		return nil, fmt.Errorf("another command is playing the study in %s; wait for it, or give another --label", f.Path)
	}
	f.unlock = unlock
	if err := f.settlePlan(); err != nil {
		unlock()
		return nil, err
	}
	return f, nil
}

// Close lets another command have the folder.
func (f *Folder) Close() { f.unlock() }

func (f *Folder) settlePlan() error {
	path := filepath.Join(f.Path, PlanFile)
	files, err := f.Files()
	if err != nil {
		return err
	}
	stored, err := ReadPlan(path)
	switch absent := errors.Is(err, fs.ErrNotExist); {
	case len(files) == 0 && (absent || stored != nil && len(stored.differences(f.Plan)) > 0): // a plan binds from its first run on
		return f.out.JSON(path, f.Plan.Write)
	case absent:
		return fmt.Errorf("%s holds files, but no %s; restore it, or give another --label or folder", f.Path, PlanFile)
	case err != nil:
		return err
	case stored == nil:
		return fmt.Errorf("%s is not a study's plan; restore it, or give another --label or folder", path)
	}
	if changes := stored.differences(f.Plan); len(changes) > 0 {
		return fmt.Errorf("%s holds a study of another command: %s; repeat that command to go on with it, give another --label, or remove that folder to start afresh", f.Path, strings.Join(changes, "; "))
	}
	f.Plan, f.Resumed = stored, true
	// A command that was killed may have left the draft of a file.
	entries, err := os.ReadDir(f.Path)
	for _, entry := range entries {
		if isDraft(entry.Name()) {
			_ = os.Remove(filepath.Join(f.Path, entry.Name())) // nothing reads one
		}
	}
	return err
}

func isDraft(name string) bool {
	return strings.HasPrefix(name, ".mcp-arcade-") || strings.HasPrefix(name, ".draft-")
}

// Files lists the receipts and the recordings in the folder.
func (f *Folder) Files() (paths []string, err error) {
	entries, err := os.ReadDir(f.Path)
	for _, entry := range entries {
		if isEvidence(entry) && entry.Name() != PlanFile {
			paths = append(paths, filepath.Join(f.Path, entry.Name()))
		}
	}
	return paths, err
}

func isEvidence(entry fs.DirEntry) bool {
	ext := strings.ToLower(filepath.Ext(entry.Name()))
	return !entry.IsDir() && (ext == ".json" || ext == recorder.Extension)
}

// Save keeps a run's receipt, and a copy of its recording. Under --redact the
// recording stays in the store alone, since it is never masked.
func (f *Folder) Save(run Run, receipt *score.Receipt, recording string) error {
	if !f.out.Redacting() {
		data, err := os.ReadFile(recording)
		if err == nil {
			err = safefile.WritePrivate(f.base(run, receipt)+recorder.Extension, data)
		}
		if err != nil {
			return fmt.Errorf("cannot copy the recording into the study: %w", err)
		}
	}
	return f.SaveReceipt(run, receipt)
}

// SaveReceipt is [Folder.Save] for a run whose recording is there.
func (f *Folder) SaveReceipt(run Run, receipt *score.Receipt) error {
	return f.out.JSON(f.base(run, receipt)+".json", receipt.Write)
}

// base holds the bout's id, so that no attempt at a run replaces another.
func (f *Folder) base(run Run, receipt *score.Receipt) string {
	name := fmt.Sprintf("%s-%d-%s-%d-%s", run.Kind, run.Variant, run.Sort, run.Trial, strings.TrimPrefix(receipt.BoutID, "bout_"))
	return filepath.Join(f.Path, fileName(name))
}

// fileName keeps of a name what every system takes in a file's.
func fileName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
			return r
		}
		return '-'
	}, name)
}
