// Package ollama seats a model that an Ollama daemon runs on this machine.
//
// Only the model's tool calls leave this package. Its prose and its thinking
// are neither returned nor shown to it again.
//
// This package is exported only for the mcp-arcade command.
package ollama

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Model is a local model that can call tools. It may fill any number of seats.
type Model struct {
	Name     string // as the operator gave it
	Digest   string
	Endpoint Endpoint

	daemon      daemon
	requestName string // the name to ask the daemon for
}

type listedModel struct {
	Name        string `json:"name"`
	Digest      string `json:"digest"`
	RemoteHost  string `json:"remote_host"`
	RemoteModel string `json:"remote_model"`
}

// Open checks that the daemon runs and has the model, that the model is local,
// and that it can call tools. The timeout bounds each request, now and later.
func Open(ctx context.Context, endpoint Endpoint, name string, timeout time.Duration) (*Model, error) {
	m := &Model{Name: name, Endpoint: endpoint, daemon: daemon{endpoint, timeout}}
	listed, err := m.find(ctx)
	if err != nil {
		return nil, err
	}
	m.Digest = listed.Digest

	// With :local the daemon itself will not forward. One that does not know the suffix refuses it.
	var shown struct {
		Capabilities []string `json:"capabilities"`
	}
	for _, spelling := range []string{listed.Name + ":local", listed.Name} {
		m.requestName = spelling
		err = m.daemon.ask(ctx, "/api/show", map[string]string{"model": m.requestName}, &shown)
		if _, refused := errors.AsType[*daemonError](err); !refused {
			break
		}
	}
	if err != nil {
		return nil, explain(err, name, 0)
	}
	if shown.Capabilities != nil && !slices.Contains(shown.Capabilities, "tools") {
		return nil, errNoTools(name)
	}
	return m, nil
}

// find looks the model up in the daemon's list, which is never forwarded.
func (m *Model) find(ctx context.Context) (listedModel, error) {
	name := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(m.Name)), ":local")
	if !strings.Contains(name[strings.LastIndex(name, "/")+1:], ":") {
		name += ":latest"
	}
	errCloud := fmt.Errorf("the daemon would forward %q to a cloud, and the server's menu with it: choose a model that runs on this machine", m.Name)
	if strings.HasSuffix(name, ":cloud") || strings.HasSuffix(name, "-cloud") {
		return listedModel{}, errCloud
	}

	var tags struct {
		Models []listedModel `json:"models"`
	}
	if err := m.daemon.ask(ctx, "/api/tags", nil, &tags); err != nil {
		return listedModel{}, err
	}
	var others []string
	for _, listed := range tags.Models {
		local, named := listed.RemoteHost == "" && listed.RemoteModel == "", strings.EqualFold(listed.Name, name)
		switch {
		case named && local:
			return listed, nil
		case named:
			return listedModel{}, errCloud
		case local:
			others = append(others, listed.Name)
		}
	}
	return listedModel{}, errMissing(m.Name, others)
}

// recheck makes sure that the name still means the model that Open found.
func (m *Model) recheck(ctx context.Context) error {
	listed, err := m.find(ctx)
	if err == nil && listed.Digest != m.Digest {
		return fmt.Errorf("the model %q was replaced during the bout: run it again", m.Name)
	}
	return err
}
