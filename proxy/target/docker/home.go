package docker

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/mount"
	"github.com/moby/sys/user"
)

// mayMoveHome tells whether the home is read-only and /tmp is not, and nobody has chosen a home.
func (l *Launcher) mayMoveHome(p *plan, env map[string]string) bool {
	_, given := env["HOME"]
	readOnlyTmp := slices.ContainsFunc(l.Box.binds, func(m mount.Mount) bool { return m.Target == tmpPath && m.ReadOnly })
	return !given && !l.Image.setsHome && p.host.ReadonlyRootfs && !readOnlyTmp && !l.keepsHome.Load()
}

// homeInUse tells whether the server may need what is in its own home: a mount, or files of the image's.
// In doubt it does.
func (l *Launcher) homeInUse(ctx context.Context, id string, p *plan) bool {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	passwd, err := l.Engine.userTable(ctx, id, "/etc/passwd")
	if err != nil {
		return true
	}
	name, _, _ := strings.Cut(cmp.Or(p.config.User, l.Image.user), ":")
	who, err := user.GetExecUser(name, nil, bytes.NewReader(passwd), nil)
	if err != nil {
		return true
	}
	home := path.Join("/", who.Home)
	if home == "/" { // the user has none
		return false
	}
	if slices.ContainsFunc(p.mountPoints(), func(point string) bool { return within(point, home) || within(home, point) }) {
		return true
	}
	archive, _, err := l.Engine.api.CopyFromContainer(ctx, id, home)
	if err != nil {
		return !errdefs.IsNotFound(err)
	}
	defer func() { _ = archive.Close() }()
	return !isBareHome(archive)
}

func within(name, dir string) bool { return strings.HasPrefix(name+"/", dir+"/") }

// isBareHome reads a home's archive up to the first file that a stock image would not have there.
func isBareHome(archive io.Reader) bool {
	const maxBytes = 1 << 20
	entries := tar.NewReader(&boundedArchive{archive, maxBytes})
	for {
		entry, err := entries.Next()
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		switch _, name, _ := strings.Cut(entry.Name, "/"); {
		case entry.Typeflag == tar.TypeDir:
		case entry.Typeflag != tar.TypeReg:
			return false
		case slices.Contains([]string{".bashrc", ".profile", ".bash_profile", ".bash_logout"}, name):
			if script, err := io.ReadAll(entries); err != nil || setsUpTools(string(script)) {
				return false
			}
		case name != ".wget-hsts" && name != ".python_history" && !within(name, ".npm/_logs"):
			return false
		}
	}
}

// setsUpTools tells a shell's start-up file that an installer, such as conda's, has added to.
func setsUpTools(script string) bool {
	return slices.ContainsFunc(strings.Split(script, "\n"), func(line string) bool {
		code, _, _ := strings.Cut(line, "#")
		return mentions(code, "export ", "source ", "activate", "/opt/")
	})
}
