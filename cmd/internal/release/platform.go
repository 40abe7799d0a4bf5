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

func allPlatforms() (all []platform) {
	for _, system := range []string{"darwin", "linux", "windows"} {
		all = append(all, platform{system, "amd64"}, platform{system, "arm64"})
	}
	return all
}

// platforms returns those of a release, or only the one that is named.
func platforms(only string) ([]platform, error) {
	all := allPlatforms()
	if only == "" {
		return all, nil
	}
	for _, p := range all {
		if p.String() == only {
			return []platform{p}, nil
		}
	}
	return nil, fmt.Errorf("a release has no archive for %q; choose from %v", only, all)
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

func (p platform) compile(version string) (file, error) {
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
