// Command release writes the archives of one version, and their checksums. The
// same sources and the same Go give the same bytes. Run it from the checkout's root:
//
//	go run ./cmd/internal/release [-o DIR] [-only SYSTEM/ARCH] VERSION
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/safefile"
)

const program = "mcp-arcade"

func main() {
	log.SetFlags(0)
	dir := flag.String("o", "dist", "the `folder` to write to")
	only := flag.String("only", "", "build one `platform`, such as linux/arm64")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Print("usage: go run ./cmd/internal/release [-o DIR] [-only SYSTEM/ARCH] VERSION")
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *only, *dir); err != nil {
		log.Fatal("release: ", err)
	}
}

func run(version, only, dir string) error {
	version = strings.TrimPrefix(version, "v")
	if !regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`).MatchString(version) {
		return fmt.Errorf("%q is not a version; give one such as 1.0.0 or 1.1.0-rc.1", version)
	}
	chosen, err := platforms(only)
	if err != nil {
		return err
	}
	manual, err := manual(os.DirFS("."))
	if err != nil {
		return fmt.Errorf("%w; every archive holds it, so run this from the root of a whole checkout", err)
	}
	var sums []byte
	for _, p := range chosen {
		name, archive, err := p.archive(version, manual)
		if err == nil {
			err = save(filepath.Join(dir, name), archive)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return save(filepath.Join(dir, program+"_"+version+"_checksums.txt"), sums)
}

// archive returns the name and the content of the platform's archive.
func (p platform) archive(version string, manual []file) (string, []byte, error) {
	binary, buildErr := p.build(version)
	licences, listErr := p.licences()
	if err := errors.Join(buildErr, listErr); err != nil {
		return "", nil, err
	}
	folder := strings.Join([]string{program, version, p.system, p.arch}, "_")
	extension, pack := ".tar.gz", packTar
	if p.system == "windows" {
		extension, pack = ".zip", packZip
	}
	var archive bytes.Buffer
	err := pack(&archive, folder, slices.Concat([]file{binary}, manual, licences))
	return folder + extension, archive.Bytes(), err
}

func save(path string, content []byte) error {
	err := safefile.Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
	if err == nil {
		fmt.Println(path)
	}
	return err
}
