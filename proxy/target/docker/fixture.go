package docker

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/image"
)

const (
	fixtureRepository = "mcp-arcade-fixture"
	fixtureLabel      = labelPrefix + "fixture" // the SHA-256 of the image's one layer
	buildTimeout      = 5 * time.Minute
)

func fixtureTag(version string) string {
	return fixtureRepository + ":" + strings.TrimLeft(plainWord(version), ".-")
}

// Fixture returns the image of the lab server, and builds it unless the engine
// already has one of the same bytes. binary is a static Linux build of mcp-arcade,
// or "" for the running program. Where that will not do, an image built earlier will.
func (e *Engine) Fixture(ctx context.Context, version, binary string) (Image, error) {
	ctx, cancel := context.WithTimeout(ctx, buildTimeout)
	defer cancel()
	engine, err := e.api.ServerVersion(ctx)
	if err != nil {
		return Image{}, fmt.Errorf("cannot ask the Docker engine for its architecture: %w", err)
	}
	tag := fixtureTag(version)
	existing, builtFrom, err := e.findFixture(ctx, tag, tag)
	if err != nil {
		return Image{}, err
	}
	layer, err := fixtureLayer(binary, engine.Arch)
	if err != nil {
		if binary == "" && builtFrom != "" {
			return existing, nil
		}
		return Image{}, fmt.Errorf("cannot build the fixture image: %w; in a checkout run "+
			"`CGO_ENABLED=0 GOOS=linux GOARCH=%s go build -o mcp-arcade-linux ./cmd/mcp-arcade`, "+
			"then `mcp-arcade docker build-fixture --binary mcp-arcade-linux`", err, engine.Arch)
	}
	sum := fmt.Sprintf("%x", sha256.Sum256(layer))
	if builtFrom == sum {
		return existing, nil
	}
	id, err := e.load(ctx, tag, engine.Arch, layer, imageConfig{
		Entrypoint: []string{"/" + programName, "fixture"},
		User:       "65534:65534",
		Env:        []string{"LD_LIBRARY_PATH=/" + libraryDir},
		Labels:     map[string]string{fixtureLabel: sum},
	})
	if err != nil {
		return Image{}, fmt.Errorf("cannot build the fixture image: %w", err)
	}
	built, builtFrom, err := e.findFixture(ctx, tag, tag)
	if err == nil && builtFrom != sum { // another build has taken the tag since
		built, builtFrom, err = e.findFixture(ctx, tag, id)
	}
	if err == nil && builtFrom != sum {
		err = fmt.Errorf("the Docker engine did not keep the fixture image %s", tag)
	}
	return built, err
}

// findFixture gives no digest if the image is absent, or is not one that Fixture built.
func (e *Engine) findFixture(ctx context.Context, tag, reference string) (pinned Image, builtFrom string, err error) {
	found, err := e.api.ImageInspect(ctx, reference)
	if errdefs.IsNotFound(err) || err == nil && found.Config == nil {
		return Image{}, "", nil
	} else if err != nil {
		return Image{}, "", fmt.Errorf("cannot look up the image %s: %w", tag, err)
	}
	pinned = pin(tag, found)
	pinned.fixture = true
	return pinned, found.Config.Labels[fixtureLabel], nil
}

// RemoveFixture removes the fixture images of every version and build, and reports
// whether there were any. An image that the operator has tagged otherwise stays.
func (e *Engine) RemoveFixture(ctx context.Context) (removed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	images, err := e.api.ImageList(ctx, image.ListOptions{Filters: filters.NewArgs(filters.Arg("label", fixtureLabel))})
	if err != nil {
		return false, fmt.Errorf("cannot list images: %w", err)
	}
	for _, found := range images {
		references := slices.DeleteFunc(found.RepoTags, func(tag string) bool { return tag == "<none>:<none>" })
		if len(references) == 0 {
			references = []string{found.ID}
		}
		for _, reference := range references {
			if reference != found.ID && !strings.Contains("/"+reference, "/"+fixtureRepository+":") {
				continue
			}
			switch _, err := e.api.ImageRemove(ctx, reference, image.RemoveOptions{}); {
			case errdefs.IsConflict(err):
				return removed, fmt.Errorf("the image %s is in use; wait for its run to end, or try `mcp-arcade docker leftovers --remove`: %w", reference, err)
			case err != nil && !errdefs.IsNotFound(err):
				return removed, fmt.Errorf("cannot remove the image %s: %w", reference, err)
			}
			removed = true
		}
	}
	return removed, nil
}
