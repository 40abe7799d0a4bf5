package clientconfig

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/rogpeppe/go-internal/diff"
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

// Attach puts a proxy in front of each of some servers, in place of any other.
// However many they are, it passes over the text at most twice.
func (c *Config) Attach(proxies map[int]Proxy) error {
	var changing []int
	for _, i := range slices.Sorted(maps.Keys(proxies)) {
		if s := c.servers[i]; s.Skip != "" {
			return fmt.Errorf("cannot attach %q: %s", s.Name, s.Skip)
		} else if !proxies[i].Equal(s.Proxy) {
			changing = append(changing, i)
		}
	}
	next := *c
	if err := next.Detach(changing); err != nil {
		return err
	}
	var edits []edit
	for _, i := range changing {
		s := next.servers[i]
		if s.Proxy != nil {
			return fmt.Errorf("%q in %s runs one proxy inside another: detach it first", s.Name, c.path)
		}
		edits = append(edits, next.text.wrap(s, proxies[i], c.lang)...)
	}
	if err := next.edit(edits); err != nil {
		return err
	}
	for _, i := range changing {
		if got, p := next.servers[i], proxies[i]; !p.Equal(got.Proxy) || !slices.Equal(got.Command, c.servers[i].Command) {
			return fmt.Errorf("not attaching %q in %s: with the flags %q it could not be detached", got.Name, c.path, p.Flags)
		}
	}
	*c = next
	return nil
}

// Detach takes the proxy away from those of some servers that have one.
func (c *Config) Detach(servers []int) error {
	var edits []edit
	for _, i := range servers {
		if s := c.servers[i]; s.Proxy != nil {
			edits = append(edits, c.text.unwrap(s)...)
		}
	}
	return c.edit(edits)
}

// edit applies edits, unless the result would not parse as the same servers.
func (c *Config) edit(edits []edit) error {
	if len(edits) == 0 {
		return nil
	}
	text := c.text.apply(edits)
	root, err := c.lang.parse(text)
	if err != nil {
		return fmt.Errorf("not editing %s: the result would not parse: %w", c.path, err)
	}
	servers := serversIn(root, c.path)
	if !slices.EqualFunc(servers, c.servers, func(a, b Server) bool { return a.Name == b.Name }) {
		return fmt.Errorf("not editing %s: the result would list other servers", c.path)
	}
	c.text, c.servers = text, servers
	return nil
}

// Changed reports whether Save has anything to write.
func (c *Config) Changed() bool { return !bytes.Equal(c.saved, c.text) }

// Diff shows the unsaved edits as a unified diff.
func (c *Config) Diff() string {
	_, hunks, _ := bytes.Cut(diff.Diff(c.path, c.saved, c.path, c.text), []byte("\n"))
	return string(hunks)
}
