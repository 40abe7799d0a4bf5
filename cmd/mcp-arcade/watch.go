package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/follow"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func (a *app) watchCommand() *ff.Command {
	flags := ff.NewFlagSet("watch")
	names := flags.StringListLong("name", "only sessions with one of these `NAMES`; repeats, and takes commas")
	tools := flags.StringListLong("tool", "only calls to these `TOOLS`, and their replies; repeats, and takes commas")
	export := a.addExportFlags(flags)
	return &ff.Command{
		Name:      "watch",
		Usage:     "mcp-arcade watch [FILE...] [flags]",
		ShortHelp: "follow running sessions, and new ones as they start",
		LongHelp: `It follows your store until Ctrl-C, or the recordings that you name until they
end. It only reads files, so it never slows a session.

Examples:
  mcp-arcade watch
  mcp-arcade watch --name filesystem --tool write_file`,
		Flags: flags,
		Exec: func(ctx context.Context, args []string) error {
			out := bufio.NewWriter(a.stdout)
			board := &view.Board{Printer: view.New(out, view.StyleOf(a.stdout)), Tools: commaList(*tools)}
			w := &watcher{exporter: export, out: out, board: board, names: commaList(*names)}
			ctx, stop := interruptible(ctx)
			defer stop()
			return w.run(ctx, args)
		},
	}
}

type watcher struct {
	*exporter
	out      *bufio.Writer
	board    *view.Board
	names    []string
	store    *follow.Store // nil if files were named
	sessions []*watched
	gaveUp   bool // on a recording that cannot be read
}

type watched struct {
	*follow.Tail
	path   string
	joined int64      // the file's size when watching began
	feed   *view.Feed // nil until the header is read
}

func (w *watcher) run(ctx context.Context, files []string) error {
	const pause = 100 * time.Millisecond
	if err := w.start(files); err != nil {
		return err
	}
	for scanned := time.Now(); ctx.Err() == nil && (w.store != nil || len(w.sessions) > 0); {
		if w.store != nil && time.Since(scanned) >= pause {
			paths, err := w.store.New()
			if err != nil {
				return err
			}
			for _, path := range paths {
				w.warn(path, w.open(path, false))
			}
			scanned = time.Now()
		}
		busy := false
		w.sessions = slices.DeleteFunc(w.sessions, func(s *watched) bool {
			more, err := w.advance(s)
			if busy = busy || more; err != nil {
				w.finish(s, err)
			}
			return err != nil
		})
		if err := cmp.Or(w.board.Err(), w.out.Flush()); err != nil {
			return err
		}
		if !busy && (w.store != nil || len(w.sessions) > 0) {
			time.Sleep(pause)
		}
	}
	if w.gaveUp && w.store == nil {
		return &exitError{status: exitFault}
	}
	return nil
}

// start opens the files that were named, or else the store's running sessions.
func (w *watcher) start(files []string) error {
	for _, name := range files {
		path, err := findInput(name)
		if err == nil && !isRecording(path) {
			err = fmt.Errorf("%s is not a recording; `mcp-arcade receipt --timeline` shows a receipt", name)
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
	w.store = new(follow.Store)
	paths, err := w.store.New()
	if err != nil {
		return err
	}
	for _, path := range paths {
		w.warn(path, w.open(path, true))
	}
	dir, _ := recorder.StoreDir()
	w.app.log.Info().Msgf("watching %s, with %d session(s) running; Ctrl-C stops", dir, len(w.sessions))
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
			s.feed = w.board.Feed(w.maskHeader(*s.Header))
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
		w.maskRecord(record)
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
		_ = w.out.Flush() // an error stays for the next flush
		w.app.log.Warn().Msgf("not following %s: %v", path, err)
	}
}

// maskHeader also learns the secrets on the target's command line.
func (e *exporter) maskHeader(header recorder.Header) recorder.Header {
	_ = e.learn(func(w io.Writer) error { return json.MarshalWrite(w, header) }) // it was read from JSON
	header.Name = e.app.mask(header.Name)
	return header
}

// maskRecord masks with what the sessions have shown so far, since their ends are not there to learn from.
func (e *exporter) maskRecord(record *recorder.Record) {
	switch {
	case e.app.redactor == nil:
	case record.Fact != nil:
		record.Fact.Stderr, record.Fact.Fault = e.app.mask(record.Fact.Stderr), e.app.mask(record.Fact.Fault)
	default:
		var masked bytes.Buffer
		body := func(w io.Writer) error { _, err := w.Write(record.Frame.Body); return err }
		if !rawjson.Valid(record.Frame.Body) || cmp.Or(e.learn(body), filter(e.app.redactor.JSON(&masked), body)) != nil {
			masked.Reset()
			masked.WriteString(e.app.mask(string(record.Frame.Body)))
		}
		record.Frame.Body = masked.Bytes()
	}
}
