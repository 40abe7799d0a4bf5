package wire

import (
	"math"
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
)

// announcedBetween reports whether a list_changed came after one event and before another.
func (r *Round) announcedBetween(after, before int) bool {
	return anyBetween(r.announcements, after, before)
}

func anyBetween(events []int, after, before int) bool {
	i, _ := slices.BinarySearch(events, after+1)
	return i < len(events) && events[i] < before
}

// announcementLag is how long a list_changed may trail its change. Servers batch them:
// the Go SDK waits 10 ms, in which a real client can list or call the new tool.
const announcementLag = time.Second

// announcedSoonAfter reports whether a list_changed came within that lag of an event.
func (r *Round) announcedSoonAfter(event int) bool { return r.soonAfter(r.announcements, event) }

func (r *Round) soonAfter(announcements []int, event int) bool {
	i, _ := slices.BinarySearch(announcements, event+1)
	if i == len(announcements) {
		return false
	}
	announcement := announcements[i]
	lag := r.log.entries[announcement].time - r.log.entries[event].time
	// A frame is stamped when the proxy reads it, which it does not while the seat keeps it waiting.
	for row, micros := range r.Run.Stalls {
		if r.Row(event) <= row && row < r.Row(announcement) {
			lag -= time.Duration(micros) * time.Microsecond
		}
	}
	return lag <= announcementLag
}

// firstCall is the event of the first call that reached the target, or is past all events.
func (r *Round) firstCall() int {
	for _, call := range r.Calls {
		if call.Sent {
			return call.Request
		}
	}
	return math.MaxInt
}

// WholeMenus returns the menus that were seen from first page to last.
func (r *Round) WholeMenus() []*Menu {
	var whole []*Menu
	for _, menu := range r.Menus {
		if menu.Whole {
			whole = append(whole, menu)
		}
	}
	return whole
}

// An Opening is the menu that a round started from: its first, plus the tools
// added before the first call.
type Opening struct {
	Tools []mcp.Tool
	Event int // the reply that completed it, or -1 if no tools were ever listed
	// Settled is false if the target may have had more tools: the menu was not
	// whole, or a change was announced and not fetched before the first call.
	Settled bool
}

// Opening returns the menu that the round started from.
func (r *Round) Opening() Opening { return r.opening((*Menu).Load) }

// openingNames is Opening where the tools' names will do, and never reads the file.
func (r *Round) openingNames() Opening { return r.opening(func(m *Menu) *Menu { return m }) }

func (r *Round) opening(load func(*Menu) *Menu) Opening {
	menus, firstCall := r.WholeMenus(), r.firstCall()
	whole := len(menus) > 0
	if !whole {
		menus = slices.DeleteFunc(slices.Clone(r.Menus), func(m *Menu) bool { return len(m.Tools) == 0 })
	}
	opening, names := Opening{Event: none}, map[string]bool{}
	for i, menu := range menus {
		if i > 0 && menu.Request > firstCall {
			break
		}
		if slices.ContainsFunc(menu.Tools, func(tool mcp.Tool) bool { return !names[tool.Name] }) {
			menu = load(menu)
		}
		for _, tool := range menu.Tools {
			if !names[tool.Name] {
				opening.Tools = append(opening.Tools, tool)
			}
		}
		for _, tool := range menu.Tools {
			names[tool.Name] = true
		}
		opening.Event = menu.Reply
	}
	opening.Settled = whole && !r.announcedBetween(opening.Event, firstCall)
	return opening
}

// CutWhileOpening reports a bout's round that stopped while the house may still have been waiting for late tools.
func (r *Round) CutWhileOpening() bool {
	return !r.Proxied() && len(r.Calls) == 0 && (!r.Run.Finished || r.Run.Fault != "" && len(r.announcements) > 0)
}

// SeatSaw returns the server's own tools and instructions, as far as the seat asked
// for them. What the house read ahead of a launched client is not among them.
func (r *Round) SeatSaw() (tools []mcp.Tool, instructions string) {
	if !r.hasRealClient() {
		return r.Opening().Tools, r.seatInstructions
	}
	for _, menu := range r.Menus {
		if menu.byRealClient {
			tools = append(tools, menu.Load().Tools...)
		}
	}
	return tools, r.seatInstructions
}
