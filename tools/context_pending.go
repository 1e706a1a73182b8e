package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"corbel/engine/graph"
	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/pack"
	"corbel/engine/plan"
	"corbel/engine/proposal"
	"corbel/engine/rank"
)

// packPending is a pack's share of the pending changes.
type packPending struct {
	lists.Part[proposal.Change]
	section *pack.Section
}

// pendingFor adds the pending changes of the nodes that were asked for, that the task names, or
// that have the pack's leading files. It returns nil if there are none.
func (c *call) pendingFor(ctx context.Context, p *pack.Pack, task string, focus rank.Focus) *packPending {
	if len(plan.Of(c.Snapshot).Nodes.Sound) == 0 {
		return nil
	}
	changes, err := proposal.Changes(ctx, c.desk(), c.Snapshot)
	if err != nil {
		p.Gaps = append(p.Gaps, fmt.Sprintf("pending changes, as %v", err))
	}
	words := spaced(task)
	pending := &packPending{Part: c.pendingOf(changes, 20, func(id string) bool {
		record := plan.Of(c.Snapshot).Nodes.Get(id)
		return strings.Contains(words, spaced(id)) || strings.TrimSpace(spaced(record.Title)) != "" && strings.Contains(words, spaced(record.Title)) ||
			slices.Contains(focus.Nodes(), id) || c.leads(p, id)
	})}
	if pending.Total == 0 {
		return nil
	}
	pending.section = p.AddSection(len(pending.Items), func(shown int) string { return fmt.Sprint(pending.Items[:shown]) })
	return pending
}

// spaced gives the words of a text in lower case, each between spaces.
func spaced(text string) string {
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), " ") + " "
}

// leads reports whether a node of any flow covers one of a pack's leading files.
func (c *call) leads(p *pack.Pack, id string) bool {
	m, inLens := graph.Of(c.Snapshot), lens.Find(c.Snapshot, id)
	return slices.ContainsFunc(p.Nodes, func(owner pack.Node) bool {
		if inLens == nil {
			return m.Node(id) != nil && m.Node(id).Covers(m.Node(owner.ID))
		}
		return slices.ContainsFunc(owner.Owns, func(path string) bool {
			file, _ := c.ID(path)
			return inLens.Has(file)
		})
	})
}

// pendingOf picks the pending changes of the wanted nodes, and passes them through the gate.
func (c *call) pendingOf(changes []proposal.Change, limit int, wanted func(node string) bool) (pending lists.Part[proposal.Change]) {
	for _, change := range changes {
		if change.State != proposal.Pending || !wanted(change.Node) {
			continue
		}
		if pending.Total++; pending.Total <= limit {
			change.Why, change.Comment = c.screen(change.Why), c.screen(change.Comment)
			pending.Items = append(pending.Items, change)
		}
	}
	return pending
}

func (a *packPending) write(p *page) {
	if a == nil || a.section.Repeated {
		return
	}
	writeSection(p, "Pending changes, which a person has accepted; inspect a node for its scope and criteria:", a.Items[:a.section.Shown], func(p *page, c proposal.Change) {
		p.line("%s", c.Summary)
		if p.quote(c.Why); c.Comment != "" {
			p.line("  with the comment:")
			p.quote(c.Comment)
		}
	})
	p.cut(a.section.Shown, a.Total, "status lists the pending changes")
}
