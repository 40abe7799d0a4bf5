package main

import (
	"bytes"
	"crypto/sha256"
	"debug/macho"
	"embed"
	"encoding/base64"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

//go:embed python/mcp_arcade/*.py
var pythonSources embed.FS

// wheel holds the binary as a script, which an installer copies to PATH as it is.
func (b build) wheel() (file, error) {
	platforms, tagErr := b.wheelPlatforms()
	module, readErr := readAll(pythonSources, "python")
	if err := errors.Join(tagErr, readErr); err != nil {
		return file{}, err
	}
	for i := range module {
		module[i].name = strings.TrimPrefix(module[i].name, "python/")
	}
	stem := "mcp_arcade-" + b.version.python
	legal := append(b.manual.only("LICENSE"), b.licences...)

	metadata := fmt.Appendf(nil, "Metadata-Version: 2.4\nName: %s\nVersion: %s\nSummary: %s\nRequires-Python: >=3.8\n", program, b.version.python, summary)
	for _, f := range legal {
		metadata = fmt.Appendf(metadata, "License-File: %s\n", f.name)
	}
	metadata = fmt.Appendf(metadata, "Description-Content-Type: text/markdown\n\n%s", b.manual.only("README.md")[0].content)
	format := []byte("Wheel-Version: 1.0\nGenerator: " + program + "\nRoot-Is-Purelib: false\n")
	for _, platform := range platforms {
		format = fmt.Appendf(format, "Tag: py3-none-%s\n", platform)
	}

	content := slices.Concat(
		module,
		files{b.binary}.in(stem+".data/scripts"),
		legal.in(stem+".dist-info/licenses"),
		files{{"METADATA", 0o644, metadata}, {"WHEEL", 0o644, format}}.in(stem+".dist-info"),
	)
	record, err := wheelRecord(stem+".dist-info/RECORD", content)
	if err != nil {
		return file{}, err
	}
	return packZip(stem+"-py3-none-"+strings.Join(platforms, ".")+".whl", append(content, record))
}

// wheelRecord lists each file with its hash and size, and itself with neither.
func wheelRecord(name string, content files) (file, error) {
	var rows [][]string
	for _, f := range content {
		sum := sha256.Sum256(f.content)
		rows = append(rows, []string{f.name, "sha256=" + base64.RawURLEncoding.EncodeToString(sum[:]), strconv.Itoa(len(f.content))})
	}
	var text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(append(rows, []string{name, "", ""}))
	return file{name, 0o644, text.Bytes()}, err
}

// wheelPlatforms returns the wheel's platform tags, sorted. A static binary runs beside any C library.
func (b build) wheelPlatforms() ([]string, error) {
	switch b.system {
	case "linux":
		arch := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[b.arch]
		return []string{"manylinux2014_" + arch, "manylinux_2_17_" + arch, "musllinux_1_1_" + arch}, nil
	case "darwin":
		oldest, err := oldestMacOS(b.binary.content)
		return []string{fmt.Sprintf("macosx_%d_0_%s", oldest, strings.Replace(b.arch, "amd64", "x86_64", 1))}, err
	}
	return []string{"win_" + b.arch}, nil
}

// oldestMacOS reads the major version that a binary asks for, which rises with Go's.
func oldestMacOS(binary []byte) (uint32, error) {
	const buildVersion, minimumAt = 0x32, 12 // LC_BUILD_VERSION, and its field minos
	parsed, err := macho.NewFile(bytes.NewReader(binary))
	if err != nil {
		return 0, err
	}
	for _, load := range parsed.Loads {
		if raw := load.Raw(); len(raw) >= minimumAt+4 && parsed.ByteOrder.Uint32(raw) == buildVersion {
			return parsed.ByteOrder.Uint32(raw[minimumAt:]) >> 16, nil
		}
	}
	return 0, errors.New("the binary does not say which macOS it needs, so its wheel cannot")
}
