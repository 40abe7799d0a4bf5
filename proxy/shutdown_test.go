package proxy_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcp-arcade/mcp-arcade/proxy"
)

// The times in this file are in milliseconds, and are those that docs/proxy.md gives.

const notification = `{"jsonrpc":"2.0","method":"n"}`

func request(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"safe"}}`, id)
}

func reply(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{"content":[]}}`, id)
}

// inBothModes runs a test watching, and again guarding.
func inBothModes(t *testing.T, test func(*testing.T, *rig)) {
	for mode, guard := range map[string]*proxy.Guard{"watching": nil, "guarding": {Allow: []string{"safe"}}} {
		t.Run(mode, func(t *testing.T) {
			inBubble(t, func(t *testing.T, r *rig) {
				r.Guard = guard
				test(t, r)
			})
		})
	}
}

func (r *rig) wantSeatGot(t *testing.T, want string) {
	t.Helper()
	if got := r.seatGot.String(); got != want {
		t.Errorf("the seat got %d bytes, %.200q; want %d, %.200q", len(got), got, len(want), want)
	}
}

func TestAQuietSessionHasNoTimeLimit(t *testing.T) {
	inBothModes(t, func(t *testing.T, r *rig) {
		r.start()
		r.sleepUntil(3_600_000)
		r.exit(3)
		r.want(t, at(3_600_000, "returned 3"))
	})
}

func TestATargetThatLingersGetsTermAndThenKill(t *testing.T) {
	const cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`
	for name, c := range map[string]struct {
		lines      []string
		term, kill int
		answered   bool // by the house, when guarding
	}{
		"nothing open":         {[]string{notification}, 1000, 2500, false},
		"a request never met":  {[]string{request(1)}, 2300, 2800, true},
		"an open subscription": {[]string{`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen"}`}, 1000, 2500, false},
		"a cancelled request":  {[]string{request(1), cancel}, 1000, 2500, false},
	} {
		play := func(t *testing.T, r *rig, ending ...event) {
			r.start()
			r.fromSeat.send(strings.Join(c.lines, "\n"))
			r.fromSeat.end()
			r.want(t, append([]event{at(0, "input closed"), at(c.term, "terminated")}, ending...)...)
			if got := r.seatGot.String(); strings.Contains(got, "before it answered") != (c.answered && r.Guard != nil) {
				t.Errorf("the seat got %q", got)
			}
		}
		t.Run(name+"/obeys", func(t *testing.T) {
			inBothModes(t, func(t *testing.T, r *rig) { play(t, r, at(c.term, "returned 143")) })
		})
		t.Run(name+"/stubborn", func(t *testing.T) {
			inBothModes(t, func(t *testing.T, r *rig) {
				r.ignores = []os.Signal{syscall.SIGTERM}
				play(t, r, at(c.kill, "killed"), at(c.kill, "returned 137"))
			})
		})
	}
}

func TestRepliesStillPendingAtTheEndOfInputAreDelivered(t *testing.T) {
	inBothModes(t, func(t *testing.T, r *rig) {
		r.start()
		r.fromSeat.send(request(1))
		r.fromSeat.end()
		r.sleepUntil(2200)
		r.fromTarget.send(reply(1))
		r.exit(5)
		r.want(t, at(0, "input closed"), at(2200, "returned 5"))
		r.wantSeatGot(t, reply(1)+"\n")
	})
}

func TestEachReplyRestartsTheWait(t *testing.T) {
	inBothModes(t, func(t *testing.T, r *rig) {
		r.start()
		r.fromSeat.send(request(1) + "\n" + request(2))
		r.fromSeat.end()
		r.sleepUntil(2010)
		r.fromTarget.send(reply(1))
		r.sleepUntil(4010)
		r.fromTarget.send(reply(2))
		r.want(t, at(0, "input closed"), at(5010, "terminated"), at(5010, "returned 143"))
		r.wantSeatGot(t, reply(1)+"\n"+reply(2)+"\n")
	})
}

func TestAFrameThatIsStillArrivingIsWaitedFor(t *testing.T) {
	inBubble(t, func(t *testing.T, r *rig) {
		r.start()
		r.fromSeat.end()
		piece := strings.Repeat("x", 64<<10)
		for range 10 {
			time.Sleep(500 * time.Millisecond)
			_, _ = r.fromTarget.Write([]byte(piece))
		}
		r.fromTarget.send("")
		r.exit(0)
		r.want(t, at(0, "input closed"), at(5000, "returned 0"))
		r.wantSeatGot(t, strings.Repeat(piece, 10)+"\n")
	})
}

func TestATargetThatKeepsTalking(t *testing.T) {
	for name, c := range map[string]struct {
		frames int // ten times a second
		term   int
	}{
		"idle logging is no progress":          {1, 1000},
		"a backlog is, up to the longest wait": {50, 30_000},
	} {
		t.Run(name, func(t *testing.T) {
			inBubble(t, func(t *testing.T, r *rig) {
				r.start()
				r.fromSeat.end()
				go func() {
					r.sleepUntil(10) // a write that is under way as the proxy looks counts as a slow seat
					for {
						select {
						case <-r.exited:
							return
						case <-time.After(100 * time.Millisecond):
							r.fromTarget.send(strings.Repeat(notification+"\n", c.frames-1) + notification)
						}
					}
				}()
				r.want(t, at(0, "input closed"), at(c.term, "terminated"), at(c.term, "returned 143"))
			})
		})
	}
}

func TestATargetIsNotBlamedForASlowSeat(t *testing.T) {
	inBubble(t, func(t *testing.T, r *rig) {
		r.seatDeaf = true
		r.start()
		r.fromTarget.send(notification)
		r.fromSeat.end()
		r.sleepUntil(10_010)
		go r.readAsSeat()
		r.want(t, at(0, "input closed"), at(11_000, "terminated"), at(11_000, "returned 143"))
		r.wantSeatGot(t, notification+"\n")
	})
}

func TestTheLastFramesWaitForASlowSeat(t *testing.T) {
	leaveAFrame := func(r *rig) {
		r.seatDeaf = true
		r.start()
		r.fromTarget.send(notification)
		r.exit(7)
		r.sleepUntil(60_000)
	}
	t.Run("until it reads", func(t *testing.T) {
		inBubble(t, func(t *testing.T, r *rig) {
			leaveAFrame(r)
			go r.readAsSeat()
			r.want(t, at(60_000, "returned 7"))
			r.wantSeatGot(t, notification+"\n")
		})
	})
	t.Run("or until a signal", func(t *testing.T) {
		inBubble(t, func(t *testing.T, r *rig) {
			r.LastLook = func() { r.note("a look at a target that has gone") }
			leaveAFrame(r)
			r.signals <- syscall.SIGTERM
			r.want(t, at(60_000, "terminated"), at(61_500, "killed"), at(61_600, "returned 7"))
		})
	})
}

func TestASeatThatHasGoneEndsTheSession(t *testing.T) {
	inBubble(t, func(t *testing.T, r *rig) {
		r.start()
		r.toSeat.abandon()
		r.fromTarget.send(notification)
		r.want(t, at(0, "input closed"), at(1000, "terminated"), at(1000, "returned 143"))
	})
}

func TestAHangupStartsTheClockThoughInputIsNotRead(t *testing.T) {
	inBubble(t, func(t *testing.T, r *rig) {
		r.targetDeaf = true
		r.ignores = []os.Signal{syscall.SIGTERM}
		r.start()
		r.fromSeat.send(notification)
		r.fromSeat.end()
		r.sleepUntil(5000)
		close(r.hangup)
		r.want(t, at(6000, "terminated"), at(7500, "killed"), at(7500, "returned 137"))
	})
}

func TestAFaultEndsTheTargetWithoutAWait(t *testing.T) {
	inBothModes(t, func(t *testing.T, r *rig) {
		r.MaxFrame = 1000
		r.start()
		r.fromSeat.send(request(1))
		synctest.Wait()
		go r.fromTarget.send(strings.Repeat("x", 2000))
		r.want(t, at(0, "input closed"), at(0, "terminated"), at(0, "returned 143"))
		if got := r.seatGot.String(); r.err == nil || !strings.Contains(got, `"id":1,"error"`) {
			t.Errorf("Run gave the error %v, and the seat got %q", r.err, got)
		}
	})
}

func TestASignalIsPassedOnAndItsHandlerHasAMoment(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} {
		send := func(r *rig) {
			r.ignores = []os.Signal{signal}
			r.start()
			r.signals <- signal
		}
		t.Run(signal.String()+"/handled", func(t *testing.T) {
			inBubble(t, func(t *testing.T, r *rig) {
				send(r)
				r.sleepUntil(1400)
				r.fromTarget.send(notification)
				r.exit(9)
				r.sleepUntil(5000) // no kill follows
				r.want(t, at(0, signal.String()), at(1400, "returned 9"))
				r.wantSeatGot(t, notification+"\n")
			})
		})
		t.Run(signal.String()+"/ignored twice", func(t *testing.T) {
			inBubble(t, func(t *testing.T, r *rig) {
				send(r)
				r.sleepUntil(1000)
				r.signals <- signal
				r.want(t, at(0, signal.String()), at(1000, signal.String()), at(1500, "killed"), at(1500, "returned 137"))
			})
		})
	}
}

func TestTheLastLookComesOnceBeforeTheTargetIsDisturbed(t *testing.T) {
	for name, c := range map[string]struct {
		takes int
		play  func(*rig)
		want  []event
	}{
		"at the end of input": {
			200, func(r *rig) { r.fromSeat.end() },
			[]event{at(0, "look"), at(200, "input closed"), at(1200, "terminated"), at(1200, "returned 143")},
		},
		"after the last reply": {
			200, func(r *rig) {
				r.fromSeat.send(request(1))
				r.fromSeat.end()
				r.sleepUntil(2010)
				r.fromTarget.send(reply(1))
			},
			[]event{at(2010, "look"), at(2210, "input closed"), at(3210, "terminated"), at(3210, "returned 143")},
		},
		"when a request times out": {
			200, func(r *rig) {
				r.fromSeat.send(request(1))
				r.fromSeat.end()
			},
			[]event{at(2300, "look"), at(2500, "input closed"), at(2500, "terminated"), at(2500, "returned 143")},
		},
		"before a signal": {
			200, func(r *rig) { r.signals <- os.Interrupt },
			[]event{at(0, "look"), at(200, "interrupt"), at(200, "returned 130")},
		},
		"but a look that hangs is left behind": {
			60_000, func(r *rig) { r.signals <- os.Interrupt },
			[]event{at(0, "look"), at(1500, "interrupt"), at(1500, "returned 130")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			inBubble(t, func(t *testing.T, r *rig) {
				r.LastLook = func() {
					r.note("look")
					select {
					case <-time.After(time.Duration(c.takes) * time.Millisecond):
					case <-r.exited:
					}
				}
				r.start()
				c.play(r)
				r.want(t, c.want...)
			})
		})
	}
}

func TestTheGraceComesBeforeEachStep(t *testing.T) {
	for name, c := range map[string]struct {
		play func(*rig)
		want []event
	}{
		"a server that saves its state": {
			func(r *rig) {
				r.fromSeat.end()
				r.sleepUntil(9900)
				r.exit(0)
			},
			[]event{at(0, "input closed"), at(9900, "returned 0")},
		},
		"one that lingers": {
			func(r *rig) { r.fromSeat.end() },
			[]event{at(0, "input closed"), at(10_000, "terminated"), at(20_000, "killed"), at(20_000, "returned 137")},
		},
		"one that ignores a signal": {
			func(r *rig) { r.signals <- syscall.SIGTERM },
			[]event{at(0, "terminated"), at(10_000, "killed"), at(10_000, "returned 137")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			inBothModes(t, func(t *testing.T, r *rig) {
				r.Grace, r.ignores = 10*time.Second, []os.Signal{syscall.SIGTERM}
				r.start()
				c.play(r)
				r.want(t, c.want...)
			})
		})
	}
}

func TestTheUpperLimitHoldsForASeatThatHasStoppedReading(t *testing.T) {
	leaveAFrame := func(r *rig) {
		r.Grace, r.seatDeaf = 10*time.Second, true
		r.start()
		r.fromTarget.send(notification)
	}
	t.Run("while the target lingers", func(t *testing.T) {
		inBothModes(t, func(t *testing.T, r *rig) {
			leaveAFrame(r)
			r.fromSeat.end()
			r.want(t, at(0, "input closed"), at(30_000, "terminated"), at(30_200, "returned 143"))
		})
	})
	t.Run("after the target has ended", func(t *testing.T) {
		inBothModes(t, func(t *testing.T, r *rig) {
			leaveAFrame(r)
			r.exit(7)
			r.sleepUntil(60_000)
			r.fromSeat.end()
			r.want(t, at(90_000, "returned 7"))
		})
	})
}

func TestAnOrphanedSessionEndsUnlessTheSeatSpeaks(t *testing.T) {
	for hasSpoken, wait := range map[bool]int{true: 1000, false: 5000} {
		orphan := func(r *rig) {
			orphaned := make(chan struct{})
			r.Orphaned = orphaned
			r.start()
			if hasSpoken {
				r.fromSeat.send(notification)
				synctest.Wait()
			}
			close(orphaned)
		}
		inBubble(t, func(t *testing.T, r *rig) {
			orphan(r)
			r.want(t, at(wait, "input closed"), at(wait+1000, "terminated"), at(wait+1000, "returned 143"))
		})
		inBubble(t, func(t *testing.T, r *rig) {
			orphan(r)
			r.sleepUntil(wait - 100)
			r.fromSeat.send(notification)
			r.sleepUntil(60_000)
			r.exit(0)
			r.want(t, at(60_000, "returned 0"))
		})
	}
}
