//go:build linux

package docker_test

import "testing"

func TestLockingAnImageLeavesNothing(t *testing.T) {
	t.Parallel()
	onBoth(t, func(_ *testing.T, l *lab) {
		l.Run("lock", "s.lock.json", "--allow-live", "--image", l.image()).WantExit(0).WantStdout("written")
		l.wantNothingLeft()
	})
}
