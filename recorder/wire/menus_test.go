package wire_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func TestPagesAreGatheredIntoMenus(t *testing.T) {
	type menu struct {
		Names          string
		Whole, Problem bool
	}
	for _, c := range []struct {
		name   string
		frames frames
		menus  []menu
		flaws  int
	}{
		{"one page", frames{list("1", ""), page("1", "a b", "")}, []menu{{Names: "a b", Whole: true}}, 0},
		{"no tools", frames{list("1", ""), page("1", "", "")}, []menu{{Whole: true}}, 0},
		{"no reply", frames{list("1", "")}, []menu{{}}, 0},
		{"withheld", frames{as(recorder.Withheld, list("1", ""))}, nil, 0},
		{"two pages", frames{list("1", ""), page("1", "a", "x"), list("2", "x"), page("2", "b", "")}, []menu{{Names: "a b", Whole: true}}, 0},
		{"only the first page", frames{list("1", ""), page("1", "a", "x")}, []menu{{Names: "a"}}, 0},
		{"only the last page", frames{list("1", "x"), page("1", "b", "")}, []menu{{Names: "b"}}, 0},
		{
			"two listings at once",
			frames{list("1", ""), list("2", ""), page("2", "c", "y"), page("1", "a", "x"), list("3", "y"), list("4", "x"), page("4", "b", ""), page("3", "d", "")},
			[]menu{{Names: "a b", Whole: true}, {Names: "c d", Whole: true}}, 0,
		},
		{
			"a cursor from another connection",
			frames{list("1", ""), page("1", "a", "x"), onConn(1, list("2", "x")), onConn(1, page("2", "b", ""))}, []menu{{Names: "a"}, {Names: "b"}}, 0,
		},
		{
			"an announcement between pages",
			frames{list("1", ""), page("1", "a", "x"), target(listChanged), list("2", "x"), page("2", "b", "")}, []menu{{Names: "a b"}}, 0,
		},
		{"a circular cursor", frames{list("1", ""), page("1", "a", "x"), list("2", "x"), page("2", "a", "x")}, []menu{{Names: "a", Problem: true}}, 0},
		{"refused", frames{list("1", ""), target(refusal("1"))}, []menu{{Problem: true}}, 0},
		{"no tools key", frames{list("1", ""), target(pong("1"))}, []menu{{Problem: true}}, 0},
		{"two tools keys", frames{list("1", ""), target(result("1", `{"tools":[],"tools":[{"name":"a"}]}`))}, []menu{{Problem: true}}, 1},
		{"two replies", frames{list("1", ""), page("1", "a", ""), page("1", "b", "")}, []menu{{Names: "a", Whole: true}, {Names: "b"}}, 1},
		{"a page that nobody asked for", frames{page("9", "a", "")}, []menu{{Names: "a"}}, 1},
	} {
		round := session(t, c.frames...).Atoms[0]
		var got []menu
		for _, m := range round.Menus {
			var names []string
			for _, tool := range m.Tools {
				names = append(names, tool.Name)
			}
			got = append(got, menu{strings.Join(names, " "), m.Whole, m.Problem != ""})
		}
		if diff := cmp.Diff(c.menus, got); diff != "" || len(round.Flaws) != c.flaws {
			t.Errorf("%s: %d flaws, want %d; the menus (-want +got):\n%s", c.name, len(round.Flaws), c.flaws, diff)
		}
	}
}

func TestAGhostIsAbsentFromTheLastWholeMenu(t *testing.T) {
	for _, c := range []struct {
		name   string
		before frames
		ghost  bool
	}{
		{"no menu", nil, false},
		{"listed", frames{list("1", ""), page("1", "a b", "")}, false},
		{"not listed", frames{list("1", ""), page("1", "a", "")}, true},
		{"a page is unread", frames{list("1", ""), page("1", "a", "x")}, false},
		{"dropped since", frames{list("1", ""), page("1", "a b", ""), list("2", ""), page("2", "a", "")}, true},
		{"on a later page", frames{list("1", ""), page("1", "a", ""), list("2", ""), page("2", "b", "x")}, false},
		{"a menu on another connection", frames{onConn(1, list("1", "")), onConn(1, page("1", "a", ""))}, false},
	} {
		if got := session(t, append(c.before, seat(call("9", "b")))...).Atoms[0].Calls[0].Ghost; got != c.ghost {
			t.Errorf("%s: Ghost is %v, want %v", c.name, got, c.ghost)
		}
	}
}
