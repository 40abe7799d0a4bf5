package docker

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/containerd/errdefs"
	"github.com/distribution/reference"
	"github.com/docker/docker/api/types/image"
)

// An Image is an image that the engine holds, pinned by its id.
type Image struct {
	Name string // as the operator gave it
	ID   string

	repoDigest *string
	volumes    []string // the paths that it declares with VOLUME
	user       string
	setsHome   bool
	fixture    bool
}

// Image looks an image up, and never pulls it.
func (e *Engine) Image(ctx context.Context, name string) (Image, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	found, err := e.api.ImageInspect(ctx, name)
	if errdefs.IsNotFound(err) {
		return Image{}, fmt.Errorf("the Docker engine has no image %q, and mcp-arcade never pulls one; build it, or `docker pull` it first", name)
	} else if err != nil {
		return Image{}, fmt.Errorf("cannot look up the image %q: %w", name, err)
	}
	return pin(name, found), nil
}

func pin(name string, found image.InspectResponse) Image {
	pinned := Image{Name: name, ID: found.ID, repoDigest: digestOf(name, found.RepoDigests)}
	if found.Config != nil {
		pinned.volumes, pinned.user = slices.Sorted(maps.Keys(found.Config.Volumes)), found.Config.User
		pinned.setsHome = slices.ContainsFunc(found.Config.Env, func(pair string) bool { return strings.HasPrefix(pair, "HOME=") })
	}
	return pinned
}

// digestOf picks the digest in the repository that name is of. An image may be in several, and an id names none.
func digestOf(name string, digests []string) *string {
	given, err := reference.ParseNormalizedNamed(name)
	if err != nil {
		return nil
	}
	_, wanted, _ := strings.Cut(name, "@")
	for _, digest := range digests {
		found, err := reference.ParseNormalizedNamed(digest)
		if err == nil && found.Name() == given.Name() && strings.HasSuffix(digest, wanted) {
			return &digest
		}
	}
	return nil
}
