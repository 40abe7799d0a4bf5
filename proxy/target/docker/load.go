package docker

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The parts of what `docker save` writes.
type (
	imageConfig struct {
		Entrypoint, Env []string
		User            string
		Labels          map[string]string
	}
	imageFile struct {
		Created      string      `json:"created"`
		OS           string      `json:"os"`
		Architecture string      `json:"architecture"`
		Config       imageConfig `json:"config"`
		RootFS       imageLayers `json:"rootfs"`
	}
	imageLayers struct {
		Type    string   `json:"type"`
		DiffIDs []string `json:"diff_ids"`
	}
	manifestItem struct {
		Config           string
		RepoTags, Layers []string
	}
)

// load makes a FROM scratch image without a builder, which not every engine has. The same bytes give the
// same image however many runs load them at once, where an import would stamp each with its time.
// id is the image's, except in the containerd image store.
func (e *Engine) load(ctx context.Context, tag, arch string, layer []byte, config imageConfig) (id string, _ error) {
	layerSum := fmt.Sprintf("%x", sha256.Sum256(layer))
	described, err := json.Marshal(imageFile{
		Created: "2000-01-01T00:00:00Z", OS: "linux", Architecture: arch, Config: config,
		RootFS: imageLayers{"layers", []string{"sha256:" + layerSum}},
	}, json.Deterministic(true))
	if err != nil {
		return "", err
	}
	sum := fmt.Sprintf("%x", sha256.Sum256(described))
	// containerd resumes a broken upload by the file's name, so other bytes need another name.
	item := manifestItem{Config: sum + ".json", RepoTags: []string{tag}, Layers: []string{layerSum + ".tar"}}
	manifest, err := json.Marshal([]manifestItem{item})
	var saved bytes.Buffer
	archive := tar.NewWriter(&saved)
	for name, content := range map[string][]byte{"manifest.json": manifest, item.Config: described, item.Layers[0]: layer} {
		headerErr := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))})
		_, contentErr := archive.Write(content)
		err = errors.Join(err, headerErr, contentErr)
	}
	if err := errors.Join(err, archive.Close()); err != nil {
		return "", err
	}
	progress, err := e.api.ImageLoad(ctx, &saved)
	if err != nil {
		return "", err
	}
	defer func() { _ = progress.Body.Close() }()
	return "sha256:" + sum, awaitLoad(progress.Body)
}

// awaitLoad reads the engine's progress to its end: a failure can follow a 200.
func awaitLoad(progress io.Reader) error {
	for messages := jsontext.NewDecoder(progress); ; {
		var message struct {
			Failure *struct {
				Message string `json:"message"`
			} `json:"errorDetail"`
		}
		switch err := json.UnmarshalDecode(messages, &message); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case message.Failure != nil:
			return fmt.Errorf("the engine says %q", message.Failure.Message)
		}
	}
}
