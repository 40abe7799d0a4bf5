// Command bench measures what the proxy and the offline commands cost, as ratios
// taken in one run. Run it from the checkout's root, on a quiet machine:
//
//	go run ./cmd/internal/bench [-rounds N] [-peer 'COMMAND ARG...']...
//	go run ./cmd/internal/bench -offline
//	go run ./cmd/internal/bench -replay
//	go run ./cmd/internal/bench -store RELEASED-BINARY
//	go run ./cmd/internal/bench -http [-rounds N]
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 40, "how many turns each contender gets")
	offline := flag.Bool("offline", false, "measure score, tape and bout instead of the proxy; needs 4 GiB of temporary space")
	replay := flag.Bool("replay", false, "measure replay instead; needs Linux, and 1 GiB of temporary space")
	overHTTP := flag.Bool("http", false, "measure the listener and the bridge instead; needs mcp-remote on PATH")
	released := flag.String("store", "", "measure status and log instead, against this released `binary`; needs Linux, and 1 GiB of temporary space")
	var peers [][]string
	flag.Func("peer", "another proxy's `command line`, to which the server's is appended; repeats", func(line string) error {
		words, err := shellquote.Split(line)
		peers = append(peers, words)
		if err == nil && len(words) == 0 {
			err = errors.New("it is empty")
		}
		return err
	})
	flag.Parse()
	if err := run(max(1, *rounds), *offline, *replay, *overHTTP, *released, peers); err != nil {
		log.Fatal("bench: ", err)
	}
}

// A workDir is a temporary folder with the programs under test.
type workDir string

func (w workDir) path(name string) string { return filepath.Join(string(w), name) }

// command runs in the folder, which is also its home.
func (w workDir) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = string(w), []string{"PATH=" + os.Getenv("PATH"), "HOME=" + string(w)}
	return cmd
}

func run(rounds int, offline, replay, overHTTP bool, released string, peers [][]string) error {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for module, packages := range map[string][]string{
		".":              {"./cmd/mcp-arcade", "./cmd/internal/bench/relay", "./cmd/internal/bench/server", "./cmd/internal/bench/web"},
		"testdata/peers": {"./gosdk"},
	} {
		build := exec.Command("go", append([]string{"build", "-C", module, "-o", dir}, packages...)...)
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		if err := build.Run(); err != nil {
			return fmt.Errorf("building, which works from the checkout's root: %w", err)
		}
	}
	if released != "" {
		return workDir(dir).measureStore(released)
	}
	if offline {
		if err := workDir(dir).measureOffline(); err != nil {
			return err
		}
		return workDir(dir).measureWatch()
	}
	if replay {
		return workDir(dir).measureReplay()
	}
	if overHTTP {
		return workDir(dir).measureHTTP(rounds)
	}
	return workDir(dir).measureProxies(rounds, peers)
}

func median(samples []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func printHead(cells ...string) {
	printRow(cells...)
	fmt.Println("|" + strings.Repeat("---|", len(cells)))
}

// roundDuration rounds to three digits.
func roundDuration(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}
