package docker

import (
	"archive/tar"
	"bytes"
	"debug/buildinfo"
	"debug/elf"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

// Places in the fixture image.
const (
	programName = "mcp-arcade"
	libraryDir  = "lib"
)

// selfPath is the running program, even once its file has been replaced or, as by `go run`, deleted.
const selfPath = "/proc/self/exe"

// fixtureLayer archives the fixture image's files. The same files give the same bytes.
func fixtureLayer(binary, arch string) ([]byte, error) {
	files, err := ownFiles(arch)
	if binary != "" {
		files, err = map[string]string{programName: binary}, checkSupplied(binary, arch)
	}
	if err != nil {
		return nil, err
	}
	for name := range maps.Clone(files) {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			files[dir+"/"] = ""
		}
	}
	var layer bytes.Buffer
	archive := tar.NewWriter(&layer)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		var content []byte
		if source := files[name]; source != "" {
			if content, err = os.ReadFile(source); err != nil {
				return nil, err
			}
		}
		// The writer takes a name that ends in a slash for a folder's.
		if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(content))}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(content); err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return layer.Bytes(), err
}

// checkSupplied makes sure of what is to run without --allow-live, and that it can.
func checkSupplied(binary, arch string) error {
	info, err := buildinfo.ReadFile(binary)
	if os.IsNotExist(err) || os.IsPermission(err) {
		return err
	}
	if own, ok := debug.ReadBuildInfo(); err != nil || !ok || info.Path != own.Path {
		return fmt.Errorf("%s is not a build of mcp-arcade", binary)
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	if err := checkPlatform(binary, settings["GOOS"], settings["GOARCH"], arch); err != nil {
		return err
	}
	program, err := readELF(binary)
	if err == nil && program.loader != "" {
		err = fmt.Errorf("%s is dynamically linked", binary)
	}
	return err
}

func checkPlatform(what, goos, goarch, arch string) error {
	if goos != "linux" || goarch != arch {
		return fmt.Errorf("%s is built for %s/%s, and the Docker engine runs linux/%s", what, goos, goarch, arch)
	}
	return nil
}

// ownFiles maps paths in the image to this machine's files. `go install` and `go run` link against
// the C library where there is a C compiler; such a program takes its loader and libraries along.
func ownFiles(arch string) (map[string]string, error) {
	if err := checkPlatform("this program", runtime.GOOS, runtime.GOARCH, arch); err != nil {
		return nil, err
	}
	files := map[string]string{programName: selfPath}
	program, err := readELF(selfPath)
	if err != nil || program.loader == "" {
		return files, err
	}
	files[strings.TrimPrefix(program.loader, "/")] = program.loader
	loaded, err := loadedLibraries()
	if err != nil {
		return nil, err
	}
	for needs := program.needs; len(needs) > 0; needs = needs[1:] {
		library, ok := loaded[needs[0]]
		if !ok {
			return nil, fmt.Errorf("this program is dynamically linked, and its library %s cannot be read", needs[0])
		}
		if name := path.Join(libraryDir, needs[0]); files[name] == "" {
			files[name] = library.path
			needs = append(needs, library.needs...)
		}
	}
	return files, nil
}

// loadedLibraries finds, by soname, the very files that the loader chose for this process.
func loadedLibraries() (map[string]elfObject, error) {
	mappings, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		return nil, err
	}
	loaded := map[string]elfObject{}
	for line := range strings.Lines(string(mappings)) {
		_, file, named := strings.Cut(strings.TrimSuffix(line, "\n"), "/")
		if !named || !strings.Contains(line, " r-xp ") {
			continue
		}
		if library, err := readELF("/" + file); err == nil {
			loaded[library.soname] = library
		}
	}
	return loaded, nil
}

// An elfObject is what an ELF file says about linking.
type elfObject struct {
	path, soname, loader string
	needs                []string
}

func readELF(name string) (elfObject, error) {
	file, err := elf.Open(name)
	if err != nil {
		return elfObject{}, err
	}
	defer func() { _ = file.Close() }()
	o := elfObject{path: name, soname: path.Base(name)}
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP {
			loader, err := io.ReadAll(segment.Open())
			if err != nil {
				return elfObject{}, err
			}
			o.loader = strings.TrimRight(string(loader), "\x00")
		}
	}
	if sonames, _ := file.DynString(elf.DT_SONAME); len(sonames) > 0 {
		o.soname = sonames[0]
	}
	o.needs, err = file.ImportedLibraries()
	return o, err
}
