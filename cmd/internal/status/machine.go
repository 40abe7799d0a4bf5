package status

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// aboutToday is false where the question is about some files, one run, or the past.
func (s *survey) aboutToday() bool { return len(s.Names) == 0 && s.Run == "" && s.Until.IsZero() }

// attachedServers finds the entries in clients' configs that cannot start, or that have left no recording.
func (s *survey) attachedServers() (notices []Notice) {
	machine, err := clientconfig.ThisMachine()
	if err != nil || !s.aboutToday() || len(s.Clients) > 0 {
		return nil
	}
	locations, _ := machine.Find("") // only a client's name can be wrong
	for _, location := range locations {
		config, err := clientconfig.Load(location.Path)
		if err != nil {
			continue // attach says what is wrong with it
		}
		client := strings.Join(location.Clients, " or ")
		for _, server := range config.Servers() {
			if server.Proxy == nil || server.Disabled {
				continue
			}
			name := cmp.Or(server.Proxy.Value("--name"), server.Name)
			recorded := func(session *history.Session) bool { return session.Name == name && session.Mode == recorder.Proxied }
			switch {
			case len(s.Servers) > 0 && !slices.Contains(s.Servers, name):
			case isGone(server.Proxy.Path):
				text := fmt.Sprintf("%s cannot start it: %s is gone", client, server.Proxy.Path)
				notices = append(notices, Notice{Kind: binaryGone, Server: name, Text: text, Command: command("attach", "--allow-live", "--config", location.Path)})
			case len(server.Command) > 0 && isGone(server.Command[0]):
				text := fmt.Sprintf("%s cannot start it: %s is gone", client, server.Command[0])
				notices = append(notices, Notice{Kind: binaryGone, Server: name, Text: text, Command: command("detach", "--dry-run", "--server", server.Name, "--config", location.Path)})
			case recordsHere(server) && !slices.ContainsFunc(s.All, recorded):
				text := "attached, but not recorded since; restart " + client
				notices = append(notices, Notice{Kind: notRecorded, Server: name, Text: text, Command: command("log", "--follow", "--server", name)})
			}
		}
	}
	return notices
}

// isGone knows only of a plain, absolute path: the client has its own PATH and variables.
func isGone(path string) bool {
	_, err := os.Stat(path)
	return filepath.IsAbs(path) && !strings.ContainsAny(path, "${%") && errors.Is(err, fs.ErrNotExist)
}

func recordsHere(server clientconfig.Server) bool {
	home, err := paths.Home()
	return err == nil && !server.OwnStore && server.Proxy.Value("--record") == "" &&
		filepath.Clean(cmp.Or(server.Proxy.Value("--home"), home)) == home
}

// fullDisk warns early, since a session stops when its recording cannot be written.
func (s *survey) fullDisk() []Notice {
	dir, err := recorder.StoreDir()
	if err != nil || !s.aboutToday() {
		return nil
	}
	free, total, err := diskSpace(dir)
	if err != nil {
		return nil
	}
	return diskNotices(free, total)
}

func diskNotices(free, total uint64) []Notice {
	if !nearlyFull(free, total) {
		return nil
	}
	text := fmt.Sprintf("the store's disk is nearly full, with %d MiB left; servers stop when it is", free>>20)
	return []Notice{{Kind: diskFull, Text: text, Command: command("recordings", "prune", "--older-than", "30d")}}
}

func nearlyFull(free, total uint64) bool {
	return total > 0 && (free < 100<<20 || free < 2<<30 && free < total/20)
}
