package run

import (
	"context"
	"maps"
	"slices"

	"corbel/engine/approval"
	"corbel/engine/evidence"
	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/plan"
	"corbel/engine/proposal"
	"corbel/engine/signal"
	"corbel/engine/store"
)

// The stages of a node that are local.
const (
	Working       = "working"
	Draft         = "draft"
	DraftRejected = "draft-rejected"
)

// Standing is what runs have made of one node.
type Standing struct {
	Node string `json:"node"`
	// Stage is empty where the node's record decides.
	Stage string `json:"stage,omitempty"`
	Run   string `json:"run"`
	// Comment is that of the person who rejected the draft.
	Comment string `json:"comment,omitempty"`
	// Reasons has, by its text, why each criterion without a check holds. Unmet lists those that have no reason.
	Reasons map[string]string `json:"reasons,omitempty"`
	Unmet   []string          `json:"unmet,omitempty"`
}

// Standings is what runs add to the plan.
type Standings struct {
	Nodes map[string]Standing
	// Verified says that the code, as it is now, has passed verify.
	Verified bool
}

func standingKey(repo git.Repo, node string) string { return approval.Key(repo, "standing", node) }
func verifiedKey(repo git.Repo) string              { return approval.Key(repo, "verified", "") }

// Standings reads them for a snapshot's plan.
func (k Keeper) Standings(ctx context.Context, s *index.Snapshot) (all Standings, err error) {
	all.Nodes = map[string]Standing{}
	err = k.view(ctx, func(l *ledger) error {
		stored, err := store.Scan[Standing](l.tx, standingKey(l.repo, ""))
		if err != nil {
			return err
		}
		for _, st := range stored {
			if n := plan.Of(s).Nodes.Get(st.Node); n != nil {
				st.Unmet = slices.DeleteFunc(st.Unmet, func(text string) bool {
					return !slices.ContainsFunc(n.Criteria, func(c plan.Criterion) bool { return c.Text == text && c.Check == "" })
				})
				if n.Stage != plan.PlanApproved {
					st.Stage, st.Comment = "", ""
				}
				all.Nodes[st.Node] = st
			}
		}
		for _, r := range l.runs {
			for _, id := range r.Nodes {
				if st := all.Nodes[id]; r.Turn.Branch == l.branch {
					st.Node, st.Stage, st.Run = id, Working, r.ID
					all.Nodes[id] = st
				}
			}
		}
		var tree string
		found, err := l.tx.Get(verifiedKey(l.repo), &tree)
		all.Verified = found && tree == evidence.Tree(s)
		return err
	})
	return all, err
}

// Local gives what signals need, with the pending changes of each node.
func (all Standings) Local(pending map[string][]proposal.Change) signal.Local {
	local := signal.Local{Pending: slices.Sorted(maps.Keys(pending)), Stages: map[string]string{}, Verified: all.Verified}
	for _, id := range slices.Sorted(maps.Keys(all.Nodes)) {
		if local.Stages[id] = all.Nodes[id].Stage; len(all.Nodes[id].Unmet) > 0 {
			local.Unmet = append(local.Unmet, id)
		}
	}
	return local
}

// built lists the run's nodes that were only planned, and now have code.
func built(s *index.Snapshot, r *Run) (ids []string) {
	for _, n := range declared(s, r.Nodes) {
		if files, _ := lens.Checker(s).Files(n.ID); n.Stage == plan.PlanApproved && (len(files) > 0 || n.Scope == nil) {
			ids = append(ids, n.ID)
		}
	}
	return ids
}

// settleNodes stores the standing of a verified run's nodes, and asks a person to accept those that are drafts.
func (w *work) settleNodes(r *Run, named []*plan.Node) error {
	drafts, all := built(w.s, r), r.Criteria(w.s)
	var items []approval.Item
	for _, n := range named {
		var earlier Standing
		if _, err := w.tx.Get(standingKey(w.repo, n.ID), &earlier); err != nil {
			return err
		}
		st, item := Standing{Node: n.ID, Run: r.ID, Reasons: map[string]string{}}, approval.Item{Summary: "accept node " + n.ID + " as built"}
		for _, c := range all {
			if c.Reason == "" {
				c.Reason = earlier.Reasons[c.Text]
			}
			switch {
			case c.Node != n.ID:
			case c.Check != "":
				item.Why += "Its check passed: " + c.Text + "\n"
			case c.Reason != "":
				st.Reasons[c.Text], item.Why = c.Reason, item.Why+"Not checked: "+c.Text+". The agent's reason: "+c.Reason+"\n"
			default:
				st.Unmet, r.Outcome.Unmet, item.Why = append(st.Unmet, c.Text), append(r.Outcome.Unmet, c), item.Why+"Not shown at all: "+c.Text+"\n"
			}
		}
		if slices.Contains(drafts, n.ID) {
			st.Stage, items = Draft, append(items, item)
		}
		if w.records[standingKey(w.repo, n.ID)] = st; st.Stage == "" && n.Criteria == nil {
			w.records[standingKey(w.repo, n.ID)] = nil
		}
	}
	if items == nil {
		return nil
	}
	a := asked{Each: drafts}
	if err := showDrafts(w.s, a, items); err != nil {
		return err
	}
	return w.ask(r, draftReview, "Drafts of run "+r.ID, a, items...)
}

// approve returns the write that takes a node from its plan's approval to its own.
func approve(s *index.Snapshot, id string) (store.Write, error) {
	n := *plan.Of(s).Nodes.Get(id)
	n.Stage = ""
	return plan.Save(s, &n)
}

func showDrafts(s *index.Snapshot, a asked, items []approval.Item) error {
	for i, id := range a.Each {
		if n := plan.Of(s).Nodes.Get(id); n == nil || n.Stage != plan.PlanApproved {
			items[i].Stale = "it is no longer a draft"
			continue
		}
		write, err := approve(s, id)
		if items[i].Diff = approval.Diff(write); err != nil {
			return err
		}
	}
	return nil
}

func decideDrafts(w *work, _ *Run, d *decision) error {
	for i, id := range d.Each {
		var st Standing
		if found, err := w.tx.Get(standingKey(w.repo, id), &st); err != nil {
			return err
		} else if !found || d.Items[i].Stale != "" {
			continue
		}
		if st.Stage, st.Comment = DraftRejected, d.Decision.Answers[i].Comment; st.Comment == "" {
			st.Comment = d.Decision.Comment
		}
		if d.accepted(i) {
			write, err := approve(w.s, id)
			if err != nil {
				return err
			}
			d.effect.Writes, st.Stage, st.Comment = append(d.effect.Writes, write), "", ""
		}
		w.records[standingKey(w.repo, id)] = st
	}
	return nil
}
