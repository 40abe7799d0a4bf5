//go:build linux

package docker_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"
)

// share is for an engine that holds its owner's things too. When the test ends it
// removes what the test made, by name or id, and puts back any tag that a bout moved.
func (l *lab) share() {
	before := l.fixtureImages()
	for id := range before {
		l.strangers = append(l.strangers, "image "+id)
	}
	var containers []struct{ ID string }
	l.ask("GET", "/containers/json?all=1&filters="+labelled("mcp-arcade.container"), nil, &containers)
	var orphans struct{ Volumes []struct{ Name string } }
	l.ask("GET", "/volumes?filters="+url.QueryEscape(`{"label":{"mcp-arcade.container":true},"dangling":{"true":true}}`), nil, &orphans)
	for _, each := range orphans.Volumes {
		l.strangers = append(l.strangers, "volume "+each.Name)
	}
	for _, each := range containers {
		l.strangers = append(l.strangers, "container "+each.ID)
	}
	l.t.Cleanup(func() {
		left, _ := l.remains()
		for _, name := range left {
			l.ask("DELETE", "/containers/"+name+"?force=1&v=1", nil, nil)
		}
		made := l.imported
		for id := range l.fixtureImages() {
			if _, old := before[id]; !old {
				made = append(made, id)
			}
		}
		for _, id := range made {
			l.ask("DELETE", "/images/"+id+"?noprune=1", nil, nil)
		}
		for id, tags := range before {
			for _, tag := range tags {
				want(l.t, "the status of restoring "+tag, l.ask("POST", "/images/"+id+"/tag?repo="+url.QueryEscape(tag), nil, nil), 201)
			}
		}
	})
}

// fixtureImages maps each one's id to the tags that a bout could move.
func (l *lab) fixtureImages() map[string][]string {
	l.t.Helper()
	var listed []struct {
		ID       string
		RepoTags []string
	}
	l.ask("GET", "/images/json?filters="+labelled("mcp-arcade.fixture"), nil, &listed)
	images := map[string][]string{}
	for _, image := range listed {
		images[image.ID] = slices.DeleteFunc(image.RepoTags, func(tag string) bool { return !strings.HasPrefix(tag, "mcp-arcade-fixture:") })
	}
	return images
}

// willSweep must come before `rm-fixture` or `leftovers --remove`, which act on the whole engine.
func (l *lab) willSweep() {
	l.t.Helper()
	if len(l.strangers) > 0 {
		l.t.Skipf("it could remove what the suite did not make: %q", l.strangers)
	}
}

func TestTheSuiteLeavesTheOwnersThingsAlone(t *testing.T) {
	t.Parallel()
	owner := simulatedLab(t)
	holdings := func() []any {
		var images []struct{ ID string }
		owner.ask("GET", "/images/json", nil, &images)
		return []any{len(images), owner.fixtureImages(), owner.Run("docker", "leftovers").WantExit(0).Stdout}
	}
	tag := strings.Fields(owner.Run("docker", "build-fixture").WantExit(0).Stdout)[0]
	owner.imageAs(tag, "LABEL mcp-arcade.fixture=an-older-build")
	owner.abandon("arcade-old", gone)
	before := holdings()

	t.Run("a test that leaves a mess", func(t *testing.T) {
		l := labOn(t, owner.engine)
		l.share()
		want(t, "strangers", len(l.strangers), 3)
		l.Run(boutArgs("", inspectAtom)...).WantExit(0)
		l.abandon("arcade-"+l.facts().ID+"-mess", gone)
	})
	want(t, "what the engine holds", holdings(), before)
}
