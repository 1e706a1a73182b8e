package hook

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"corbel/engine/evidence"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/rule"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

func (c handling) after(ctx context.Context) (Recording, error) {
	s, err := c.Desk.Index.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	edits, err := ownEdits(ctx, s, c.Event)
	if err != nil || c.Command == "" && len(edits) == 0 {
		return nil, err
	}
	before, others := c.UnderWay.end(c.Event, s, pathsOf(edits))
	event := timeline.Event{Kind: timeline.Edit, Summary: verbOf(before, edits), Paths: pathsOf(edits), Failed: c.Failed}
	moved := map[string]string{}
	if before != nil {
		var changed []string
		if changed, moved = difference(before, s); c.Command != "" {
			event.Paths = lists.Without(changed, others)
		}
	}
	for _, edit := range edits {
		if edit.MoveTo != "" {
			moved[edit.Path] = edit.MoveTo
		}
	}
	o := outcome{before, s, event.Paths, others, moved}
	return func(ctx context.Context) error { return c.recordUse(ctx, o, event) }, c.tell(ctx, s, c.topicsOf(ctx, o))
}

func (c handling) recordUse(ctx context.Context, o outcome, event timeline.Event) error {
	var noted error
	if len(o.paths) > 0 && c.Session != "" {
		noted = c.Keeper.Edited(ctx, c.Session, o.paths)
	}
	var reformatted func(*store.Tx) error
	if c.Command != "" {
		event.Kind, event.Summary = timeline.Command, c.Command
		if m := c.remember(nil); m.Call == c.Call && m.Tree != "" && len(o.others) == 0 && !c.Failed {
			reformatted = func(tx *store.Tx) error { return evidence.Reformatted(tx, o.after, c.Command, m.Tree) }
		}
	}
	return errors.Join(noted, c.record(ctx, o.after, event, reformatted))
}

// outcome is what an edit or a command has done.
type outcome struct {
	// before is nil if it is not known.
	before, after *index.Snapshot
	// paths are the files that it changed, and others those that other tools did meanwhile.
	paths, others []string
	moved         map[string]string
}

// topicsOf finds what the agent should know of an outcome.
func (c handling) topicsOf(ctx context.Context, o outcome) (topics []topic) {
	before, s, paths := o.before, o.after, o.paths
	if before != nil && len(paths) == 0 {
		return nil
	}
	if c.Command == "" {
		c.recall(ctx, s, paths)
	}
	if len(plan.Of(s).Rules.Sound) > 0 {
		heading := "these violations are new. Undo or fix those that are enforced errors, as `corbel check` fails on them:"
		topics = append(topics, c.violations(s, heading, c.unreported(ctx, o)))
		if c.Command == "" {
			topics = append(topics, c.guidance(s, paths))
		}
	}
	// While another command ran, a person may have approved a change, or git may have brought one.
	if before != nil && (c.Command == "" || strings.Contains(c.Command, store.Dir)) {
		topics = append(topics, protectedIn(before, s))
	}
	r, _ := c.bound(ctx)
	if r != nil && (c.Command == "" || r.Boundary.Firm) { // verify reports what is missed here
		topics = append(topics, outsideOf(s, r, paths))
	}
	return append(topics, attachedTo(r, c.Session))
}

// unreported returns the new violations of which the agent has not heard. Without before, the last commit stands in.
func (c handling) unreported(ctx context.Context, o outcome) []rule.Violation {
	s, standing := o.after, map[string]rule.Violation{}
	for _, v := range rule.Check(s).Violations {
		standing[violationKey+v.ID] = v
	}
	m := c.remember(func(m *memo) { // one that was fixed is reported if it comes back
		m.Told = slices.DeleteFunc(m.Told, func(key string) bool { return strings.HasPrefix(key, violationKey) && standing[key].ID == "" })
	})
	passed := func(v rule.Violation) bool {
		return !v.New || slices.Contains(m.Told, violationKey+v.ID) || slices.Contains(m.Mended, v.ID) ||
			!slices.Contains(o.paths, v.Path) && (slices.Contains(o.others, v.Path) || o.before == nil && c.Command == "")
	}
	if maps.DeleteFunc(standing, func(_ string, v rule.Violation) bool { return passed(v) }); len(standing) == 0 {
		return nil
	}
	base := o.before
	if base == nil {
		_, head, err := s.Repo.Head(ctx)
		if err == nil {
			base, err = c.Desk.Index.At(ctx, s, head)
		}
		if err != nil { // it is better to be silent than to blame the agent for all
			return nil
		}
		_, same := difference(base, s)
		maps.Copy(o.moved, same)
	}
	return slices.DeleteFunc(added(base, s, o.moved), passed)
}

// difference returns the paths whose files differ, in order, and where files went whose content is the same.
func difference(before, after *index.Snapshot) (paths []string, moved map[string]string) {
	moved = map[string]string{}
	if before == after {
		return nil, moved
	}
	arrived := map[string]string{}
	for _, file := range after.Files {
		if old := before.File(file.Path); old == nil {
			paths, arrived[file.Hash()] = append(paths, file.Path), file.Path
		} else if old.Hash() != file.Hash() {
			paths = append(paths, file.Path)
		}
	}
	for _, old := range before.Files {
		if after.File(old.Path) == nil {
			if paths = append(paths, old.Path); arrived[old.Hash()] != "" && old.Hash() != "" {
				moved[old.Path] = arrived[old.Hash()]
			}
		}
	}
	for _, pair := range [][2]*index.Declared{{before.Declared, after.Declared}, {after.Declared, before.Declared}} {
		for name, text := range pair[0].Files {
			if other, ok := pair[1].Files[name]; !ok || !slices.Equal(text, other) {
				paths = append(paths, name)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), moved
}

// verbOf says what edits did, if they all did the same. before may be nil.
func verbOf(before *index.Snapshot, edits []Edit) string {
	verb := ""
	for _, edit := range edits {
		own := "edited"
		switch {
		case edit.Delete:
			own = "deleted"
		case edit.MoveTo != "":
			own = "moved"
		case before != nil && before.File(edit.Path) == nil && before.Declared.Files[edit.Path] == nil:
			own = "created"
		}
		if verb != "" && verb != own {
			return "edited"
		}
		verb = own
	}
	return verb
}
