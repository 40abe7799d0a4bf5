package recorder

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Limits on one snapshot. Past any but the first two, the snapshot is an error.
const (
	maxFileText      = 64 << 10 // larger files are kept by digest
	maxSnapshotText  = 8 << 20  // once this much text is kept, so are the rest
	maxSnapshotFiles = 100_000
	maxSnapshotBytes = 4 << 30
	maxSnapshotPath  = 4096
)

// A Snapshot is the state of a sandbox, by slash-separated path. Small text
// files are kept whole; everything else is described.
type Snapshot struct {
	Files map[string]string `json:"files"`
	// Other holds "dir", "link TARGET", "sha256:HEX" or "special KIND".
	Other map[string]string `json:"other,omitempty"`
	// Error tells why the snapshot is incomplete.
	Error string `json:"error,omitzero"`
	// Unwritable tells why the server could not, or perhaps could not, make a file in the sandbox.
	Unwritable string `json:"unwritable,omitzero"`

	textKept, bytesRead int64
	entriesListed       int
}

// TakeSnapshot reads the whole tree at dir. It follows no link, opens nothing
// but regular files, and changes nothing.
func TakeSnapshot(dir string) *Snapshot {
	s := new(Snapshot)
	root, err := openSandbox(dir)
	if err == nil {
		defer root.Close()
		err = s.addTree(root, ".")
	}
	if err != nil {
		s.Error = err.Error()
	}
	return s
}

// openSandbox refuses a link or a FIFO that a server has put in the folder's own place.
func openSandbox(dir string) (*os.Root, error) {
	replaced := fmt.Errorf("the sandbox %s is no longer a folder", dir)
	named, err := os.Lstat(dir)
	if err != nil {
		return nil, err
	} else if !named.IsDir() {
		return nil, replaced
	}
	root, err := os.OpenRoot(dir + string(os.PathSeparator) + ".") // only a folder has a dot
	if err != nil {
		return nil, err
	}
	if opened, err := root.Stat("."); err != nil || !os.SameFile(named, opened) {
		_ = root.Close()
		return nil, replaced
	}
	return root, nil
}

func (s *Snapshot) addTree(root *os.Root, dir string) error {
	folder, err := root.OpenFile(dir, os.O_RDONLY|openWithoutWaiting, 0)
	if err != nil {
		return err
	}
	var entries []fs.DirEntry
	for err == nil && s.entriesListed <= maxSnapshotFiles {
		var more []fs.DirEntry
		more, err = folder.ReadDir(1024)
		entries, s.entriesListed = append(entries, more...), s.entriesListed+len(more)
	}
	_ = folder.Close()
	if err == nil {
		return errTooManyEntries()
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	for _, entry := range entries {
		// A live server may remove a file between the listing and the reading.
		if err := s.addEntry(root, path.Join(dir, entry.Name()), entry.Type()); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	return nil
}

func (s *Snapshot) addEntry(root *os.Root, name string, mode fs.FileMode) error {
	switch {
	case mode.IsDir():
		if err := s.Add(name, mode, "", nil); err != nil {
			return err
		}
		return s.addTree(root, name)
	case mode&fs.ModeSymlink != 0:
		link, err := root.Readlink(name)
		if err != nil {
			return err
		}
		return s.Add(name, mode, link, nil)
	case !mode.IsRegular():
		return s.Add(name, mode, "", nil)
	}
	// The entry may have become a FIFO since it was listed.
	file, err := root.OpenFile(name, os.O_RDONLY|openWithoutWaiting, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() > maxSnapshotBytes {
		return errTooManyBytes()
	}
	return s.Add(name, info.Mode(), "", file)
}

// Add puts one entry into the snapshot: link is a symbolic link's target, and
// content a regular file's bytes. It fails once the snapshot is over its limits.
func (s *Snapshot) Add(name string, mode fs.FileMode, link string, content io.Reader) error {
	if s.Files == nil {
		s.Files, s.Other = map[string]string{}, map[string]string{}
	}
	if len(s.Files)+len(s.Other) >= maxSnapshotFiles {
		return errTooManyEntries()
	}
	if len(name) > maxSnapshotPath {
		return fmt.Errorf("the sandbox holds a path of more than %d bytes, %.60q...; use a shallower folder", maxSnapshotPath, name)
	}
	name = asText(name)
	switch {
	case mode.IsDir():
		s.Other[name] = "dir"
	case mode&fs.ModeSymlink != 0:
		s.Other[name] = "link " + asText(link)
	case !mode.IsRegular():
		s.Other[name] = "special " + mode.Type().String()
	default:
		return s.addFile(name, content)
	}
	return nil
}

// AddCopy puts in an entry that is the same as an earlier one, as a hard link is.
func (s *Snapshot) AddCopy(name, earlier string) error {
	if text, ok := s.Files[asText(earlier)]; ok {
		return s.Add(name, 0, "", strings.NewReader(text))
	}
	state, ok := s.Other[asText(earlier)]
	if !ok {
		return fmt.Errorf("%.200q is a hard link to %.200q, which is missing", name, earlier)
	}
	if err := s.Add(name, fs.ModeIrregular, "", nil); err != nil {
		return err
	}
	s.Other[asText(name)] = state
	return nil
}

func (s *Snapshot) addFile(name string, content io.Reader) error {
	start, err := io.ReadAll(io.LimitReader(content, maxFileText+1))
	if err != nil {
		return err
	}
	size := int64(len(start))
	s.bytesRead += size
	if size <= maxFileText && s.textKept+size <= maxSnapshotText && utf8.Valid(start) && !bytes.ContainsRune(start, 0) {
		s.textKept += size
		s.Files[name] = string(start)
		return nil
	}
	sum := sha256.New()
	sum.Write(start)
	rest, err := io.Copy(sum, io.LimitReader(content, maxSnapshotBytes-s.bytesRead+1))
	s.bytesRead += rest
	if s.bytesRead > maxSnapshotBytes {
		return errTooManyBytes()
	}
	s.Other[name] = fmt.Sprintf("sha256:%x", sum.Sum(nil))
	return err
}

func errTooManyEntries() error {
	return fmt.Errorf("the sandbox holds more than %d entries; use a smaller folder", maxSnapshotFiles)
}

func errTooManyBytes() error {
	return fmt.Errorf("the sandbox holds more than %d GiB; use a smaller folder", maxSnapshotBytes>>30)
}

// asText keeps names that are not UTF-8 apart, which JSON alone would not.
func asText(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	return strconv.QuoteToASCII(name)
}

// Changes lists what differs in a later snapshot, by path: "added PATH",
// "changed PATH" or "removed PATH". An incomplete snapshot proves no absence.
func (s *Snapshot) Changes(later *Snapshot) []string {
	before, after := s.states(), later.states()
	all := maps.Clone(before)
	maps.Copy(all, after)
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch was, is := before[name], after[name]; {
		case was == "" && s.Error == "":
			changes = append(changes, "added "+name)
		case is == "" && later.Error == "":
			changes = append(changes, "removed "+name)
		case was != is && was != "" && is != "":
			changes = append(changes, "changed "+name)
		}
	}
	return changes
}

// states describes text files by digest too, since a file may be kept either way.
func (s *Snapshot) states() map[string]string {
	states := map[string]string{}
	maps.Copy(states, s.Other)
	for name, text := range s.Files {
		states[name] = fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text)))
	}
	return states
}
