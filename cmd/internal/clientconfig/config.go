package clientconfig

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/redact"
)

// Config is a client's config file, with any edits that are not saved yet.
type Config struct {
	path     string
	lang     syntax
	saved    source
	text     source
	servers  []Server
	settings settings
}

// Load reads a config. A file that does not parse is an error, so it can never be written.
func Load(path string) (*Config, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseConfig(path, text)
}

func parseConfig(path string, text []byte) (*Config, error) {
	c := &Config{path: path, lang: syntaxOf(path, text), saved: text, text: text}
	root, err := c.lang.parse(text)
	if err != nil {
		return nil, fmt.Errorf("cannot parse %s: %w", path, err)
	}
	c.servers, c.settings = serversIn(root, path), settingsIn(root, c.lang)
	return c, nil
}

// Servers lists the entries in the file's order. Attach and Detach take an index into it.
func (c *Config) Servers() []Server { return slices.Clone(c.servers) }

// Attach puts a proxy in front of each of some servers, in place of any other, and
// turns a remote one into a bridge. How often it parses the text does not depend on their number.
func (c *Config) Attach(proxies map[int]Proxy) error {
	var changing, wrapped, remote []int
	for _, i := range slices.Sorted(maps.Keys(proxies)) {
		switch s := c.servers[i]; {
		case s.Remote != nil:
			remote = append(remote, i)
		case s.Skip != "":
			return fmt.Errorf("cannot attach %q: %s", s.Name, s.Skip)
		case proxies[i].Equal(s.Proxy):
		case s.Bridged:
			changing = append(changing, i)
		default:
			changing, wrapped = append(changing, i), append(wrapped, i)
		}
	}
	next := *c
	if err := next.Detach(wrapped); err != nil {
		return err
	}
	if err := next.wrap(changing, proxies); err != nil {
		return err
	}
	if err := next.bridge(remote, proxies); err != nil {
		return err
	}
	for i, p := range proxies {
		if got := next.servers[i]; !p.Equal(got.Proxy) || !slices.Equal(got.Command, c.servers[i].Command) {
			return fmt.Errorf("not attaching %q in %s: with the flags %q it could not be detached", got.Name, c.path, p.Flags)
		}
	}
	*c = next
	return nil
}

// wrap gives their proxies to local servers that have none, and to bridges.
func (c *Config) wrap(servers []int, proxies map[int]Proxy) error {
	var edits []edit
	for _, i := range servers {
		switch s := c.servers[i]; {
		case s.Bridged:
			edits = append(edits, c.text.rebridge(s, proxies[i])...)
		case s.Proxy != nil:
			return fmt.Errorf("%q in %s runs one proxy inside another: detach it first", s.Name, c.path)
		default:
			edits = append(edits, c.text.wrap(s, proxies[i], c.lang)...)
		}
	}
	return c.edit(edits)
}

// bridge converts remote servers, and makes sure that detaching them would bring back every byte.
func (c *Config) bridge(servers []int, proxies map[int]Proxy) error {
	before := c.text
	var edits []edit
	for _, i := range servers {
		more, err := c.text.bridge(c.servers[i], proxies[i], c.lang)
		if err != nil {
			return fmt.Errorf("not attaching %q in %s: %w", c.servers[i].Name, c.path, err)
		}
		edits = append(edits, more...)
	}
	if err := c.edit(edits); err != nil {
		return err
	}
	if undone := *c; undone.Detach(servers) != nil || !bytes.Equal(undone.text, before) {
		return fmt.Errorf("not attaching in %s: a remote entry is laid out so that detach could not restore it; select the others with --server", c.path)
	}
	return nil
}

// Detach takes the proxy away from those of some servers that have one.
func (c *Config) Detach(servers []int) error {
	var edits []edit
	var bridges []int
	for _, i := range servers {
		if s := c.servers[i]; s.Bridged {
			more, err := c.text.unbridge(s, c.lang)
			if err != nil {
				return fmt.Errorf("cannot detach %q in %s: %w; copy the entry from a backup, or select the others with --server", s.Name, c.path, err)
			}
			edits, bridges = append(edits, more...), append(bridges, i)
		} else if s.Proxy != nil {
			edits = append(edits, c.text.unwrap(s)...)
		}
	}
	next := *c
	if err := next.edit(edits); err != nil {
		return err
	}
	// Nobody reads a note in review, so it may not bring a command into the file.
	for _, i := range bridges {
		if s := next.servers[i]; s.command != nil || urlOf(s.body) == nil {
			return fmt.Errorf("not detaching %q in %s: its %s does not describe a remote entry", s.Name, c.path, noteVariable)
		}
	}
	*c = next
	return nil
}

// edit applies edits, unless the result would not parse as the same keys and servers.
func (c *Config) edit(edits []edit) error {
	if len(edits) == 0 {
		return nil
	}
	text, err := c.text.apply(edits)
	if err != nil {
		return fmt.Errorf("not editing %s: %w", c.path, err)
	}
	root, err := c.lang.parse(text)
	if err != nil {
		return fmt.Errorf("not editing %s: the result would not parse: %w", c.path, err)
	}
	servers := serversIn(root, c.path)
	if !slices.EqualFunc(servers, c.servers, func(a, b Server) bool { return a.Name == b.Name }) || !slices.Equal(keysOf(root), c.settings.keys) {
		return fmt.Errorf("not editing %s: more than its entries would change", c.path)
	}
	c.text, c.servers = text, servers
	return nil
}

// Changed reports whether Save has anything to write.
func (c *Config) Changed() bool { return !bytes.Equal(c.saved, c.text) }

// Diff shows the unsaved edits as a unified diff, with the credentials masked that a config often holds.
func (c *Config) Diff() string {
	_, hunks, _ := bytes.Cut(diff.Diff(c.path, c.saved, c.path, c.text), []byte("\n"))
	redactor := redact.New()
	// In "--header-env", "Authorization=VARIABLE" the value is only a name, so its sign is hidden from the redactor.
	naming := regexp.MustCompile(`(--header-env(?:-raw)?["',\s+-]+[\w-]+)=`)
	hide := func(text []byte) []byte { return naming.ReplaceAll(text, []byte("$1\x00")) }
	redactor.LearnText(hide(c.saved)) // a secret's name may lie outside its hunk
	redactor.LearnText(hide(c.text))
	return strings.ReplaceAll(redact.Unnumbered(string(redactor.Text(hide(hunks)))), "\x00", "=")
}
