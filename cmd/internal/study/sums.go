package study

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/safefile"
)

// SumsFile lists the files of a study's finished labels, as sha256sum does.
const SumsFile = "SHA256SUMS"

// Sums are digests, by a path from the study's folder with slashes in it.
type Sums map[string]string

// Digest is a file's SHA-256, in hex.
func Digest(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// ReadSums reads the checksums of the study in dir. It returns none if the file is not there.
func ReadSums(dir string) (Sums, error) {
	path, sums := filepath.Join(dir, SumsFile), Sums{}
	data, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		return sums, nil
	}
	for line := range strings.Lines(string(data)) {
		digest, rest, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		switch {
		case digest == "" && rest == "":
		case len(digest) != 2*sha256.Size || len(rest) < 2 || !filepath.IsLocal(rest[1:]):
			return nil, fmt.Errorf("%s is damaged: %.40q is not a digest and the name of a file in the study; restore it", path, line)
		default:
			sums[filepath.ToSlash(filepath.Clean(rest[1:]))] = strings.ToLower(digest)
		}
	}
	return sums, err
}

// Seal adds the folder's files to the study's checksums, and returns their path. A line
// that is there stays as it is, so that a file which was changed is not vouched for anew.
func (f *Folder) Seal() (string, error) {
	dir := filepath.Dir(f.Path)
	path := filepath.Join(dir, SumsFile)
	unlock, err := safefile.Lock(path)
	if err != nil {
		return "", err
	}
	defer unlock()
	sums, err := ReadSums(dir)
	if err != nil {
		return "", err
	}
	if !f.Resumed { // the lines of a label that was removed, and is played afresh
		maps.DeleteFunc(sums, func(name, _ string) bool { return strings.HasPrefix(name, filepath.Base(f.Path)+"/") })
	}
	files, err := f.Files()
	if err != nil {
		return "", err
	}
	for _, file := range append(files, filepath.Join(f.Path, PlanFile)) {
		name := filepath.Base(f.Path) + "/" + filepath.Base(file)
		if sums[name] != "" {
			continue
		}
		sums[name], err = Digest(file)
		if err != nil {
			return "", err
		}
	}
	return path, safefile.Write(path, sums.write)
}

func (s Sums) write(w io.Writer) error {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if _, err := fmt.Fprintf(w, "%s  %s\n", s[name], name); err != nil {
			return err
		}
	}
	return nil
}
