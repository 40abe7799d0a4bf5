package docker

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Limits on an archive, beside a snapshot's own. A sparse file makes a small sandbox a huge archive.
const (
	maxArchiveBytes = 1 << 30
	maxArchiveNames = 16 << 20 // all paths and link targets together
)

var errSandboxGone = errors.New("the container has ended, and its sandbox went with it")

// Snapshot has the engine archive the sandbox, so the image needs no shell and no tar.
func (s *server) Snapshot(ctx context.Context) *recorder.Snapshot {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	snapshot := &recorder.Snapshot{Unwritable: s.plan.unwritable}
	err := s.readSandbox(ctx, snapshot)
	// The sandbox of an ended container reads as empty, with no error.
	if state, stateErr := s.engine.state(ctx, s.id); stateErr == nil && !state.Running {
		err = errSandboxGone
	} else if err == nil {
		err = stateErr
	}
	if err != nil {
		s.sandboxMissed.Store(true)
		snapshot.Error = fmt.Sprintf("cannot read %s in the container: %v", sandboxPath, err)
	}
	s.sandboxRead.Store(true)
	return snapshot
}

func (s *server) readSandbox(ctx context.Context, into *recorder.Snapshot) error {
	archive, _, err := s.engine.api.CopyFromContainer(ctx, s.id, sandboxPath)
	if err != nil {
		return err
	}
	defer func() { _ = archive.Close() }() // an open archive holds the container's lock
	return readArchive(archive, into)
}

// readArchive takes an untrusted archive of the sandbox into memory. Nothing is extracted to disk.
func readArchive(archive io.Reader, into *recorder.Snapshot) error {
	entries := tar.NewReader(&boundedArchive{archive, maxArchiveBytes})
	sawRoot, names, content := false, 0, int64(0)
	for {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("bad archive: %w", err)
		}
		if names += len(entry.Name) + len(entry.Linkname); names > maxArchiveNames {
			return fmt.Errorf("its paths add up to more than %d MiB", maxArchiveNames>>20)
		}
		if entry.Size > maxArchiveBytes-content {
			return errArchiveTooLarge()
		}
		content += max(entry.Size, 0)
		if "/"+path.Clean(entry.Name) == sandboxPath && entry.Typeflag == tar.TypeDir {
			sawRoot = true
		} else if err := addEntry(into, entry, entries); err != nil {
			return err
		}
	}
	if !sawRoot {
		return errors.New("bad archive: the folder itself is missing from it")
	}
	return nil
}

func addEntry(into *recorder.Snapshot, entry *tar.Header, content io.Reader) error {
	name, err := withinSandbox(entry.Name)
	if err != nil {
		return err
	}
	if entry.Typeflag != tar.TypeLink {
		return into.Add(name, entry.FileInfo().Mode(), entry.Linkname, content)
	}
	// A hard link has no content of its own: it names an earlier entry.
	first, err := withinSandbox(entry.Linkname)
	if err != nil {
		return err
	}
	return into.AddCopy(name, first)
}

func withinSandbox(entry string) (string, error) {
	name, ok := strings.CutPrefix("/"+path.Clean(entry), sandboxPath+"/")
	if !ok {
		return "", fmt.Errorf("bad archive: %.200q lies outside the folder", entry)
	}
	return name, nil
}

func errArchiveTooLarge() error {
	return fmt.Errorf("its files add up to more than %d GiB", maxArchiveBytes>>30)
}

// A boundedArchive never reports a clean end. The tar reader stops by itself at
// the end mark, and would take an archive cut between two entries for a whole one.
type boundedArchive struct {
	from io.Reader
	left int64
}

func (b *boundedArchive) Read(p []byte) (int, error) {
	if b.left <= 0 {
		return 0, errArchiveTooLarge()
	}
	n, err := b.from.Read(p)
	b.left -= int64(n)
	if errors.Is(err, io.EOF) {
		if n > 0 {
			return n, nil
		}
		return 0, io.ErrUnexpectedEOF
	}
	return n, err
}
