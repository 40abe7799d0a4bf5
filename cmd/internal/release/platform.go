package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const mainPackage = "./cmd/" + program

// A platform is a value of GOOS and one of GOARCH.
type platform struct{ system, arch string }

func (p platform) String() string { return p.system + "/" + p.arch }

// platforms returns those of a release, or only the one that is named.
func platforms(only string) ([]platform, error) {
	var all []platform
	for _, system := range []string{"darwin", "linux", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			p := platform{system, arch}
			if p.String() == only {
				return []platform{p}, nil
			}
			all = append(all, p)
		}
	}
	if only != "" {
		return nil, fmt.Errorf("a release has no archive for %q; choose from %v", only, all)
	}
	return all, nil
}

// goCommand runs go for the platform, overriding the caller's settings that would change the binary.
func (p platform) goCommand(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+p.system, "GOARCH="+p.arch, "CGO_ENABLED=0",
		"GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-mod=readonly", "GOWORK=off", "GOEXPERIMENT=", "GOFIPS140=off")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return out, nil
}

func (p platform) build(version string) (file, error) {
	binary := file{name: program, mode: 0o755}
	if p.system == "windows" {
		binary.name += ".exe"
	}
	dir, err := os.MkdirTemp("", "release-")
	if err != nil {
		return file{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, binary.name)
	_, err = p.goCommand("build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -X main.stamped="+version, "-o", path, mainPackage)
	if err == nil {
		binary.content, err = os.ReadFile(path)
	}
	return binary, err
}
