package docker

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/mount"
	"github.com/moby/sys/user"

	"github.com/mcp-arcade/mcp-arcade/proxy/target/internal/rights"
)

// maxUserTable bounds an image's /etc/passwd and /etc/group.
const maxUserTable = 4 << 20

// An obstacle is why the server cannot write to a bind. The zero one is none.
type obstacle struct {
	why    string
	unsure bool // it may be able to after all
}

func (o obstacle) at(where string) string {
	if o.unsure {
		return "the server may be unable to write to " + where + ": " + o.why
	}
	return "the server cannot write to " + where + ": " + o.why
}

// An access is all that decides whether the server may write to one bind.
type access struct {
	traits
	entry  *tar.Header // the bind as the engine sees it
	host   rights.Path // the same on this machine, if onHost
	onHost bool
	user   func() (*user.ExecUser, error)
	caps   []string
}

// checkBinds warns of each writable bind that the server cannot write. It returns why the sandbox is one, or "".
// Nothing in an image can be counted on to try a write, so it goes by owners and modes.
func (l *Launcher) checkBinds(ctx context.Context, id string, p *plan) (unwritable string) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	who := sync.OnceValues(func() (*user.ExecUser, error) {
		return l.Engine.user(ctx, id, cmp.Or(p.config.User, l.Image.user), p.host.GroupAdd)
	})
	// Podman gives the volume the owner and mode of the image's own folder, and shows neither that folder nor any owner.
	// Root is no exception: it has no capabilities.
	if l.traits.podman && !l.Box.bound(sandboxPath) && !l.Image.fixture {
		unwritable = obstacle{"Podman gives it the owner that it has in the image, if any; use --bind DIR:" + sandboxPath, true}.at(sandboxPath)
	}
	for _, bind := range l.Box.binds {
		found := obstacle{why: "it is bound read-only"}
		if !bind.ReadOnly {
			found = l.examine(ctx, id, bind, access{traits: l.traits, user: who, caps: p.host.CapAdd})
		}
		if found.why != "" && !bind.ReadOnly && ctx.Err() == nil {
			l.warn(found.at(bind.Target))
		}
		if found.why != "" && bind.Target == sandboxPath {
			unwritable = found.at(sandboxPath)
		}
	}
	return unwritable
}

func (l *Launcher) examine(ctx context.Context, id string, bind mount.Mount, a access) obstacle {
	if a.writesAsUs {
		if err := rights.Write(bind.Source); err != nil {
			return obstacle{why: fmt.Sprintf("neither can you (%v)", err)}
		}
		return obstacle{}
	}
	if a.local {
		a.host, a.onHost = rights.Of(bind.Source)
	}
	var err error
	a.entry, _, err = l.Engine.lookAt(ctx, id, bind.Target, 0)
	switch {
	case err == nil && bind.Target == sandboxPath:
		return a.sandboxObstacle()
	case err == nil:
		return a.obstacle()
	case bind.Target == sandboxPath:
		return obstacle{"the engine does not show it: " + err.Error(), true}
	}
	return obstacle{} // such as a socket, which no archive holds
}

// sandboxObstacle also counts what cannot be ruled out, since a verdict rests on it.
func (a access) sandboxObstacle() obstacle {
	if found := a.obstacle(); found.why != "" || a.onHost {
		return found
	}
	return obstacle{"the engine is on another machine, or in a virtual one, and does not show whether the folder is read-only there", true}
}

func (a access) obstacle() obstacle {
	need := int64(0o2)
	if a.entry.Typeflag == tar.TypeDir {
		need = 0o3
	}
	allows := func(class int) bool { return a.entry.Mode>>(3*class)&need == need }
	const others, group, owner = 0, 1, 2
	switch {
	case a.host.ReadOnly:
		return obstacle{why: "its file system is read-only"}
	case a.selinux && !strings.Contains(a.host.Label, ":container_file_t:"):
		return obstacle{"SELinux needs it labelled, as by `chcon -Rt container_file_t`", true}
	case allows(others) && allows(group) && allows(owner) && !a.host.ACL:
		return obstacle{}
	}
	uid, gid, hidden := a.owners()
	if hidden != "" {
		return obstacle{hidden + "; let every user write there", true}
	}
	who, err := a.user()
	if err != nil {
		return obstacle{"its user is unknown: " + err.Error(), true}
	}
	mend := fmt.Sprintf("add --docker-arg=--user=%d:%d", uid, gid)
	if !allows(owner) {
		mend = "let its owner write there, and " + mend
	}
	class := others
	switch {
	case who.Uid == 0 && a.can("SETUID"):
		return obstacle{"it may change its user; " + mend, true}
	case who.Uid == 0 && a.can("DAC_OVERRIDE") && !a.rootless:
		return obstacle{}
	case who.Uid == uid:
		class = owner
	case a.host.ACL:
		return obstacle{"an access list decides that; " + mend, true}
	case who.Gid == gid || slices.Contains(who.Sgids, gid):
		class = group
	}
	if allows(class) {
		return obstacle{}
	}
	return obstacle{
		why:    fmt.Sprintf("it runs as %d:%d, and that belongs to %d:%d with mode %04o; %s", who.Uid, who.Gid, uid, gid, a.entry.Mode&0o7777, mend),
		unsure: who.Uid == 0 && a.can("DAC_OVERRIDE"), // which reaches only the files of users that a rootless engine maps
	}
}

// owners are the bind's, in the container's numbers. hidden tells why they cannot be had.
func (a access) owners() (uid, gid int, hidden string) {
	switch {
	case a.silent:
		return 0, 0, "the engine does not say how it maps users"
	case a.remapped:
		return 0, 0, "the engine remaps users"
	case !a.podman:
		return a.entry.Uid, a.entry.Gid, ""
	// Podman's archives give every file to the container's user.
	case a.onHost && !a.rootless:
		return a.host.UID, a.host.GID, ""
	case a.onHost && a.host.UID == os.Getuid() && a.host.GID == os.Getgid():
		return 0, 0, ""
	}
	return 0, 0, "Podman does not show its owner"
}

// can tells whether root has a capability. Any other user loses them all when the server starts.
func (a access) can(capability string) bool {
	return slices.ContainsFunc(a.caps, func(added string) bool {
		added = strings.TrimPrefix(strings.ToUpper(added), "CAP_")
		return added == capability || added == "ALL"
	})
}

// user resolves --user and --group-add as the engine does.
func (e *Engine) user(ctx context.Context, id, spec string, addedGroups []string) (*user.ExecUser, error) {
	passwd, err := e.userTable(ctx, id, "/etc/passwd")
	groups, groupsErr := e.userTable(ctx, id, "/etc/group")
	if err := cmp.Or(err, groupsErr); err != nil {
		return nil, err
	}
	who, err := user.GetExecUser(spec, nil, bytes.NewReader(passwd), bytes.NewReader(groups))
	if err != nil {
		return nil, err
	}
	added, err := user.GetAdditionalGroups(addedGroups, bytes.NewReader(groups))
	who.Sgids = append(who.Sgids, added...)
	return who, err
}

// userTable is empty if the image has none.
func (e *Engine) userTable(ctx context.Context, id, name string) ([]byte, error) {
	_, content, err := e.lookAt(ctx, id, name, maxUserTable)
	if errdefs.IsNotFound(err) {
		return nil, nil
	}
	return content, err
}

// lookAt is firstEntry behind any links, whose own mode says nothing.
func (e *Engine) lookAt(ctx context.Context, id, name string, limit int64) (*tar.Header, []byte, error) {
	for range 8 {
		entry, content, err := e.firstEntry(ctx, id, name, limit)
		switch {
		case err != nil || entry.Typeflag != tar.TypeSymlink:
			return entry, content, err
		case path.IsAbs(entry.Linkname):
			name = entry.Linkname
		default:
			name = path.Join(path.Dir(name), entry.Linkname)
		}
	}
	return nil, nil, errors.New("too many links")
}

// firstEntry reads a path's own entry from its archive, with the start of its content, and abandons the rest.
func (e *Engine) firstEntry(ctx context.Context, id, name string, limit int64) (*tar.Header, []byte, error) {
	archive, _, err := e.api.CopyFromContainer(ctx, id, name)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = archive.Close() }()
	entries := tar.NewReader(archive)
	entry, err := entries.Next()
	if err != nil {
		return nil, nil, err
	}
	content, err := io.ReadAll(io.LimitReader(entries, limit))
	return entry, content, err
}
