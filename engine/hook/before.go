package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/evidence"
	"corbel/engine/guard"
	"corbel/engine/index"
	"corbel/engine/plan"
	"corbel/engine/rule"
	"corbel/engine/run"
	"corbel/engine/store"
)

func (c handling) before(ctx context.Context) error {
	s, err := c.Desk.Index.Snapshot(ctx)
	if err != nil {
		return err
	}
	edits, err := ownEdits(ctx, s, c.Event)
	if err != nil {
		return err
	}
	var topics []topic
	if len(edits) > 0 {
		var refusal string
		if refusal, topics = c.judge(ctx, s, edits); refusal != "" {
			return c.say(s, Answer{Refusal: refusal})
		}
	}
	if c.Command != "" {
		tree := evidence.Tree(s)
		c.remember(func(m *memo) { m.Call, m.Tree = c.Call, tree })
	}
	c.recall(ctx, s, pathsOf(edits))
	c.UnderWay.begin(c.Event, s, pathsOf(edits))
	return c.tell(ctx, s, topics)
}

// judge returns why some edits must not be made, or else what the agent should know of their files.
func (c handling) judge(ctx context.Context, s *index.Snapshot, edits []Edit) (refusal string, _ []topic) {
	const refused = "corbel refused this edit, and nothing was written. "
	paths := pathsOf(edits)
	r, _ := c.bound(ctx) // the rules hold even where the records are out of reach
	if r != nil && r.ReviewPlan {
		return refused + fmt.Sprintf("A person reviews the plan of run:%s before any edit. Next: %s.", r.ID, r.Next()), nil
	}
	if r != nil && r.Goal.OutOfTime() {
		return refused + fmt.Sprintf("The time of the goal run:%s is used up. Next: %s.", r.ID, r.Next()), nil
	}
	outside := outsideOf(s, r, paths)
	if outside.notices != nil && r.Boundary.Firm {
		return refused + outside.String(), nil
	}
	if name := c.rewritesMemory(ctx, s, paths); name != "" {
		return refused + name + " is shared memory, which a person approves. Ask with the tool `memory`: add with share, update or delete.", nil
	}
	declared := slices.ContainsFunc(paths, store.InDir)
	if !declared && len(plan.Of(s).Rules.Sound) == 0 {
		return "", []topic{outside, attachedTo(r, c.Session)}
	}
	after, moved := foresee(s, edits)
	if protected := protectedIn(s, after); protected.notices != nil {
		return refused + protected.String(), nil
	}
	mended := c.remember(nil).Mended
	failing := slices.DeleteFunc(added(s, after, moved), func(v rule.Violation) bool {
		// What a new file lacks, such as its test, may come with the next edit.
		lacks := strings.HasPrefix(plan.Of(after).Rules.Get(v.Rule).Check, "required-") && s.File(v.Path) == nil
		return !v.Fails() || lacks || slices.Contains(mended, v.ID)
	})
	if len(failing) > 0 {
		return refused + c.violations(after, "It would add these violations:", failing).String() +
			"\nReach your aim in a way that the rule allows; `inspect rule:" + failing[0].Rule + "` shows all of it. " +
			"If the rule is wrong, tell the person or `propose` a change. The same edit through the shell fails `corbel check`.", nil
	}
	c.noteMended(s, after)
	return "", []topic{outside, attachedTo(r, c.Session), c.guidance(after, paths)}
}

// noteMended lets the agent undo an edit that takes away a violation which it did not make.
func (c handling) noteMended(before, after *index.Snapshot) {
	gone := added(after, before, nil)
	if len(gone) == 0 {
		return
	}
	c.remember(func(m *memo) {
		for _, v := range gone {
			if !slices.Contains(m.Told, violationKey+v.ID) && !slices.Contains(m.Mended, v.ID) {
				m.Mended = append(m.Mended, v.ID)
			}
		}
	})
}

// guidance has the rules that bear on some files.
func (c handling) guidance(s *index.Snapshot, paths []string) topic {
	var ids []index.ID
	for _, name := range paths {
		if id, ok := s.ID(name); ok {
			ids = append(ids, id)
		}
	}
	if ids == nil {
		return topic{}
	}
	t := topic{heading: "these rules apply to " + s.Files[ids[0]].Path, shownBy: "`context`"}
	if len(ids) > 1 {
		t.heading += " or the other files of this edit"
	}
	t.heading += ":"
	for _, r := range rule.For(s, ids, nil) {
		t.notices = append(t.notices, notice{"rule " + r.ID, c.Describe(s, r)})
	}
	return t
}

// outsideOf has the paths that lie outside the boundary of a run, which may be nil.
func outsideOf(s *index.Snapshot, r *run.Run, paths []string) (t topic) {
	if r == nil {
		return t
	}
	for _, name := range paths {
		if !r.Boundary.Allows(s, name) {
			t.notices = append(t.notices, notice{"outside " + r.ID + " " + name, name})
		}
	}
	t.heading = fmt.Sprintf("These files lie outside the boundary of run:%s. Edit them only if the task needs it:", r.ID)
	if t.shownBy = "`diff`"; r.Boundary.Firm {
		t.heading = fmt.Sprintf("These files lie outside the boundary that a person set for run:%s, which `inspect run:%[1]s` shows. "+
			"Leave them as they were, or ask for a wider boundary with a new plan through `run`:", r.ID)
	}
	return t
}

func protectedIn(before, after *index.Snapshot) topic {
	t := topic{heading: "Only a person makes these changes. Leave the files as they were, and ask with `propose`:", shownBy: "`verify`"}
	for _, f := range guard.Protected(before, after) {
		t.notices = append(t.notices, notice{"protected " + f.ID, f.Path + ": " + f.Message})
	}
	return t
}
