package docker

import (
	"context"
	"fmt"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/volume"
)

const retryInterval = 100 * time.Millisecond

// remove waits for a removal that somebody else has begun.
func (e *Engine) remove(id, name string) error {
	ctx, cancel := uninterruptibleContext()
	defer cancel()
	err := e.tryRemove(ctx, id, name)
	for start := time.Now(); errdefs.IsConflict(err) && time.Since(start) < killTimeout; err = e.tryRemove(ctx, id, name) {
		time.Sleep(retryInterval)
	}
	if err != nil {
		return fmt.Errorf("cannot remove container %s: %w; try `mcp-arcade docker leftovers --remove` later", name, err)
	}
	return nil
}

func (e *Engine) tryRemove(ctx context.Context, id, name string) error {
	err := e.api.ContainerRemove(ctx, id, container.RemoveOptions{Force: true, RemoveVolumes: true})
	if errdefs.IsNotFound(err) {
		return e.removeVolumes(ctx, name) // `docker rm -f` leaves them
	}
	return err
}

// removeVolumes removes those of the container of that name, which has gone.
func (e *Engine) removeVolumes(ctx context.Context, name string) error {
	listed, err := e.api.VolumeList(ctx, volume.ListOptions{Filters: filters.NewArgs(filters.Arg("label", nameLabel+"="+name))})
	if err != nil {
		return err
	}
	for _, v := range listed.Volumes {
		if name == "" || v.Labels[nameLabel] != name { // no removal rests on an engine's filter
			continue
		}
		if err := e.removeVolume(ctx, v.Name); err != nil {
			return err
		}
	}
	return nil
}

func (e *Engine) removeVolume(ctx context.Context, name string) error {
	if err := e.api.VolumeRemove(ctx, name, false); !errdefs.IsNotFound(err) {
		return err
	}
	return nil
}

// find returns the id of an owner's container, or "". A namesake of another owner does not count.
func (e *Engine) find(ctx context.Context, name, owner string) (string, error) {
	found, err := e.api.ContainerInspect(ctx, name)
	if err != nil && !errdefs.IsNotFound(err) {
		return "", err
	}
	if found.ContainerJSONBase == nil || found.Config == nil {
		return "", nil
	}
	if labels := found.Config.Labels; labels[nameLabel] != name || labels[ownerLabel] != owner {
		return "", nil
	}
	return found.ID, nil
}
