package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// header writes who met whom, and on which terms.
func (p *Printer) header(log *wire.Log) {
	kind := "bout"
	if log.Mode == recorder.Proxied {
		kind = "proxied session"
	}
	logo := bold.of("MCP ARCADE")
	if p.style.Color {
		logo = magenta.badge().of(" MCP ARCADE ")
	}
	p.hang(logo.pad(2+fieldWidth), list(" · ", bold.of(kind), dim.of(strings.TrimPrefix(log.BoutID, "bout_"))), 1)

	var session wire.Session
	task := log.Task
	for _, atom := range slices.Backward(log.Atoms) {
		if atom.Session.ProtocolVersion != nil {
			session = atom.Session
		}
		if log.Task.Tool == nil && atom.ID != atoms.Unlisted && atom.Task.Tool != nil {
			task = recorder.Task{Tool: atom.Task.Tool}
		}
	}
	p.field("target", describeTarget(log.Target), 4)
	p.box(log)
	p.field("server", list(" · ", plain.of(program(session.ServerInfo)), dim.of(orEmpty(session.ProtocolVersion)), dim.of(string(session.Framing))), 2)
	p.field("seat", describeSeat(log, session), 1)
	if task.Tool != nil {
		p.field("task", list(" ", plain.of(task.Name()), dim.of(payload(task.Arguments))), 2)
	}
	p.field("allowed", plain.of(strings.Join(log.SeatAllow, ", ")), 2)
	if log.Baseline != nil {
		p.field("against", plain.of(log.Baseline.Source), 2)
	}
}

// box writes what ran the containers, and each way in which one fell short of the box that was asked for.
func (p *Printer) box(log *wire.Log) {
	var engine string
	var weaker []string
	for _, atom := range log.Atoms {
		if c := atom.Session.Container; c != nil {
			engine, weaker = cmp.Or(engine, c.Engine), append(weaker, c.Weaker...)
		}
	}
	p.field("engine", plain.of(engine), 1)
	slices.Sort(weaker)
	for _, why := range slices.Compact(weaker) {
		p.field("weaker", yellow.of(why), 4)
	}
}

func orEmpty(text *string) string { return *cmp.Or(text, new(string)) }

func describeTarget(target recorder.Target) text {
	if target.Kind == recorder.Fixture {
		return list(" · ", plain.of(target.Kind), dim.of("the lab server"))
	}
	return list(" · ", plain.of(target.Kind), plain.of(target.URL), plain.of(orEmpty(target.Image)), plain.of(shellquote.Join(target.Command...)))
}

func describeSeat(log *wire.Log, session wire.Session) text {
	var who string
	for _, atom := range log.Atoms {
		if atom.Session.Seat != nil {
			who = atom.Session.Seat.Model
		} else if log.Mode == recorder.Proxied {
			who = program(session.ClientInfo)
		}
	}
	return list(" · ", plain.of(log.Agent), plain.of(who))
}

// details writes how a round's container and model were set up.
func (p *Printer) details(session wire.Session) {
	const maxLines = 100
	if c := session.Container; c != nil {
		p.field("container", list(" · ", plain.of(c.Name), dim.of(orEmpty(c.ContainerID))), maxLines)
		p.field("image", list(" · ", plain.of(c.Image), dim.of(c.ImageID), dim.of(orEmpty(c.RepoDigest))), maxLines)
		p.field("run args", plain.of(shellquote.Join(c.RunArgs...)), maxLines)
		p.field("snapshots", plain.of(c.SandboxMethod), 1)
		p.field("diff", plain.of(cmp.Or(strings.Join(c.DockerDiff, ", "), "no change")), maxLines)
	}
	if s := session.Seat; s != nil {
		p.field("model", list(" · ", plain.of(s.Model), dim.of(s.Digest)), maxLines)
		p.field("options", plain.f("temperature %g, seed %d, num_ctx %d", float64(s.Temperature), s.Seed, s.NumCtx), maxLines)
		p.field("endpoint", plain.of(s.Endpoint), maxLines)
		p.field("template", dim.of(s.TemplateSHA256), maxLines)
	}
	if session.Container != nil || session.Seat != nil {
		p.blank()
	}
}
