package view

import "testing"

func TestTableAlignsByWidthOnScreen(t *testing.T) {
	got := Table([][]string{{"NAME", "N"}, {"漢字漢", "1"}, {"e\u0301\t", "2", "running"}, {"漢字漢字漢字", "3"}}, 8)
	const want = "NAME     N\n" + "漢字漢   1\n" + "e\u0301\\t      2  running\n" + "漢字漢…  3\n"
	if got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}
