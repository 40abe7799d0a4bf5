//go:build linux

package docker_test

import (
	"net/http"

	"github.com/docker/docker/api/types/filters"
)

// A volume keeps its labels when its container is removed without it.
type volume struct {
	labels map[string]string
	owner  string // the container's id
}

func (e *simulated) listVolumes(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	args, _ := filters.FromJSON(r.FormValue("filters"))
	matches, list := e.labelFilter(r), []map[string]any{}
	for name, v := range e.volumes {
		labelled, dangling := matches(v.labels), e.containers[v.owner] == nil
		listed := labelled && (dangling || !args.Contains("dangling"))
		if e.podman && args.Len() > 1 { // one filter that matches is enough
			listed = labelled || dangling
		}
		if listed {
			list = append(list, map[string]any{"Name": name, "Driver": "local", "Labels": v.labels})
		}
	}
	reply(w, 200, map[string]any{"Volumes": list})
}

func (e *simulated) removeVolume(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	name := r.PathValue("name")
	switch v := e.volumes[name]; {
	case v == nil:
		refuse(w, 404, "get %s: no such volume", name)
	case e.containers[v.owner] != nil:
		refuse(w, 409, "remove %s: volume is in use - [%s]", name, v.owner)
	default:
		delete(e.volumes, name)
		w.WriteHeader(204)
	}
}

// holdsAny counts containers and volumes, with a label or without.
func (e *simulated) holdsAny() (some bool) {
	e.set(func() { some = len(e.containers)+len(e.volumes) > 0 })
	return some
}
