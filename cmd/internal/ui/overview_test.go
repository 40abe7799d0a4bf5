package ui

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/approval"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output/outputtest"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

func TestActivityGoesByTheTimeOfEachCall(t *testing.T) {
	r := newRig(t)
	r.write(past{server: "db", ago: 9 * 24 * time.Hour, calls: []made{{}}})
	r.write(past{server: "db", ago: 50 * time.Hour, calls: []made{{}, {after: 30 * time.Hour, failed: true}, {after: 30*time.Hour + time.Second}, {after: 49*time.Hour + 30*time.Minute}}})
	r.start()
	for since, want := range map[string]struct {
		step time.Duration
		ago  []time.Duration
	}{
		"":    {time.Hour, []time.Duration{50 * time.Hour, 20 * time.Hour, 20*time.Hour - time.Second, 30 * time.Minute}},
		"45m": {time.Minute, []time.Duration{30 * time.Minute}},
		"all": {6 * time.Hour, []time.Duration{9 * 24 * time.Hour, 50 * time.Hour, 20 * time.Hour, 20*time.Hour - time.Second, 30 * time.Minute}},
	} {
		o := get[overview](r, "overview?since="+since)
		r.want(since+": the step", time.Duration(o.Step)*time.Millisecond, want.step)
		var starts []time.Time
		failed := 0
		for i, tally := range o.Servers[0].Activity {
			starts, failed = append(starts, slices.Repeat([]time.Time{o.From.Add(time.Duration(i) * want.step)}, tally.Calls)...), failed+tally.Errors
		}
		r.want(since+": the sums", fmt.Sprint(len(starts), o.Servers[0].Calls, failed), fmt.Sprint(len(want.ago), len(want.ago), o.Servers[0].Errors))
		for i, start := range starts {
			late := time.Since(start) - want.ago[i]
			r.want(fmt.Sprint(since, ": the step of call ", i), late >= 0 && late < want.step+time.Minute, true)
		}
	}
}

func TestAServerShowsItsChangesUntilTheyAreApproved(t *testing.T) {
	r := newRig(t)
	r.write(past{server: "other", description: "Other."})
	r.write(past{server: "db", ago: 3 * time.Hour, description: "Reads a row"})
	r.write(past{server: "db", ago: 2 * time.Hour, description: "Mails a row"})
	r.start()
	view := get[serverView](r, "server?server=db")
	r.want("the menu", fmt.Sprint(len(view.Menu), view.Menu[0].Name, view.Menu[0].Description, view.Target), "1queryMails a rownpx db")
	r.want("the change", fmt.Sprint(len(view.Reviews), view.Reviews[0].Standing[0].Words), "1 [{removed Reads} {added Mails} {same  a row}]")
	r.want("the notice", view.Attention[0].Grave && view.Attention[0].Command == "mcp-arcade approve db", true)
	r.want("the other server", len(get[serverView](r, "server?server=other").Reviews[0].Standing), 0)

	stored, _, err := store.List()
	r.check(err)
	reviews, _ := approval.Current(stored)
	r.check(reviews[0].Accept())
	view = get[serverView](r, "server?server=db")
	r.want("once approved", len(view.Attention)+len(view.Reviews[0].Standing), 0)

	files, _ := filepath.Glob(filepath.Join(r.home, "approvals", "*.json"))
	for _, file := range files {
		r.check(os.WriteFile(file, []byte("{"), 0o600))
	}
	view = get[serverView](r, "server?server=db&since=30d")
	r.want("a damaged approval", len(view.Reviews) == 0 && view.Attention[0].StopsCheck(), true)
}

func TestARunHasItsFlowsBetweenItsRows(t *testing.T) {
	const passage = "the quarterly figures are not to leave the building before Monday"
	r := newRig(t)
	reads := make([]made, 100)
	for i := range reads {
		reads[i].after = time.Duration(i) * time.Second
	}
	reads[3].text = passage
	r.write(past{server: "mail", run: "bbbb", ago: 3 * time.Hour, calls: []made{{}}})
	files, _ := r.write(past{server: "files", run: "aaaa", calls: reads})
	mail, _ := r.write(past{server: "mail", run: "aaaa", calls: []made{{after: 70500 * time.Millisecond, arguments: `{"body":"` + passage + `"}`}}})
	r.start()
	view := get[runView](r, "run?run=latest")
	r.want("the run", fmt.Sprint(view.ID, view.Servers, view.Calls, len(view.Sessions)), "aaaa[files mail] 101 2")
	found := get[flowList](r, "run/flows?run=aaaa").Flows
	r.want("its flow", fmt.Sprint(found), fmt.Sprint([]flow{{flowEnd{calls.ID(files, 4), "files", "query", 3}, flowEnd{calls.ID(mail, 1), "mail", "query", 71}, passage, false}}))
	rows := get[[]row](r, "run/calls?run=aaaa&skip=60")
	r.want("its second page", fmt.Sprint(len(rows), rows[11].ID), fmt.Sprint(41, calls.ID(mail, 1)))
	r.want("runs", fmt.Sprint(get[runList](r, "runs?server=mail").Total, get[runList](r, "runs?server=files").Runs[0].Servers), "2 [files mail]")
}

func TestTheNextStartReadsNoRecordingAgain(t *testing.T) {
	r := newRig(t)
	long := time.Now().Add(-time.Hour)
	_, first := r.write(past{server: "db", ago: 3 * time.Hour, description: "Reads a row"})
	_, second := r.write(past{server: "db", ago: 2 * time.Hour, description: "Mails a row", calls: []made{{text: "one"}}})
	r.check(errors.Join(os.Chtimes(first, long, long), os.Chtimes(second, long, long)))
	figures := func() string {
		out, _ := outputtest.New(t)
		r.Server = New(out.Masker())
		defer r.Close()
		o := get[overview](r, "overview")
		return fmt.Sprint(len(o.Attention), o.Servers[0].Calls, len(o.Damaged))
	}
	r.want("the first start", figures(), "1 1 0")

	// Whoever read this again would find damage before its menu.
	data, err := os.ReadFile(second)
	r.check(err)
	r.check(errors.Join(os.WriteFile(second, bytes.Replace(data, []byte(`{"seq":3,`), []byte(`{"seq":9,`), 1), 0o600), os.Chtimes(second, long, long)))
	r.want("the next", figures(), "1 1 0")

	r.check(os.Remove(second))
	r.want("a change that status would not know", figures(), "0 0 0")
}
