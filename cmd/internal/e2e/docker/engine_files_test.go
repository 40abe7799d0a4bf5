//go:build linux

package docker_test

import (
	"archive/tar"
	"encoding/base64"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/docker/docker/api/types/container"
)

func (p *process) archive(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock() // until the client has read the archive, or closed it
	defer p.mu.Unlock()
	name := r.URL.Query().Get("path")
	dir := p.onHost(name)
	if p.mounts[name].hidden {
		dir = p.folder()
	}
	info, err := os.Lstat(dir)
	if err != nil {
		refuse(w, 404, "Could not find the file %s in container %s", name, p.id)
		return
	}
	stat, _ := json.Marshal(container.PathStat{Name: path.Base(name), Size: info.Size(), Mode: info.Mode(), Mtime: info.ModTime()})
	w.Header().Set("X-Docker-Container-Path-Stat", base64.StdEncoding.EncodeToString(stat))
	w.Header().Set("Content-Type", "application/x-tar")
	archive, firstNames := tar.NewWriter(w), map[uint64]string{}
	_ = filepath.Walk(dir, func(file string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		link, _ := os.Readlink(file)
		header, err := tar.FileInfoHeader(info, link)
		if err != nil {
			return err
		}
		header.Uid, header.Gid = p.inArchive(info)
		header.Name = path.Base(name) + strings.TrimPrefix(file, dir)
		if inode := info.Sys().(*syscall.Stat_t).Ino; info.IsDir() {
			header.Name += "/"
		} else if first, seen := firstNames[inode]; seen {
			header.Typeflag, header.Linkname, header.Size = tar.TypeLink, first, 0
		} else {
			firstNames[inode] = header.Name
		}
		if err := archive.WriteHeader(header); err != nil || header.Size == 0 {
			return err
		}
		content, err := os.Open(file)
		if err != nil {
			return err
		}
		defer content.Close()
		_, err = io.Copy(archive, content)
		return err
	})
	_ = archive.Close()
}

// diff sees the container's own layer: mount points and the way to them, but nothing below.
// It walks the whole image, whether or not the root is read-only.
func (p *process) diff(w http.ResponseWriter, _ *http.Request) {
	p.walking.Lock()
	defer p.walking.Unlock()
	time.Sleep(p.image.walk)
	var changes []container.FilesystemChange
	added := func(name string) {
		changes = append(changes, container.FilesystemChange{Kind: container.ChangeAdd, Path: name})
	}
	for target := range p.mounts {
		for ; target != "/"; target = path.Dir(target) {
			added(target)
		}
	}
	_ = filepath.WalkDir(p.layer, func(file string, _ fs.DirEntry, err error) error {
		if file != p.layer {
			added(strings.TrimPrefix(file, p.layer))
		}
		return err
	})
	reply(w, 200, changes)
}
