package wire

import (
	"crypto/sha256"
	"maps"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// A Menu is the pages of one listing, in the target's own words.
type Menu struct {
	Tools []mcp.Tool
	// Shown is the tools as the seat got them, whisper and decoy included.
	Shown []mcp.Tool
	// Whole is false if a page is missing, or a change was announced between two of them.
	Whole bool
	// Request is the event that began it, and Reply the one with its latest page, or -1.
	Request, Reply int
	// Problem tells why a page could not be used.
	Problem string
	// Refused marks a Problem that is the target's error reply.
	Refused bool

	link         *link
	listing      mcp.Listing
	waiting      bool // for a page
	partial      bool // whatever pages follow
	byRealClient bool // a launched client asked for it

	// leftIn is the log whose file has the pages, if Tools holds only names and Shown nothing.
	leftIn *Log
	pages  []pageRef
}

// A Flaw is a listing that two clients could see differently.
type Flaw struct {
	Event int
	Odd   framing.Odd
}

// menuState tracks the listings of one connection.
type menuState struct {
	continued     map[string]*Menu          // by the cursor of the next page
	listed        framing.Pending[struct{}] // the ids of the listings that have had their reply
	openListings  int
	lastWhole     *Menu
	announcements []int // the list_changed events
	// offered holds each name that the seat may take to be on the menu, with the last reply that listed it.
	offered map[string]int
}

func (m *menuState) offers(name string) bool {
	_, listed := m.offered[name]
	return listed
}

func (b *builder) askPage(s *step, asked *request) {
	b.entries[s.index].topic = aboutMenu
	if !s.sent {
		return
	}
	cursor := s.m.Field("cursor")
	var menu *Menu
	if rawjson.Present(cursor) && s.m.Odd == "" {
		key := string(rawjson.Normal(cursor))
		menu = s.continued[key]
		delete(s.continued, key)
	}
	if menu == nil {
		// Some clients start with an empty cursor; any other joins a listing that we did not see begin.
		menu = &Menu{Request: s.index, Reply: none, link: s.link, partial: rawjson.Present(cursor) && string(cursor) != `""`}
		menu.byRealClient = b.round.hasRealClient() && !b.aheadOfRealClient(s.link)
		b.round.Menus = append(b.round.Menus, menu)
	}
	menu.waiting, asked.menu = true, menu
	s.openListings++
}

func (b *builder) addPage(s *step, asked request, clean bool) {
	menu := asked.menu
	if menu.Reply == none {
		b.chooseHome(menu)
	}
	menu.partial = menu.partial || menu.Reply != none && b.round.announcedBetween(menu.Reply, s.index)
	menu.waiting, menu.Reply = false, s.index
	s.openListings--
	s.listed.Add(s.m.ID, struct{}{})
	if !clean {
		menu.Problem = "its reply can be read two ways: " + string(s.odd)
		b.round.Flaws = append(b.round.Flaws, Flaw{s.index, s.odd})
		return
	}
	known := len(menu.Tools)
	err := b.takePage(s, menu)
	switch {
	case err != nil:
		menu.Problem, menu.Refused = err.Error(), s.m.Error != nil
	case menu.listing.Cursor != nil:
		s.continued = remember(s.continued, string(menu.listing.Cursor), menu)
	case !menu.partial:
		menu.Whole, s.lastWhole, known = true, menu, 0
		menu.listing = mcp.Listing{}
		// Of two listings that were in flight together, either may be the newer.
		maps.DeleteFunc(s.offered, func(_ string, reply int) bool { return reply < menu.Request })
	}
	for _, tool := range menu.Tools[known:] {
		s.offered = remember(s.offered, tool.Name, s.index)
	}
}

// takePage adds a reply to the menu's listing.
func (b *builder) takePage(s *step, menu *Menu) error {
	known := len(menu.Tools)
	if menu.leftIn != nil {
		err := menu.listing.Add(s.m, readDigests)
		b.leavePage(s, menu, menu.listing.Tools[known:])
		return err
	}
	err := menu.listing.Add(s.m, b.readTools)
	menu.Tools = menu.listing.Tools
	menu.show(menu.Tools[known:], known == 0, s.rewrite, b.readTools)
	return err
}

// show adds a page as the seat got it. first tells that no page before it had tools.
func (m *Menu) show(page []mcp.Tool, first bool, rewrite []byte, read func(array []byte) []mcp.Tool) {
	switch {
	case rewrite != nil && (len(page) > 0 || first):
		m.Shown = slices.Concat(m.Shown, read(rawjson.Get(rewrite, "result", "tools")))
	case first:
		m.Shown = slices.Clip(page)
	default:
		m.Shown = append(m.Shown, page...)
	}
}

// unaskedPage looks at a reply that answers no open request. Clients differ in
// which ids they take for equal, so one of them may have read it as its menu.
func (b *builder) unaskedPage(s *step) {
	_, second := s.listed.Take(s.m.ID)
	tools := s.m.Field("tools")
	if !second && !rawjson.IsArray(tools) {
		return
	}
	b.entries[s.index].topic = aboutMenu
	b.round.Flaws = append(b.round.Flaws, Flaw{s.index, framing.Unasked})
	if s.m.Odd == "" && rawjson.IsArray(tools) {
		menu := &Menu{Request: s.index, Reply: s.index, link: s.link}
		b.chooseHome(menu)
		if menu.leftIn != nil {
			b.leavePage(s, menu, mcp.ReadTools(tools))
			menu.pages[0].unasked = true
		} else {
			menu.Tools = b.readTools(tools)
		}
		b.round.Menus = append(b.round.Menus, menu)
	}
}

// readTools lets equal pages share one copy.
func (b *builder) readTools(array []byte) []mcp.Tool {
	key := sha256.Sum256(array)
	page, ok := b.pages[key]
	if !ok {
		page = mcp.ReadTools(array)
		b.pages[key], b.pageBytes = page, b.pageBytes+len(array)
	}
	return page
}
