package attach

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
)

// A backupRule says what to do when no backup can be made.
type backupRule bool

const (
	saveWithBackup backupRule = false
	// A full disk is when the proxy, which cannot record, most needs to go.
	saveEvenWithoutBackup backupRule = true
)

func (c *openConfig) backUp() (string, error) {
	home, err := paths.Home()
	if err != nil {
		return "", err
	}
	return c.BackUp(filepath.Join(home, "backups"))
}

// save writes a config, and prints what has changed in it.
func (c *openConfig) save(out *output.Output, rule backupRule) error {
	backup, noBackup := c.backUp()
	if noBackup != nil && rule == saveWithBackup {
		return fmt.Errorf("not changing %s without a backup: %w", c.Path, noBackup)
	}
	if err := c.Save(); err != nil {
		_ = os.Remove(backup)
		return err
	}
	say(out, "%s", c.table())
	if noBackup != nil {
		out.Warnf("changed %s without a backup: %v", c.Path, noBackup)
	} else {
		say(out, "  backup: %s\n", inert.Line(backup))
	}
	return nil
}

// saveConfigs writes the configs that changed, or only shows how, and says what to do next.
func saveConfigs(out *output.Output, configs []*openConfig, dryRun bool, rule backupRule) error {
	var restart []string
	changed := false
	for _, c := range configs {
		if len(c.rows) == 0 {
			continue
		}
		if !c.Changed() {
			say(out, "%s", c.table())
			continue
		}
		changed = true
		if dryRun {
			say(out, "%s", c.table())
			// Tabs are a config's indentation, and harmless.
			diff := strings.ReplaceAll(strings.TrimRight(c.Diff(), "\r\n"), "\t", "    ")
			say(out, "\n%s\n\n", inert.Block("", diff))
			continue
		}
		if err := c.save(out, rule); err != nil {
			return err
		}
		restart = append(restart, c.Clients...)
	}
	slices.Sort(restart)
	switch {
	case !changed:
		say(out, "Nothing changed.\n")
	case dryRun:
		say(out, "Nothing was written.\n")
	case len(restart) == 0:
		say(out, "Restart the client, so that it starts its servers again.\n")
	default:
		say(out, "Restart %s, so that the servers start again.\n", strings.Join(slices.Compact(restart), ", "))
	}
	return nil
}
