package clientconfig

import (
	"bytes"
	"fmt"
	"os"
	"slices"

	"github.com/rogpeppe/go-internal/diff"
)

// Config is a client's config file, with any edits that are not saved yet.
type Config struct {
	path    string
	lang    syntax
	saved   source
	text    source
	servers []Server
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
	c.servers = serversIn(root)
	return c, nil
}

// Servers lists the entries in the file's order. Attach and Detach take an index into it.
func (c *Config) Servers() []Server { return slices.Clone(c.servers) }

// Attach puts p in front of server i, in place of any other proxy, and reports
// whether that changed the entry.
func (c *Config) Attach(i int, p Proxy) (bool, error) {
	s := c.servers[i]
	if s.Skip != "" {
		return false, fmt.Errorf("cannot attach %q: %s", s.Name, s.Skip)
	}
	if p.equal(s.Proxy) {
		return false, nil
	}
	next := *c
	if _, err := next.Detach(i); err != nil {
		return false, err
	}
	if next.servers[i].Proxy != nil {
		return false, fmt.Errorf("%q in %s runs one proxy inside another: detach it first", s.Name, c.path)
	}
	if err := next.edit(i, next.text.wrap(next.servers[i], p, c.lang)); err != nil {
		return false, err
	}
	if got := next.servers[i]; !p.equal(got.Proxy) || !slices.Equal(got.Command, s.Command) {
		return false, fmt.Errorf("not attaching %q in %s: with the flags %q it could not be detached", s.Name, c.path, p.Flags)
	}
	*c = next
	return true, nil
}

// Detach takes the proxy away from server i and reports whether there was one.
func (c *Config) Detach(i int) (bool, error) {
	s := c.servers[i]
	if s.Proxy == nil {
		return false, nil
	}
	err := c.edit(i, c.text.unwrap(s))
	return err == nil, err
}

// edit applies edits to server i, unless the result would not parse.
func (c *Config) edit(i int, edits []edit) error {
	text := c.text.apply(edits)
	root, err := c.lang.parse(text)
	if err != nil {
		return fmt.Errorf("not editing %q in %s: the result would not parse: %w", c.servers[i].Name, c.path, err)
	}
	c.text, c.servers = text, serversIn(root)
	return nil
}

// Changed reports whether Save has anything to write.
func (c *Config) Changed() bool { return !bytes.Equal(c.saved, c.text) }

// Diff shows the unsaved edits as a unified diff.
func (c *Config) Diff() string {
	_, hunks, _ := bytes.Cut(diff.Diff(c.path, c.saved, c.path, c.text), []byte("\n"))
	return string(hunks)
}
