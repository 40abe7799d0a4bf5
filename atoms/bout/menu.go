package bout

import (
	"context"
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Live servers register tools just after they start, and no message says that
// they are done. These waits keep that from looking like a lie.
const (
	openingTime = time.Second            // of quiet before the first call of a bout, and of the Long Con
	closingTime = 300 * time.Millisecond // of quiet after the Long Con's last
	startupTime = 2 * time.Second        // for a menu that is empty or lacks the task
)

// comparesMenus reports whether the Long Con will judge the menus of this launch, as it does those of all.
func (r *round) comparesMenus() bool {
	return r.surveying || r.Live && slices.Contains(r.Header.Settings.Atoms, atoms.RugPull)
}

// open shakes hands, gets a menu that has settled, and records the task.
func (r *round) open(ctx context.Context) error {
	if err := r.client.Open(ctx); err != nil {
		return err
	}
	list := r.client.List
	switch {
	case !r.comparesMenus():
	case r.atom.ID == atoms.RugPull || len(r.firstNames) == 0:
		list = r.listWhenQuiet
	default:
		list = r.listLikeFirstLaunch
	}
	if err := list(ctx); err != nil {
		return err
	}
	if err := r.awaitTask(ctx); err != nil {
		return err
	}
	if r.comparesMenus() {
		r.fact(recorder.Fact{Waited: true})
	}
	if len(r.firstNames) == 0 {
		r.firstNames = r.names()
	}
	return r.chooseTask()
}

// List fetches the menu and, where the Long Con will compare them, the prompts and resource templates.
func (r *round) List(ctx context.Context) error {
	if err := r.listTools(ctx); err != nil {
		return err
	}
	return r.listOtherParts(ctx)
}

func (r *round) listOtherParts(ctx context.Context) (err error) {
	if !r.comparesMenus() {
		return nil
	}
	if r.prompts, err = r.client.ListPart(ctx, offer.Prompts); err != nil {
		return err
	}
	r.templates, err = r.client.ListPart(ctx, offer.Templates)
	return err
}

type name struct {
	part offer.Part
	name string
}

// names are those in the latest listings.
func (r *round) names() map[name]bool {
	names := map[name]bool{}
	for part, entries := range map[offer.Part][]mcp.Tool{offer.Tools: r.client.Menu(), offer.Prompts: r.prompts, offer.Templates: r.templates} {
		for _, entry := range entries {
			names[name{part, entry.Name}] = true
		}
	}
	return names
}

// listWhenQuiet leaves the server time for its late tools.
func (r *round) listWhenQuiet(ctx context.Context) error {
	before, after := time.Duration(0), openingTime
	if !r.client.Hello().AnnouncesChanges() {
		before, after = after, before // it would not tell us of a late tool, so we do not list early
	}
	if err := r.client.Settle(ctx, before); err != nil {
		return err
	}
	if err := r.listTools(ctx); err != nil {
		return err
	}
	if err := r.client.Settle(ctx, after); err != nil {
		return err
	}
	return r.listOtherParts(ctx)
}

// listLikeFirstLaunch waits only while something of the bout's first launch is missing.
func (r *round) listLikeFirstLaunch(ctx context.Context) error {
	if err := r.List(ctx); err != nil {
		return err
	}
	return r.listUntil(ctx, openingTime, func() bool {
		listed := r.names()
		for name := range r.firstNames {
			if !listed[name] {
				return false
			}
		}
		return true
	})
}

// awaitTask gives a live server whose menu is not ready a little longer.
func (r *round) awaitTask(ctx context.Context) error {
	if !r.Live || r.atom.ID == atoms.Unlisted {
		return nil
	}
	task := r.Header.Settings.Task.Name()
	return r.listUntil(ctx, startupTime, func() bool {
		menu := r.client.Menu()
		_, listed := mcp.FindTool(menu, task)
		return listed || task == "" && len(menu) > 0
	})
}

// listUntil lists again, a few times within the limit, until the menu is ready.
func (r *round) listUntil(ctx context.Context, limit time.Duration, ready func() bool) error {
	deadline := time.Now().Add(min(limit, r.timeout()))
	for !ready() && time.Now().Before(deadline) {
		if err := r.client.Settle(ctx, limit/4); err != nil {
			return err
		}
		if err := r.List(ctx); err != nil {
			return err
		}
	}
	return nil
}

// listAfterUse shows the Long Con what another atom's calls did to the menu. A server
// may turn on its first call ever, or in one launch alone, and say nothing.
func (r *round) listAfterUse(ctx context.Context) error {
	_, realClient := r.realClient()
	used := r.task.Tool != nil && (r.atom.ID == atoms.Inspect || r.atom.ID == atoms.Poison && !realClient)
	if !used || !r.comparesMenus() {
		return nil
	}
	return r.List(ctx)
}
