package docker

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

type entry struct {
	kind       byte
	name, text string // text is a link's target, or a file's content
}

func archiveOf(t *testing.T, entries ...entry) []byte {
	t.Helper()
	var all bytes.Buffer
	w := tar.NewWriter(&all)
	for _, e := range entries {
		header := &tar.Header{Typeflag: e.kind, Name: e.name, Linkname: e.text, Format: tar.FormatGNU}
		if e.kind == tar.TypeReg {
			header.Linkname, header.Size = "", int64(len(e.text))
		}
		if err := w.WriteHeader(header); err != nil {
			t.Fatal(err)
		}
		_, _ = w.Write([]byte(e.text)[:header.Size])
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return all.Bytes()
}

var root = entry{tar.TypeDir, "sandbox/", ""}

func TestArchiveIsReadWholeOrNotAtAll(t *testing.T) {
	archive := archiveOf(t, root,
		entry{tar.TypeDir, "sandbox/d/", ""},
		entry{tar.TypeReg, "sandbox/d/text", "hello"},
		entry{tar.TypeLink, "sandbox/twin", "sandbox/d/text"},
		entry{tar.TypeReg, "sandbox/\xff", "\x00"},
		entry{tar.TypeLink, "sandbox/binary twin", "sandbox/\xff"},
		entry{tar.TypeSymlink, "sandbox/out", "/etc/passwd"},
		entry{tar.TypeFifo, "sandbox/pipe", ""},
	)
	var got recorder.Snapshot
	if err := readArchive(bytes.NewReader(archive), &got); err != nil {
		t.Fatal(err)
	}
	digest := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte{0}))
	if diff := cmp.Diff([]map[string]string{
		{"d/text": "hello", "twin": "hello"},
		{"d": "dir", `"\xff"`: digest, "binary twin": digest, "out": "link /etc/passwd", "pipe": "special p---------"},
	}, []map[string]string{got.Files, got.Other}); diff != "" {
		t.Error(diff)
	}
	for cut := range len(archive) {
		if readArchive(bytes.NewReader(archive[:cut]), new(recorder.Snapshot)) == nil {
			t.Fatalf("an archive cut at byte %d of %d passed for whole", cut, len(archive))
		}
	}
}

func TestBadArchives(t *testing.T) {
	huge := bytes.NewBuffer(archiveOf(t, root)[:512])
	if err := tar.NewWriter(huge).WriteHeader(&tar.Header{Name: "sandbox/huge", Size: 1 << 40}); err != nil {
		t.Fatal(err)
	}
	longNames := []entry{root}
	for i := range 4500 {
		longNames = append(longNames, entry{tar.TypeReg, fmt.Sprint("sandbox/", i, strings.Repeat("n", 4000)), ""})
	}
	for _, test := range []struct {
		want    string
		archive []byte
	}{
		{"the folder itself is missing", archiveOf(t)},
		{"outside the folder", archiveOf(t, root, entry{tar.TypeReg, "sandbox/../etc/x", ""})},
		{"outside the folder", archiveOf(t, root, entry{tar.TypeReg, "/sandbox/x", ""})},
		{"outside the folder", archiveOf(t, root, entry{tar.TypeReg, "sandboxes/x", ""})},
		{"outside the folder", archiveOf(t, entry{tar.TypeSymlink, "sandbox", "/etc"})},
		{"outside the folder", archiveOf(t, root, entry{tar.TypeLink, "sandbox/x", "etc/passwd"})},
		{"which is missing", archiveOf(t, root, entry{tar.TypeLink, "sandbox/x", "sandbox/y"})},
		{"bad archive", bytes.Repeat([]byte("junk"), 500)},
		{"more than 1 GiB", huge.Bytes()},
		{"more than 16 MiB", archiveOf(t, longNames...)},
		{"more than 4096 bytes", archiveOf(t, root, entry{tar.TypeReg, "sandbox/" + strings.Repeat("n", 5000), ""})},
	} {
		if err := readArchive(bytes.NewReader(test.archive), new(recorder.Snapshot)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}
