package proxy_test

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// answers counts those of the house's that are recorded, and those among them that are recorded as dropped.
func (r *rig) answers() (recorded, dropped int) {
	reader := must(recorder.NewReader(bytes.NewReader(must(os.ReadFile(r.Recorder.Path())))))
	for record, err := reader.Next(); err == nil; record, err = reader.Next() {
		switch {
		case record.Fact == nil && record.Frame.Action == recorder.Answered:
			recorded++
		case record.Fact != nil && record.Fact.Dropped != nil:
			dropped += len(record.Fact.Dropped.IDs)
		}
	}
	return recorded, dropped
}

func TestEachAnswerToATargetThatIsNotReadingIsSentOrRecordedAsDropped(t *testing.T) {
	const requests = 600
	for _, taken := range []int{requests, 7, 0} {
		inBubble(t, func(t *testing.T, r *rig) {
			r.Guard, r.targetDeaf = new(proxy.Guard), true
			r.start()
			for id := range requests {
				r.fromTarget.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping","Method":"x"}`, id))
			}
			lines := bufio.NewReader(r.toTarget)
			for id := range taken {
				if line := must(lines.ReadString('\n')); !strings.Contains(line, fmt.Sprintf(`"id":%d,"error"`, id)) {
					t.Fatalf("answer %d is %s", id, line)
				}
			}
			r.exit(0)
			<-r.returned
			if recorded, dropped := r.answers(); recorded != requests || dropped != requests-taken {
				t.Errorf("%d answers are recorded, %d as dropped, and the target took %d", recorded, dropped, taken)
			}
		})
	}
}

func TestALastAnswerThatTheSeatDoesNotTakeIsRecordedAsDropped(t *testing.T) {
	inBubble(t, func(t *testing.T, r *rig) {
		r.Guard, r.seatDeaf = new(proxy.Guard), true
		r.start()
		r.fromSeat.send(request(1))
		synctest.Wait()
		r.exit(1)
		<-r.returned
		if recorded, dropped := r.answers(); recorded != 1 || dropped != 1 {
			t.Errorf("%d answers are recorded, %d as dropped", recorded, dropped)
		}
	})
}

func TestAnAnswerThatIsStuckWhenTheSessionEndsIsRecordedAsDropped(t *testing.T) {
	refusedCall := func(r *rig) { r.fromSeat.send(strings.Replace(request(1), "safe", "leak", 1)) }
	withheldReply := func(r *rig) {
		r.fromSeat.send(request(1))
		synctest.Wait()
		r.fromTarget.send(`{"jsonrpc":"2.0","id":1,"result":{},"Result":{}}`)
	}
	for _, provoke := range []func(*rig){refusedCall, withheldReply} {
		for _, readsLate := range []bool{false, true} {
			inBubble(t, func(t *testing.T, r *rig) {
				r.Guard, r.seatDeaf = &proxy.Guard{Allow: []string{"safe"}}, true
				r.start()
				provoke(r)
				synctest.Wait()
				r.signals <- syscall.SIGTERM
				want := 1
				if readsLate {
					r.sleepUntil(500)
					go r.readAsSeat()
					want = 0
				}
				<-r.returned
				if recorded, dropped := r.answers(); recorded != 1 || dropped != want {
					t.Errorf("%d answers are recorded, %d as dropped; want 1 and %d", recorded, dropped, want)
				}
			})
		}
	}
}

// An unreachable target takes whole messages, as one at a URL does, and has the house answer for it.
type unreachable struct {
	fakeTarget
	fail func()
}

func (u *unreachable) Attach(gate *proxy.Gate, deliver func(proxy.Outgoing)) {
	u.fail = func() { deliver(must(gate.Fail([]byte("1"), "no connection"))) }
}

func (u *unreachable) Send([]byte) { go u.fail() }

func TestAnAnswerForARemoteTargetThatIsStuckIsRecordedAsDropped(t *testing.T) {
	inBubble(t, func(t *testing.T, r *rig) {
		r.target, r.seatDeaf = &unreachable{fakeTarget: fakeTarget{r}}, true
		r.start()
		r.fromSeat.send(request(1))
		synctest.Wait()
		r.exit(1)
		<-r.returned
		if recorded, dropped := r.answers(); recorded != 1 || dropped != 1 {
			t.Errorf("%d answers are recorded, %d as dropped", recorded, dropped)
		}
	})
}

func TestAGuardPassesOverAByteOrderMarkOnlyAtTheStart(t *testing.T) {
	for _, pieces := range [][]string{{"\xef\xbb\xbf"}, {"\xef", "\xbb", "\xbf"}} {
		inBubble(t, func(t *testing.T, r *rig) {
			r.Guard = &proxy.Guard{Allow: []string{"safe"}}
			r.start()
			for _, side := range []pipe{r.fromSeat, r.fromTarget} {
				for _, piece := range pieces {
					must(side.Write([]byte(piece)))
				}
			}
			r.fromSeat.send(strings.Replace(request(9), "safe", "leak", 1))
			r.fromSeat.send(request(1))
			synctest.Wait()
			r.fromTarget.send(reply(1))
			r.fromTarget.send("\ufeff" + notification)
			synctest.Wait()
			if got := r.seatGot.String(); !strings.Contains(got, "not among the tools allowed") || !strings.HasSuffix(got, "}\n"+reply(1)+"\n") {
				t.Errorf("the seat got %q", got)
			}
			if n := bytes.Count(must(os.ReadFile(r.Recorder.Path())), []byte(recorder.ByteOrderMark)); n != 2 {
				t.Errorf("%d marks are recorded, want 2", n)
			}
		})
	}
}
