// Command release writes the archives, wheels and npm packages of one version, and their
// checksums. The same sources and the same Go give the same bytes. Run it from the checkout's root:
//
//	go run ./cmd/internal/release [-o DIR] [-only SYSTEM/ARCH] VERSION
//
// It reads the working tree, so release from a clean one. A version is above 0.2.0, and may end in -alpha.N,
// -beta.N or -rc.N, which pip and npm both know. The binary has no cgo, symbols or local paths, and on Linux
// it is static. Every package holds the licences of Go and of each linked module; a missing text stops the release.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/safefile"
)

const (
	program = "mcp-arcade"
	summary = "Record MCP sessions, test servers and agents, and judge from the wire"
)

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

// A release is what all platforms share.
type release struct {
	version version
	manual  files
}

// A build is a release for one platform.
type build struct {
	release
	platform
	binary   file
	licences files
}

func run(versionText, only, dir string) error {
	version, err := parseVersion(versionText)
	if err != nil {
		return err
	}
	chosen, err := platforms(only)
	if err != nil {
		return err
	}
	manual, err := manual(os.DirFS("."))
	if err != nil {
		return fmt.Errorf("%w; every archive holds it, so run this from the root of a whole checkout", err)
	}
	r := release{version, manual}
	launcher, err := r.npmLauncher()
	if err != nil {
		return err
	}
	made := files{launcher}
	for _, p := range chosen {
		packages, err := r.packages(p)
		if err != nil {
			return fmt.Errorf("%s: %w", p, err)
		}
		made = append(made, packages...)
	}
	var sums []byte
	for _, f := range made {
		if err := save(filepath.Join(dir, f.name), f.content); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(f.content), f.name)
	}
	return save(filepath.Join(dir, program+"_"+version.semantic+"_checksums.txt"), sums)
}

// packages builds the platform's binary once, and packs it in each way.
func (r release) packages(p platform) (files, error) {
	binary, buildErr := p.compile(r.version.semantic)
	licences, listErr := p.licences()
	if err := errors.Join(buildErr, listErr); err != nil {
		return nil, err
	}
	b := build{r, p, binary, licences}
	archive, archiveErr := b.archive()
	wheel, wheelErr := b.wheel()
	npm, npmErr := b.npmBinary()
	return files{archive, wheel, npm}, errors.Join(archiveErr, wheelErr, npmErr)
}

func (b build) archive() (file, error) {
	folder := strings.Join([]string{program, b.version.semantic, b.system, b.arch}, "_")
	content := slices.Concat(files{b.binary}, b.manual, b.licences).in(folder)
	if b.system == "windows" {
		return packZip(folder+".zip", content)
	}
	return packTar(folder+".tar.gz", content)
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
