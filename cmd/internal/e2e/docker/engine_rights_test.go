//go:build linux

package docker_test

import (
	"cmp"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// asSeenBy translates the path in a variable. A child process cannot be refused as a container's is, so
// a path that the kernel would refuse leads below /proc, where nobody makes files, and spells the refusal.
func (p *process) asSeenBy(variable, name string) string {
	refusal := ""
	if p.host.ReadonlyRootfs && variable != "LD_LIBRARY_PATH" {
		refusal = syscall.EROFS.Error()
	}
	for target, m := range p.mounts {
		switch {
		case !strings.HasPrefix(name+"/", target+"/"):
		case m.readOnly:
			refusal = syscall.EROFS.Error()
		case m.bind && !p.mayWrite(m.dir), m.noExec && variable == "PROGRAMS":
			refusal = syscall.EACCES.Error()
		default:
			refusal = ""
		}
	}
	if refusal != "" {
		return "/proc/" + refusal + name
	}
	return p.onHost(name)
}

func (p *process) mayWrite(dir string) bool {
	info, err := os.Stat(dir)
	if err != nil || slices.Contains(p.system.SecurityOptions, "name=selinux") {
		return false
	}
	uid, groups := p.user()
	owner, group := p.owners(info)
	if slices.Contains(p.system.SecurityOptions, "name=userns") { // no id in the container is one of the host's users
		return info.Mode()&0o003 == 0o003
	}
	switch {
	case uid == 0 && slices.Contains(p.host.CapAdd, "CAP_DAC_OVERRIDE"):
		return true
	case uid == owner:
		return info.Mode()&0o300 == 0o300
	case slices.Contains(groups, group):
		return info.Mode()&0o030 == 0o030
	}
	return info.Mode()&0o003 == 0o003
}

// owners are a file's as the engine sees them. A rootless one is the ordinary user's, who is root to it.
func (p *process) owners(info fs.FileInfo) (uid, gid int) {
	stat := info.Sys().(*syscall.Stat_t)
	if slices.Contains(p.system.SecurityOptions, "name=rootless") && int(stat.Uid) == ordinaryUser() {
		return 0, 0
	}
	return int(stat.Uid), int(stat.Gid)
}

// inArchive is who owns a file in an archive. Podman hands them all to the container's user.
func (p *process) inArchive(info fs.FileInfo) (uid, gid int) {
	if uid, groups := p.user(); p.podman {
		return uid, groups[0]
	}
	return p.owners(info)
}

// user returns the main group first.
func (p *process) user() (uid int, groups []int) {
	number := func(text string) int { n, _ := strconv.Atoi(text); return n }
	table := func(name string) (rows [][]string) {
		text, _ := os.ReadFile(p.onHost(name))
		for _, line := range strings.Fields(string(text)) {
			rows = append(rows, strings.Split(line, ":"))
		}
		return rows
	}
	who, group, chosen := strings.Cut(cmp.Or(p.config.User, "0"), ":")
	uid = number(who)
	for _, row := range table("/etc/passwd") {
		if row[0] == who || row[2] == who {
			who, uid, group = row[0], number(row[2]), cmp.Or(group, row[3])
		}
	}
	names := append([]string{group}, p.host.GroupAdd...)
	for _, name := range names {
		groups = append(groups, number(name))
	}
	for _, row := range table("/etc/group") {
		if slices.Contains(names, row[0]) || !chosen && row[3] == who {
			groups = append(groups, number(row[2]))
		}
	}
	return uid, groups
}
