// Package watch shows sessions while they run: those in some files, or all in the store.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/follow"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

// Options say what to watch. An empty list leaves nothing out.
type Options struct {
	Files []string // watched until they end; without any, the store is watched until ctx ends
	Names []string // of sessions
	Tools []string
}

// Run watches until there is no more to see, or ctx ends.
func Run(ctx context.Context, out *output.Output, options Options) error {
	w := &watcher{out: out, board: out.Board(options.Tools), names: options.Names}
	return w.run(ctx, options.Files)
}

type watcher struct {
	out      *output.Output
	board    *output.Board
	names    []string
	arrivals *store.Arrivals // nil if files were named
	sessions []*watched
	gaveUp   bool // on a recording that cannot be read
}

type watched struct {
	*follow.Tail
	path   string
	joined int64        // the file's size when watching began
	feed   *output.Feed // nil until the header is read
}

func (w *watcher) run(ctx context.Context, files []string) error {
	const pause = 100 * time.Millisecond
	if err := w.start(files); err != nil {
		return err
	}
	for scanned := time.Now(); ctx.Err() == nil && w.expectsMore(); {
		if w.arrivals != nil && time.Since(scanned) >= pause {
			if err := w.openArrivals(false); err != nil {
				return err
			}
			scanned = time.Now()
		}
		busy := false
		w.sessions = slices.DeleteFunc(w.sessions, func(s *watched) bool {
			more, err := w.advance(s)
			busy = busy || more
			if err != nil {
				w.finish(s, err)
			}
			return err != nil
		})
		if err := w.board.Flush(); err != nil {
			return err
		}
		if !busy && w.expectsMore() {
			time.Sleep(pause)
		}
	}
	if w.gaveUp && w.arrivals == nil {
		return &exit.Error{Status: exit.Fault}
	}
	return nil
}

func (w *watcher) expectsMore() bool { return w.arrivals != nil || len(w.sessions) > 0 }

// start opens the files that were named, or else the store's running sessions.
func (w *watcher) start(files []string) error {
	for _, name := range files {
		path, err := store.Find(name)
		if err == nil {
			err = wantRecording(name, path)
		}
		if err == nil {
			err = w.open(path, true)
		}
		if err != nil {
			return err
		}
	}
	if len(files) > 0 {
		return nil
	}
	w.arrivals = new(store.Arrivals)
	if err := w.openArrivals(true); err != nil {
		return err
	}
	dir, _ := recorder.StoreDir()
	w.out.Infof("watching %s, with %d session(s) running; Ctrl-C stops", dir, len(w.sessions))
	return nil
}

func wantRecording(name, path string) error {
	recording, err := paths.IsRecording(path)
	if err == nil && !recording {
		return fmt.Errorf("%s is not a recording; `mcp-arcade receipt --timeline` shows a receipt", name)
	}
	return err
}

func (w *watcher) openArrivals(underWay bool) error {
	arrived, err := w.arrivals.Next()
	if err != nil {
		return err
	}
	for _, path := range arrived {
		w.warn(path, w.open(path, underWay))
	}
	return nil
}

// open follows a recording. If it is under way, only the last of its earlier rows are shown.
func (w *watcher) open(path string, underWay bool) error {
	tail, err := follow.Open(path)
	if err != nil {
		return err
	}
	s := &watched{Tail: tail, path: path}
	if info, err := os.Stat(path); err == nil && underWay {
		s.joined = info.Size()
	}
	w.sessions = append(w.sessions, s)
	return nil
}

// advance shows some of a session's records, few enough that the others get their turn. io.EOF ends the session.
func (w *watcher) advance(s *watched) (more bool, err error) {
	const turn, recent = 1000, 1 << 20
	for range turn {
		record, err := s.Next()
		if s.feed == nil && s.Header != nil {
			if len(w.names) > 0 && !slices.Contains(w.names, s.Header.Name) {
				return false, io.EOF
			}
			s.feed = w.board.Feed(*s.Header)
		}
		if record == nil {
			if s.feed != nil {
				s.feed.Flush()
			}
			return false, err
		}
		age := view.Fresh
		if behind := s.joined - s.Offset(); behind > recent {
			age = view.Old
		} else if behind >= 0 {
			age = view.Recent
		}
		s.feed.Add(record, age)
	}
	return true, nil
}

func (w *watcher) finish(s *watched, why error) {
	if !errors.Is(why, io.EOF) {
		w.warn(s.path, why)
		w.gaveUp = true
	} else if s.feed != nil {
		s.feed.Close()
	}
	_ = s.Close() // it was only read
}

func (w *watcher) warn(path string, err error) {
	if err != nil {
		_ = w.board.Flush() // an error stays for the next flush
		w.out.Warnf("not following %s: %v", path, err)
	}
}
