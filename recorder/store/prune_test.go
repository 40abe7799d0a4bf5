package store

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func wantStored(t *testing.T, want ...string) {
	t.Helper()
	if left, _ := recorder.Stored(); !slices.Equal(left, slices.Sorted(slices.Values(want))) {
		t.Errorf("left %q, want %q", left, want)
	}
}

func sizeOf(t *testing.T, paths ...string) (size int64) {
	for _, path := range paths {
		info, err := os.Stat(path)
		must(t, err)
		size += info.Size()
	}
	return size
}

func TestFivePrunersLeaveWhatOneWould(t *testing.T) {
	useEmptyStore(t)
	paths := []string{startRecording(t)}
	for i := range 30 {
		paths = append(paths, add(t, i+1, past{id: fmt.Sprintf("%02d", i)}))
	}
	foreign := paths[30]
	must(t, os.WriteFile(foreign, []byte(strings.Repeat("{}\n", 1<<16)), 0o600))
	for i, path := range paths {
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Duration(i-100)*time.Hour)))
	}
	kept := append(slices.Clone(paths[20:30]), paths[0])
	size := sizeOf(t, kept...)
	var pruners sync.WaitGroup
	for range 5 {
		pruners.Go(func() {
			files, _ := glance(size)
			if _, err := Prune(files, time.Time{}, size, false); err != nil {
				t.Error(err)
			}
		})
	}
	pruners.Wait()
	wantStored(t, append(kept, foreign)...)
}

func TestKeepPrunesAtOnceAndGoesOn(t *testing.T) {
	useEmptyStore(t)
	old, recent, running := add(t, 1, past{id: "a"}), add(t, 2, past{id: "b"}), startRecording(t)
	synctest.Test(t, func(t *testing.T) {
		for path, age := range map[string]time.Duration{old: 3 * time.Hour, recent: time.Hour, running: 9 * time.Hour} {
			must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
		}
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go Keep(ctx, 2*time.Hour, 0, Prune, func(err error) { t.Error(err) })
		synctest.Wait()
		wantStored(t, recent, running)
		time.Sleep(75 * time.Minute)
		wantStored(t, running)
	})
}

func TestAStoreAtRestIsNotListedAgain(t *testing.T) {
	useEmptyStore(t)
	add(t, 1, past{id: "a"})
	dir, _ := recorder.StoreDir()
	synctest.Test(t, func(t *testing.T) {
		var changes Changes
		for range 2 {
			must(t, os.Chtimes(dir, time.Time{}, time.Now()))
			var listings []int
			for poll := range 100 {
				if changes.Due() {
					listings = append(listings, poll)
				}
				time.Sleep(100 * time.Millisecond)
			}
			// The last comes after the coarsest clock's tick of two seconds.
			if len(listings) == 0 || len(listings) > 8 || listings[0] != 0 || slices.Max(listings) < 20 {
				t.Errorf("listed at polls %v", listings)
			}
		}
	})
}
