package main

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

//go:embed npm/mcp-arcade.cjs
var launcher []byte

// A manifest is a package.json. It has no scripts, so installing runs nothing.
type manifest struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Description string            `json:"description"`
	License     string            `json:"license"`
	Bin         map[string]string `json:"bin,omitempty"`
	Engines     map[string]string `json:"engines,omitempty"`
	Optional    map[string]string `json:"optionalDependencies,omitempty"`
	OS          []string          `json:"os,omitempty"`
	CPU         []string          `json:"cpu,omitempty"`
	// Unplugged has Yarn unpack the package, since a program cannot run from a zip.
	Unplugged bool `json:"preferUnplugged,omitzero"`
}

// npmLauncher is the package that users name. It depends on every platform's, of which npm takes the one that fits.
func (r release) npmLauncher() (file, error) {
	// A proxy knows its launcher from its client by this name.
	const script = program + ".cjs"
	m := manifest{
		Name: program, Description: summary,
		Bin: map[string]string{program: script}, Engines: map[string]string{"node": ">=18"}, Optional: map[string]string{},
	}
	for _, p := range allPlatforms() {
		m.Optional[p.npmName()] = r.version.semantic
	}
	return r.npmPackage(m, append(r.manual.only("LICENSE", "README.md", "SECURITY.md"), file{script, 0o755, launcher}))
}

// npmBinary is the package of one platform.
func (b build) npmBinary() (file, error) {
	system, arch := b.inNode()
	m := manifest{
		Name: b.npmName(), Description: "The binary of " + program + " for " + b.String(),
		OS: []string{system}, CPU: []string{arch}, Unplugged: true,
	}
	return b.npmPackage(m, slices.Concat(files{b.binary}, b.manual.only("LICENSE"), b.licences))
}

// npmPackage names the file as `npm pack` would.
func (r release) npmPackage(m manifest, content files) (file, error) {
	m.Version, m.License = r.version.semantic, "MIT"
	text, err := json.Marshal(m, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return file{}, err
	}
	name := strings.NewReplacer("@", "", "/", "-").Replace(m.Name) + "-" + m.Version + ".tgz"
	return packTar(name, append(files{{"package.json", 0o644, append(text, '\n')}}, content...).in("package"))
}

// inNode returns the platform as process.platform and process.arch spell it.
func (p platform) inNode() (system, arch string) {
	return strings.Replace(p.system, "windows", "win32", 1), strings.Replace(p.arch, "amd64", "x64", 1)
}

func (p platform) npmName() string {
	system, arch := p.inNode()
	return "@" + program + "/" + system + "-" + arch
}
