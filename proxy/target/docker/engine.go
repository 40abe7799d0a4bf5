// Package docker runs a target in a locked-down container, through the Docker
// Engine API. It is the only package that talks to an engine.
//
// This package is exported only for the mcp-arcade command.
package docker

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/docker/docker/api/types/versions"
	"github.com/docker/docker/client"
)

const (
	oldestAPI = "1.41" // Docker 20.10

	pingTimeout = 10 * time.Second
	// callTimeout bounds each later request, so that a stuck engine cannot hold a run for ever.
	callTimeout = 60 * time.Second
)

// An Engine is a Docker engine that has answered.
type Engine struct {
	api    *client.Client
	podman *podmanSpotter
}

// Connect finds the engine as the docker program would, and agrees on an API version with it.
func Connect(ctx context.Context) (*Engine, error) {
	at, err := findEndpoint(os.Getenv)
	if err != nil {
		return nil, err
	}
	return connect(ctx, at)
}

func connect(ctx context.Context, at endpoint) (*Engine, error) {
	web := &http.Client{Transport: &http.Transport{TLSClientConfig: at.tls}, CheckRedirect: client.CheckRedirect}
	api, err := client.NewClientWithOpts(
		client.WithHTTPClient(web),
		client.WithHost(at.host),
		client.WithVersionFromEnv(),
		client.WithAPIVersionNegotiation(),
	)
	if err != nil {
		return nil, fmt.Errorf("cannot use the Docker engine at %v: %w", at, err)
	}
	// Only now, since the client sets up no other kind of transport than its own.
	e := &Engine{api: api, podman: &podmanSpotter{RoundTripper: web.Transport}}
	web.Transport = e.podman
	if err := e.handshake(ctx, at); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

func (e *Engine) handshake(ctx context.Context, at endpoint) error {
	bounded, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	ping, err := e.api.Ping(bounded)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("no permission to use the Docker engine at %v; join the group that owns its socket (usually \"docker\") and log in again, or use rootless Docker", at)
	case err != nil && (bounded.Err() != nil || e.nobodyListens(bounded)):
		advice := "start Docker, or choose an engine with DOCKER_HOST or `docker context use`"
		if os.Getenv("DOCKER_HOST") == "" {
			advice += "; a client may have cleared DOCKER_HOST, so set it in the server's entry in the client's config"
		}
		return fmt.Errorf("no Docker engine answers at %v; %s", at, advice)
	case err != nil:
		return fmt.Errorf("cannot talk to the Docker engine at %v: %w", at, err)
	case ping.APIVersion == "":
		return fmt.Errorf("what answers at %v is not a Docker engine: it names no API version", at)
	case versions.LessThan(ping.APIVersion, oldestAPI):
		return fmt.Errorf("the Docker engine at %v speaks API %s; %s (Docker 20.10) or later is needed", at, ping.APIVersion, oldestAPI)
	case ping.OSType != "" && ping.OSType != "linux":
		return fmt.Errorf("the Docker engine at %v runs %q containers; switch it to Linux containers", at, ping.OSType)
	}
	e.api.NegotiateAPIVersionPing(ping)
	if version := e.api.ClientVersion(); versions.LessThan(version, oldestAPI) {
		return fmt.Errorf("DOCKER_API_VERSION asks for API %s; unset it, or ask for %s or later", version, oldestAPI)
	}
	return nil
}

// nobodyListens tells a missing engine from, say, a bad certificate: the client's error keeps no cause.
func (e *Engine) nobodyListens(ctx context.Context) bool {
	conn, err := e.Dial(ctx)
	if err == nil {
		_ = conn.Close()
		return false
	}
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "dial" || errors.Is(err, fs.ErrNotExist)
}

// Dial opens a bare connection to the engine's HTTP API.
func (e *Engine) Dial(ctx context.Context) (net.Conn, error) { return e.api.Dialer()(ctx) }

// Close drops idle connections.
func (e *Engine) Close() { _ = e.api.Close() }

// uninterruptibleContext is the context of a request that must go through even after Ctrl-C.
func uninterruptibleContext() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), callTimeout)
}
