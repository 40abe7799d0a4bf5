package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"debug/macho"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sample is a build whose binary is only a Mach-O header that asks for macOS 13.1.
func sample(p platform) build {
	header := []uint32{macho.Magic64, uint32(macho.CpuArm64), 0, 2, 1, 24, 0, 0, 0x32, 24, 1, 13<<16 | 1<<8, 0, 0}
	return build{
		release:  release{must(parseVersion("v1.2.3-beta.4")), files{{"LICENSE", 0o644, []byte("ours")}, {"README.md", 0o644, []byte("# Read")}}},
		platform: p,
		binary:   file{"mcp-arcade", 0o755, must(binary.Append(nil, binary.LittleEndian, header))},
		licences: files{{"licenses/go/LICENSE", 0o644, []byte("theirs")}},
	}
}

func unzip(f file) *zip.Reader {
	return must(zip.NewReader(bytes.NewReader(f.content), int64(len(f.content))))
}

// manifestOf refuses a key that the type lacks, such as scripts.
func manifestOf(t *testing.T, f file) (m manifest) {
	t.Helper()
	archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(f.content))))
	if name := must(archive.Next()).Name; name != "package/package.json" {
		t.Fatalf("%s begins with %s", f.name, name)
	}
	if err := json.Unmarshal(must(io.ReadAll(archive)), &m, json.RejectUnknownMembers(true)); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEachPlatformIsNamedAsItsInstallersExpect(t *testing.T) {
	for p, want := range map[platform]struct{ wheel, os, cpu string }{
		{"linux", "amd64"}:   {"manylinux2014_x86_64.manylinux_2_17_x86_64.musllinux_1_1_x86_64", "linux", "x64"},
		{"linux", "arm64"}:   {"manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64", "linux", "arm64"},
		{"darwin", "amd64"}:  {"macosx_13_0_x86_64", "darwin", "x64"},
		{"darwin", "arm64"}:  {"macosx_13_0_arm64", "darwin", "arm64"},
		{"windows", "amd64"}: {"win_amd64", "win32", "x64"},
		{"windows", "arm64"}: {"win_arm64", "win32", "arm64"},
	} {
		b := sample(p)
		if got := must(b.wheel()).name; got != "mcp_arcade-1.2.3b4-py3-none-"+want.wheel+".whl" {
			t.Errorf("%s: the wheel is %s", p, got)
		}
		m := manifestOf(t, must(b.npmBinary()))
		if m.Name != "@mcp-arcade/"+want.os+"-"+want.cpu || !cmp.Equal(m.OS, []string{want.os}) || !cmp.Equal(m.CPU, []string{want.cpu}) {
			t.Errorf("%s: the npm package is %+v", p, m)
		}
		if got := manifestOf(t, must(b.npmLauncher())).Optional[m.Name]; got != "1.2.3-beta.4" || got != m.Version {
			t.Errorf("%s: the launcher asks for version %q of a package that has %q", p, got, m.Version)
		}
	}
}

// pip does not check the hashes, but an index does.
func TestAWheelRecordsEachOfItsFiles(t *testing.T) {
	const record = "mcp_arcade-1.2.3b4.dist-info/RECORD"
	wheel := unzip(must(sample(platform{"linux", "amd64"}).wheel()))
	var want strings.Builder
	for _, entry := range wheel.File[:len(wheel.File)-1] {
		content := must(fs.ReadFile(wheel, entry.Name))
		sum := sha256.Sum256(content)
		fmt.Fprintf(&want, "%s,sha256=%s,%d\n", entry.Name, strings.TrimRight(base64.URLEncoding.EncodeToString(sum[:]), "="), len(content))
	}
	if diff := cmp.Diff(want.String()+record+",,\n", string(must(fs.ReadFile(wheel, record)))); diff != "" {
		t.Error(diff)
	}
	if got := string(must(fs.ReadFile(wheel, "mcp_arcade-1.2.3b4.dist-info/licenses/licenses/go/LICENSE"))); got != "theirs" {
		t.Errorf("Go's licence reads %q", got)
	}
}

func TestAZipHoldsItsFilesInOneFolder(t *testing.T) {
	archive := unzip(must(sample(platform{"windows", "arm64"}).archive()))
	for name, want := range map[string]string{"README.md": "# Read", "licenses/go/LICENSE": "theirs"} {
		if got, err := fs.ReadFile(archive, "mcp-arcade_1.2.3-beta.4_windows_arm64/"+name); err != nil || string(got) != want {
			t.Errorf("%s holds %q, %v; want %q", name, got, err, want)
		}
	}
}
