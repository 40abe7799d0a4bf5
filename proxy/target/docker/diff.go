package docker

import (
	"fmt"
	"path"
	"slices"

	"github.com/docker/docker/api/types/container"
)

const maxDiffEntries = 1000

// diff lists the server's changes to the container's own layer. Mounts are not in it.
func (s *server) diff() []string {
	// There can be none, and the engine would walk the whole image to say so.
	if s.plan.host.ReadonlyRootfs {
		return []string{}
	}
	ctx, cancel := uninterruptibleContext()
	defer cancel()
	changes, err := s.engine.api.ContainerDiff(ctx, s.id)
	if err != nil {
		return []string{"? unavailable: " + err.Error()}
	}
	changes = withoutMountPoints(changes, s.plan.mountPoints())
	lines := []string{}
	for i, change := range changes {
		if i == maxDiffEntries {
			return append(lines, fmt.Sprintf("? %d more", len(changes)-i))
		}
		lines = append(lines, change.Kind.String()+" "+change.Path)
	}
	return lines
}

func (r *request) mountPoints() (points []string) {
	for point := range r.host.Tmpfs {
		points = append(points, point)
	}
	for _, m := range r.host.Mounts {
		points = append(points, m.Target)
	}
	if r.host.Init != nil && *r.host.Init {
		points = append(points, "/sbin/docker-init", "/usr/sbin/docker-init")
	}
	return points
}

// withoutMountPoints also drops the folders that lead to one, unless they lead to another change too.
func withoutMountPoints(changes []container.FilesystemChange, points []string) []container.FilesystemChange {
	engines := map[string]bool{}
	mark := func(name string, value bool) {
		for ; len(name) > 1; name = path.Dir(name) {
			engines[name] = value
		}
	}
	for _, point := range points {
		mark(point, true)
	}
	for _, change := range changes {
		if !engines[change.Path] {
			mark(change.Path, false)
		}
	}
	return slices.DeleteFunc(changes, func(change container.FilesystemChange) bool { return engines[change.Path] })
}
