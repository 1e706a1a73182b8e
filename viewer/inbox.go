package viewer

import (
	"cmp"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/diagram"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/note"
	"corbel/engine/plan"
	"corbel/engine/proposal"
	"corbel/engine/store"
	"corbel/engine/worktree"
)

type waitingRequest struct {
	ID          string    `json:"id"`
	Kind        string    `json:"kind"`
	Title       string    `json:"title"`
	Created     time.Time `json:"created"`
	Items       int       `json:"items"`
	Destructive bool      `json:"destructive"`
}

func (c *call) inbox() (any, error) {
	waiting, err := worktree.Waiting(c.ctx, c.desk())
	return map[string]any{
		"requests": lists.Map(waiting, func(r *approval.Request) waitingRequest {
			out := waitingRequest{r.ID, r.Kind, r.Title, r.Created, len(r.Items), false}
			for _, item := range r.Items {
				out.Destructive = out.Destructive || item.Destructive != ""
			}
			return out
		}),
		"questions": lists.Map(worktree.Questions(c.ctx, c.desk(), c.Snapshot, c.w.IndexOf), c.thread),
	}, err
}

type requestAnswer struct {
	approval.Request
	// Hash is what a decision on this must carry.
	Hash string `json:"hash"`
	// Focus has, for each item of a proposal, where it is drawn or null.
	Focus []*diagram.Focus `json:"focus"`
	// Run is the id of the run that asks, if one does.
	Run string `json:"run,omitempty"`
}

// showRequest is verbatim, as a person must see all of what they approve.
func (c *call) showRequest() (any, error) {
	r, err := c.desk().Get(c.ctx, c.arg("id"))
	if err != nil {
		return nil, err
	}
	a := requestAnswer{*r, r.Hash(), make([]*diagram.Focus, len(r.Items)), ""}
	if about := c.desk().Kinds[r.Kind].About; about != nil {
		a.Run = about(r).Run
	}
	if r.State == approval.Waiting && r.Kind == proposal.KindName {
		ops, after, err := proposal.Preview(c.Snapshot, r)
		if err != nil {
			return nil, err
		}
		a.Focus = lists.Map(ops, func(op plan.Op) *diagram.Focus { return focusOf(op, after, c.Snapshot) })
	}
	if a.Payload = nil; !c.paired {
		for i, item := range a.Items {
			if path := approval.NeverSent(c.Gate, item.Diff); path != "" {
				a.Items[i].Diff = "[withheld: " + path + " is a never-send file]"
			}
		}
	}
	return verbatim{a}, nil
}

func focusOf(op plan.Op, snapshots ...*index.Snapshot) *diagram.Focus {
	switch op.Type {
	case "node":
		return diagram.FocusOn(op.ID, "", snapshots...)
	case "edge":
		return diagram.FocusOn(op.ID, op.To, snapshots...)
	case "flow":
		return &diagram.Focus{Flow: op.ID}
	}
	return nil
}

func (c *call) decide() (any, error) {
	var decision approval.Decision
	if err := c.body(&decision); err != nil {
		return nil, err
	}
	decision.By = approval.Viewer
	_, err := c.desk().Decide(c.ctx, c.arg("id"), decision)
	return struct{}{}, err
}

// answer replies to a question in the name that git knows the person by.
func (c *call) answer() (any, error) {
	var in struct{ Text string }
	if err := c.body(&in); err != nil {
		return nil, err
	}
	name, _ := c.Repo.Run(c.ctx, "", "config", "user.name") // it may be unset
	person := note.Actor{Person: cmp.Or(strings.TrimSpace(name), "person")}
	draft := note.Draft{ID: store.NewID(), ReplyTo: c.arg("id"), Kind: note.Answer, Text: in.Text}
	return struct{}{}, c.w.Records.Exclusive(c.ctx, func(tx *store.Tx) error {
		now, err := c.w.Index.Snapshot(c.ctx)
		if err != nil {
			return err
		}
		writes, err := person.Add(now, draft, time.Now())
		if err != nil {
			return err
		}
		return person.Commit(tx, now, writes, "", note.Answer, draft)
	})
}
