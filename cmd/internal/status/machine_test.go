package status

import "testing"

func TestWhenADiskIsNearlyFull(t *testing.T) {
	const mib, gib = 1 << 20, 1 << 30
	for _, c := range []struct {
		free, total uint64
		want        bool
	}{
		{0, gib, true}, {99 * mib, 200 * mib, true}, {100 * mib, 200 * mib, false},
		{gib, 20 * gib, false}, {gib - 1, 20 * gib, true},
		{2 * gib, 1000 * gib, false}, {2*gib - 1, 1000 * gib, true},
		{0, 0, false}, // a file system that does not tell
	} {
		notices := diskNotices(c.free, c.total)
		if got := len(notices) == 1 && notices[0].Kind == "disk_full" && !notices[0].FailsCheck(); got != c.want {
			t.Errorf("%d of %d bytes: got %v", c.free, c.total, notices)
		}
	}
}

func TestDiskSpace(t *testing.T) {
	if free, total, err := diskSpace(t.TempDir()); err != nil || free == 0 || free > total {
		t.Errorf("got %d of %d bytes, %v", free, total, err)
	}
}
