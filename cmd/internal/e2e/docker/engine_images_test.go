//go:build linux

package docker_test

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/image"
)

type storedImage struct {
	id, root string
	config   container.Config
	walk     time.Duration // how long a diff takes
}

func (e *simulated) importImage(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if query.Has("fromImage") || query.Get("fromSrc") != "-" {
		e.forbid(w, "a pull: %s", r.URL)
		return
	}
	// An import is stamped with its time, so the same bytes get a new id.
	stored := &storedImage{id: "sha256:" + newID(), root: filepath.Join(e.dir, newID())}
	if err := errors.Join(applyChanges(&stored.config, query["changes"]), unpack(r.Body, stored.root)); err != nil {
		refuse(w, 400, "%v", err)
		return
	}
	e.set(func() { e.images[stored.id], e.tags[withTag(query.Get("repo"))] = stored, stored.id })
	reply(w, 200, map[string]string{"status": stored.id})
}

// loadImage takes what `docker save` writes. The id is the digest of the image's configuration.
func (e *simulated) loadImage(w http.ResponseWriter, r *http.Request) {
	dir := filepath.Join(e.dir, newID())
	var manifest [1]struct {
		Config           string
		RepoTags, Layers []string
	}
	var described struct {
		OS, Architecture string
		Config           container.Config
		RootFS           struct {
			Type    string
			DiffIDs []string `json:"diff_ids"`
		}
	}
	err := unpack(r.Body, dir)
	read := func(name string) []byte {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		return content
	}
	digest := func(name string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(read(name))) }
	err = errors.Join(err, json.Unmarshal(read("manifest.json"), &manifest))
	item := manifest[0]
	err = errors.Join(err, json.Unmarshal(read(item.Config), &described))
	if err != nil || described.OS != "linux" || described.Architecture == "" || described.RootFS.Type != "layers" ||
		len(item.Layers) != 1 || !slices.Equal(described.RootFS.DiffIDs, []string{digest(item.Layers[0])}) {
		e.forbid(w, "a malformed image: %v, %+v", err, described)
		return
	}
	stored := &storedImage{id: digest(item.Config), root: filepath.Join(e.dir, newID()), config: described.Config}
	if err := unpack(bytes.NewReader(read(item.Layers[0])), stored.root); err != nil {
		e.forbid(w, "a malformed layer: %v", err)
		return
	}
	e.set(func() {
		if e.images[stored.id] == nil {
			e.images[stored.id] = stored
		}
		for _, tag := range item.RepoTags {
			e.tags[tag] = stored.id
		}
	})
	reply(w, 200, map[string]string{"stream": "Loaded image\n"})
}

// digestsOf needs the lock.
func (e *simulated) digestsOf(id string) []string {
	digests := []string{}
	for _, tag := range e.tagsOf(id) {
		if repository, _, _ := strings.Cut(tag, ":"); e.containerd {
			digests = append(digests, repository+"@"+id)
		}
	}
	return digests
}

func applyChanges(config *container.Config, changes []string) error {
	config.Labels, config.Volumes = map[string]string{}, map[string]struct{}{}
	for _, change := range changes {
		var err error
		switch instruction, rest, _ := strings.Cut(change, " "); instruction {
		case "ENTRYPOINT":
			err = json.Unmarshal([]byte(rest), (*[]string)(&config.Entrypoint))
		case "CMD":
			err = json.Unmarshal([]byte(rest), (*[]string)(&config.Cmd))
		case "ENV":
			config.Env = append(config.Env, rest)
		case "LABEL":
			key, value, _ := strings.Cut(rest, "=")
			config.Labels[key] = value
		case "USER":
			config.User = rest
		case "VOLUME":
			config.Volumes[rest] = struct{}{}
		default:
			err = fmt.Errorf("%s is not a valid change command", instruction)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func unpack(layer io.Reader, dir string) error {
	// A fork while a program is open for writing would make it "text file busy" to run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	err := os.Mkdir(dir, 0o700)
	for entries := tar.NewReader(layer); err == nil; {
		var entry *tar.Header
		switch entry, err = entries.Next(); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
		case !filepath.IsLocal(entry.Name):
			err = fmt.Errorf("%s is outside the image", entry.Name)
		case entry.Typeflag == tar.TypeDir:
			err = os.Mkdir(filepath.Join(dir, entry.Name), 0o700)
		default:
			content, readErr := io.ReadAll(entries)
			err = errors.Join(readErr, os.WriteFile(filepath.Join(dir, entry.Name), content, entry.FileInfo().Mode()))
		}
	}
	return err
}

func withTag(name string) string {
	if !strings.Contains(name, ":") {
		return name + ":latest"
	}
	return name
}

// findImage and tagsOf need the lock.
func (e *simulated) findImage(name string) *storedImage {
	if id, ok := e.tags[withTag(name)]; ok {
		name = id
	}
	return e.images[name]
}

func (e *simulated) tagsOf(id string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e.tags)), func(tag string) bool { return e.tags[tag] != id })
}

func (e *simulated) inspectImage(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	name, ok := strings.CutSuffix(r.PathValue("path"), "/json")
	switch found := e.findImage(name); {
	case !ok:
		e.forbid(w, "GET %s", r.URL)
	case found == nil:
		refuse(w, 404, "No such image: %s", withTag(name))
	default:
		reply(w, 200, map[string]any{
			"Id": found.id, "RepoTags": e.tagsOf(found.id), "RepoDigests": e.digestsOf(found.id),
			"Os": "linux", "Architecture": e.arch, "Config": found.config,
		})
	}
}

func (e *simulated) listImages(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	matches, list := e.labelFilter(r), []image.Summary{}
	for id, stored := range e.images {
		if matches(stored.config.Labels) {
			list = append(list, image.Summary{ID: id, RepoTags: e.tagsOf(id), Labels: stored.config.Labels})
		}
	}
	reply(w, 200, list)
}

func (e *simulated) tagImage(w http.ResponseWriter, r *http.Request) {
	e.set(func() { e.tags[withTag(r.FormValue("repo"))] = r.PathValue("id") })
	w.WriteHeader(201)
}

func (e *simulated) removeImage(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	name := r.PathValue("name")
	found := e.findImage(name)
	if found == nil {
		refuse(w, 404, "No such image: %s", name)
		return
	}
	for _, p := range e.containers {
		if p.image == found {
			refuse(w, 409, "conflict: unable to delete %s - container %.12s is using its referenced image", name, p.id)
			return
		}
	}
	maps.DeleteFunc(e.tags, func(_, id string) bool { return id == found.id })
	delete(e.images, found.id)
	reply(w, 200, []image.DeleteResponse{{Deleted: found.id}})
}
