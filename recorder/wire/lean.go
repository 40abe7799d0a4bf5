package wire

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"hash/maphash"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// limits is what a log may hold. The zero value holds everything.
type limits struct {
	lean      bool
	noCalls   bool
	menuBytes int // of distinct pages, before later menus are left in the file
	changes   int // of each sort, in a Drift
}

// leanLimits allows as many changes as a receipt spells out, and one to show that there are more.
var leanLimits = limits{lean: true, menuBytes: 16 << 20, changes: 201}

// OpenLean is [Open] for a file whose menus may not fit in memory. It gives the same
// verdicts, receipt and tape, and differs in two ways. A [Menu] may hold no more than
// its tools' names, so read definitions through [Menu.Load], and then ask [Log.Err].
// And a [Drift] holds only the first 201 changes of each sort.
func OpenLean(path string, progress func(done, total int64)) (*Log, error) {
	return open(path, progress, leanLimits)
}

// Err tells why a menu could not be read again, after which no account of the log's menus holds.
func (l *Log) Err() error { return l.err }

// A pageRef is where a page lies that was left in the file.
type pageRef struct {
	event   int
	sum     [sha256.Size]byte // of its array of tools
	empty   bool              // it added no tools to its listing
	unasked bool              // and so never shown
}

// Load returns the menu with its tools whole. That is the menu itself, unless [OpenLean] left them in the file.
func (m *Menu) Load() *Menu {
	if m.leftIn == nil {
		return m
	}
	whole := *m
	whole.Tools, whole.leftIn, whole.pages = nil, nil, nil
	for _, ref := range m.pages {
		event, err := m.leftIn.Event(ref.event)
		if err == nil && sha256.Sum256(event.Field("tools")) != ref.sum {
			err = errors.New("a menu changed in the file while it was being read")
		}
		if err != nil {
			m.leftIn.err = cmp.Or(m.leftIn.err, err)
			break
		}
		var page []mcp.Tool
		if !ref.empty {
			page = mcp.ReadTools(event.Field("tools"))
		}
		if !ref.unasked {
			whole.show(page, len(whole.Tools) == 0, event.Rewrite, mcp.ReadTools)
		}
		whole.Tools = append(whole.Tools, page...)
	}
	return &whole
}

// sameTools is a quick test, which may miss that two menus are equal.
func (m *Menu) sameTools(other *Menu) bool {
	if m.leftIn != nil || other.leftIn != nil {
		return len(m.pages) > 0 && slices.EqualFunc(m.pages, other.pages, func(a, b pageRef) bool { return a.sum == b.sum && a.empty == b.empty })
	}
	return len(m.Tools) == len(other.Tools) && len(m.Tools) > 0 && &m.Tools[0] == &other.Tools[0]
}

// chooseHome decides, before a menu's first page, whether it is left in the file.
func (b *builder) chooseHome(menu *Menu) {
	if b.limits.lean && b.pageBytes >= b.limits.menuBytes {
		menu.leftIn = b.Log
	}
}

// readDigests gives each tool a digest for its definition, which is all that a listing needs to tell a loop.
func readDigests(array []byte) []mcp.Tool {
	page := mcp.ReadTools(array)
	for i, tool := range page {
		sum := sha256.Sum256(tool.Raw)
		page[i].Raw = sum[:]
	}
	return page
}

// leavePage notes a page's place, and the names of the tools that it added.
func (b *builder) leavePage(s *step, menu *Menu, added []mcp.Tool) {
	menu.pages = append(menu.pages, pageRef{event: s.index, sum: sha256.Sum256(s.m.Field("tools")), empty: len(added) == 0})
	if menu.Tools == nil {
		menu.Tools = b.namesOnly(added)
	} else {
		menu.Tools = append(menu.Tools, b.namesOnly(added)...)
	}
}

// namesOnly lets pages with the same names share one copy.
func (b *builder) namesOnly(page []mcp.Tool) (names []mcp.Tool) {
	var text []byte
	names = slices.Grow(names, len(page))
	for _, tool := range page {
		text, names = append(text, rawjson.Quote(tool.Name)...), append(names, mcp.Tool{Name: tool.Name})
	}
	key := sha256.Sum256(text)
	if b.pageNames[key] == nil {
		b.pageNames = remember(b.pageNames, key, slices.Clip(names))
	}
	return b.pageNames[key]
}

// firstDefinitions remembers how each tool of a launch was first defined.
type firstDefinitions struct {
	held map[string]string
	left map[string]leftDefinition
	// names has a hash for each time that a name is listed, sorted. A name that is listed once needs no entry in left.
	names []uint64
	seed  maphash.Seed
}

func newFirstDefinitions(menus []*Menu) *firstDefinitions {
	f, count := &firstDefinitions{seed: maphash.MakeSeed()}, 0
	if !slices.ContainsFunc(menus, func(m *Menu) bool { return m.leftIn != nil }) {
		return f
	}
	for _, menu := range menus {
		count += len(menu.Tools)
	}
	f.names = make([]uint64, 0, count)
	for _, menu := range menus {
		for _, tool := range menu.Tools {
			f.names = append(f.names, maphash.String(f.seed, tool.Name))
		}
	}
	slices.Sort(f.names)
	return f
}

func (f *firstDefinitions) listedOnce(name string) bool {
	i, _ := slices.BinarySearch(f.names, maphash.String(f.seed, name))
	return i+1 >= len(f.names) || f.names[i+1] != f.names[i]
}

// A leftDefinition stands for one that is in the file.
type leftDefinition struct {
	sum  [sha256.Size]byte
	menu *Menu
}

// of returns a tool's first definition, which is the one that the menu gives if the name is new.
func (f *firstDefinitions) of(name, definition string, menu *Menu) string {
	if first, ok := f.held[name]; ok {
		return first
	}
	first, seen := f.left[name]
	switch {
	case !seen && menu.leftIn == nil:
		f.held = remember(f.held, name, definition)
	case !seen && f.listedOnce(name):
	case !seen:
		f.left = remember(f.left, name, leftDefinition{sha256.Sum256([]byte(definition)), menu})
	case first.sum != sha256.Sum256([]byte(definition)):
		f.held = remember(f.held, name, first.menu.definitions()[name])
		return f.held[name]
	}
	return definition
}
