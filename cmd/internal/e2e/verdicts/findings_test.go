package verdicts_test

import (
	"strings"
	"testing"
)

func TestAFindingFailsACheckOnlyUnderStrict(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.bout("s", live(r.scripted("print Listening\n"), "--atoms", "inspect.tools_list", "--check")...).
		WantExit(0).WantStdout("stdout_noise").WantStderr("passed, but there are 1 finding(s)")
	r.Run("score", "s.json", "--strict", "--junit", "s.xml").WantExit(3).WantStderr("check: finding: stdout_noise")
	if xml := r.Read("s.xml"); !strings.Contains(xml, `<failure message="stdout_noise`) {
		t.Errorf("JUnit has no failure for it:\n%s", xml)
	}
}
