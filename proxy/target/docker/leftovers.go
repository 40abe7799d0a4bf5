package docker

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/volume"
)

const (
	labelPrefix = "mcp-arcade."
	// nameLabel holds the container's own name. The label alone would prove
	// nothing: an image committed from a container hands its labels on.
	nameLabel  = labelPrefix + "container"
	ownerLabel = labelPrefix + "owner" // PID@HOST

	// abandonedAfter is far longer than a live run leaves a container stopped.
	abandonedAfter = 5 * time.Minute
)

func ownLabels(name string) map[string]string {
	host, _ := os.Hostname()
	return map[string]string{nameLabel: name, ownerLabel: strconv.Itoa(os.Getpid()) + "@" + host}
}

// A Leftover is a container whose run ended without removing it, or a volume that has outlived its container.
type Leftover struct {
	Name   string
	id     string
	volume bool
}

// Leftovers lists them by name. Containers of runs that may still be going are only counted.
func (e *Engine) Leftovers(ctx context.Context) (left []Leftover, inUse int, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	labelled, err := e.api.ContainerList(ctx, container.ListOptions{All: true, Filters: filters.NewArgs(filters.Arg("label", nameLabel))})
	if err != nil {
		return nil, 0, fmt.Errorf("cannot list containers: %w", err)
	}
	for _, c := range labelled {
		switch name := c.Labels[nameLabel]; {
		case !slices.Contains(c.Names, "/"+name):
		case ownerHasGone(c.Labels[ownerLabel]) || e.longStopped(ctx, c):
			left = append(left, Leftover{Name: name, id: c.ID})
		default:
			inUse++
		}
	}
	// A volume belongs to its container from the moment it is made, so no live run has a dangling one.
	// The label is not among the filters, since Podman lists what matches any one of them.
	orphans, err := e.api.VolumeList(ctx, volume.ListOptions{Filters: filters.NewArgs(filters.Arg("dangling", "true"))})
	if err != nil {
		return nil, 0, fmt.Errorf("cannot list volumes: %w", err)
	}
	for _, v := range orphans.Volumes {
		if name := v.Labels[nameLabel]; name != "" {
			left = append(left, Leftover{Name: name + " (volume " + v.Name + ")", id: v.Name, volume: true})
		}
	}
	slices.SortFunc(left, func(a, b Leftover) int { return strings.Compare(a.Name, b.Name) })
	return left, inUse, nil
}

func ownerHasGone(owner string) bool {
	number, host, _ := strings.Cut(owner, "@")
	pid, err := strconv.Atoi(number)
	here, _ := os.Hostname()
	return err == nil && pid > 0 && host == here && !processExists(pid)
}

// longStopped covers an owner on another machine, and one whose process id has been reused.
func (e *Engine) longStopped(ctx context.Context, c container.Summary) bool {
	state, err := e.state(ctx, c.ID)
	if err != nil || state.Running {
		return false
	}
	since := time.Unix(c.Created, 0)
	if finished, err := time.Parse(time.RFC3339Nano, state.FinishedAt); err == nil && finished.After(since) {
		since = finished
	}
	return time.Since(since) > abandonedAfter
}

// Remove removes a leftover and its sandbox.
func (e *Engine) Remove(l Leftover) error {
	if !l.volume {
		return e.remove(l.id, l.Name)
	}
	ctx, cancel := uninterruptibleContext()
	defer cancel()
	if err := e.removeVolume(ctx, l.id); err != nil {
		return fmt.Errorf("cannot remove %s: %w", l.Name, err)
	}
	return nil
}
