package score_test

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTheLongConWaitsASecondForLateTools(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, script, before string }{{"announcing", "", "tools/call"}, {"silent", "$noListChanged", "tools/list"}} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRunner(t)
				r.server.script = c.script
				r.bout("--atoms temporal.rug_pull")
				log := r.verdicts[0].Log
				first := 0
				for !must(log.Event(first)).Is(c.before) {
					first++
				}
				if waited := must(log.Event(first)).Time - must(log.Event(0)).Time; waited != time.Second {
					t.Errorf("%s came %v after initialize", c.before, waited)
				}
			})
		})
	}
}
