// Package ui serves the store to a browser: a page, and the JSON that it asks for. It writes nothing but the cache of package status.
//
// The figures are those of packages history and status. Every text passes an [output.Masker] before it is
// cut or compared with a request, and the page shows it only as text nodes. assets/api.js repeats the JSON's shapes.
package ui

import (
	"bytes"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/page"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/status"
)

//go:embed assets
var assets embed.FS

const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// A Server answers a browser that knows its [Server.Path].
type Server struct {
	token  string
	routes *http.ServeMux

	// surveying is held while status is read, which may be long, and is taken before mu.
	surveying sync.Mutex
	viewer    *status.Viewer
	surveyed  survey

	mu     sync.Mutex // guards the rest
	mask   *output.Masker
	index  history.Index
	now    snapshot
	opened shelf
	misses misses
}

// New returns a server for the user's store, and starts to read what the first screen needs.
func New(mask *output.Masker) *Server {
	s := &Server{token: rand.Text(), routes: http.NewServeMux(), viewer: status.NewViewer(), mask: mask}
	s.routes.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, assets, "index.html") })
	// The two folders lie as they do in the source, so that an import means the same in both places.
	s.routes.HandleFunc("/ui/assets/{name}", func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, assets, r.PathValue("name")) })
	s.routes.HandleFunc("/page/assets/{name}", func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, page.Assets(), r.PathValue("name")) })
	s.routes.HandleFunc("/sessions/{id}", s.sessionPage)
	s.routes.Handle("/api/pulse", answer(s.pulse))
	s.routes.Handle("/api/overview", answer(s.overview))
	s.routes.Handle("/api/server", answer(s.server))
	s.routes.Handle("/api/calls", answer(s.calls))
	s.routes.Handle("/api/call", answer(s.call))
	s.routes.Handle("/api/runs", answer(s.runs))
	s.routes.Handle("/api/run", answer(s.run))
	s.routes.Handle("/api/run/calls", answer(s.runCalls))
	s.routes.Handle("/api/run/flows", answer(s.runFlows))
	go func() { _, _ = s.survey("") }() // the request for it meets any fault again
	return s
}

// Close waits for the cache, if that is being written.
func (s *Server) Close() { s.viewer.Close() }

// Path is where the page is. It holds the token, so that no cookie carries that to the machine's other ports.
func (s *Server) Path() string { return "/" + s.token + "/" }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy": pagePolicy, "Referrer-Policy": "no-referrer", "Cache-Control": "no-store",
		"X-Content-Type-Options": "nosniff", "Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin",
	} {
		w.Header().Set(name, value)
	}
	token, rest, inside := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch origin := r.Header.Get("Origin"); {
	case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
		http.Error(w, "mcp-arcade: open the whole address that `mcp-arcade ui` printed; it is new at each start", http.StatusForbidden)
	case origin != "" && origin != "http://"+r.Host:
		http.Error(w, "mcp-arcade: only its own page may use this address", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "mcp-arcade: this address only shows; it changes nothing", http.StatusMethodNotAllowed)
	case !inside:
		http.Redirect(w, r, s.Path(), http.StatusFound)
	case path.Clean("/"+rest) != "/"+rest:
		http.NotFound(w, r)
	default:
		http.StripPrefix("/"+s.token, s.routes).ServeHTTP(w, r)
	}
}

func serveAsset(w http.ResponseWriter, r *http.Request, from fs.FS, name string) {
	// Not by the system's table of types, in which Windows may call a script plain text.
	kind := map[string]string{".js": "text/javascript", ".css": "text/css", ".html": "text/html"}[path.Ext(name)]
	content, err := fs.ReadFile(from, "assets/"+name)
	if err != nil || kind == "" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", kind+"; charset=utf-8")
	_, _ = w.Write(content) // a browser may leave at any time
}

// A refusal is an error whose text is fit to show. It never repeats the request.
type refusal struct {
	status int
	text   string
}

func (r refusal) Error() string { return r.text }

// refuse masks an error that may quote a file. The caller holds mu.
func (s *Server) refuse(err error) error {
	if _, fit := errors.AsType[refusal](err); fit || err == nil {
		return err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return notStored("Its recording")
	}
	return refusal{http.StatusUnprocessableEntity, s.mask.Text(err.Error())}
}

func notStored(what string) error {
	return refusal{http.StatusNotFound, what + " is not in the store. It may have been pruned."}
}

func fail(w http.ResponseWriter, err error) {
	why, fit := errors.AsType[refusal](err)
	if !fit {
		why = refusal{http.StatusInternalServerError, "The answer could not be made."}
	}
	http.Error(w, why.text, why.status)
}

// answer serves what a function returns, as JSON. Its errors must be refusals.
func answer[T any](ask func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body bytes.Buffer
		value, err := ask(r)
		if err == nil {
			err = json.MarshalWrite(&body, value, page.Quoting())
		}
		if err != nil {
			fail(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = body.WriteTo(w) // a browser may leave at any time
	}
}
