package tools

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"corbel/engine/approval"
	"corbel/engine/index"
	"corbel/engine/store"
	"corbel/engine/workspace"
	"corbel/engine/worktree"
)

// Deciding is what a person asks to see or decides. It is not a tool, and no tool
// leads to it. With nothing set, it lists the requests that wait.
type Deciding struct {
	// ID names a request to show, or with Decision to decide.
	ID       string             `json:"id,omitempty"`
	Decision *approval.Decision `json:"decision,omitempty"`
	// ForForm shows the request only if it may be put in a form in the chat.
	ForForm bool `json:"forForm,omitempty"`
	// Act names one of Acts to show, or with the Hash of what was shown to carry out.
	Act   string   `json:"act,omitempty"`
	Words []string `json:"words,omitempty"`
	Hash  string   `json:"hash,omitempty"`
	Look  *Look    `json:"look,omitempty"`
}

// ByForm reports whether the step is part of a form in the chat, which is all that an agent's process may send.
func (r Deciding) ByForm() bool {
	if r.Decision != nil {
		return r.Act == "" && r.Decision.By == approval.Form
	}
	return r.Act == "" && r.ForForm
}

// Docket is the answer to a Deciding. It is for a person, so it has not passed the privacy gate.
type Docket struct {
	Requests []*approval.Request `json:"requests"`
	// Changed says that nothing was decided, as the request is no longer as it was shown.
	Changed bool `json:"changed,omitempty"`
	// Made names the record that an act has added, such as memory:ID.
	Made string `json:"made,omitempty"`
	// Sight answers a Look.
	Sight *Sight `json:"sight,omitempty"`
}

// Do carries out the step.
func (r Deciding) Do(ctx context.Context, w *workspace.Workspace, request Request) (Docket, error) {
	c, err := newCall(ctx, w, request)
	if err != nil {
		return Docket{}, err
	}
	var one *approval.Request
	switch {
	case r.Act != "":
		one, err = c.enact(ctx, r, approval.Terminal)
	case r.Decision != nil:
		one, err = c.desk().Decide(ctx, requestID(r.ID), *r.Decision)
	case r.ForForm:
		one, err = c.forForm(ctx, requestID(r.ID))
	case r.Look != nil:
		sight, err := c.look(ctx, *r.Look)
		return Docket{Sight: sight}, err
	case r.ID != "":
		one, err = c.desk().Get(ctx, requestID(r.ID))
	default:
		waiting, err := worktree.Waiting(ctx, c.desk())
		return Docket{Requests: waiting}, err
	}
	if errors.Is(err, approval.ErrChanged) {
		return Docket{Changed: true}, nil
	} else if err != nil || one == nil {
		return Docket{}, err
	}
	return Docket{Requests: []*approval.Request{one}, Made: c.made(r)}, nil
}

// forForm returns nil unless the form is on, and the client may see all that the person must.
func (c *call) forForm(ctx context.Context, id string) (*approval.Request, error) {
	if on, err := c.desk().FormOn(ctx); !on {
		return nil, err
	}
	r, err := c.desk().Get(ctx, id)
	if err != nil || r.State != approval.Waiting || r.Moot() || c.screen(r.Title) != r.Title ||
		slices.ContainsFunc(r.Items, func(item approval.Item) bool { return c.screenDiff(item.Diff) != item.Diff }) {
		return nil, err
	}
	return r, nil
}

// Enact is the Deciding of one of Acts, for a paired browser.
func Enact(ctx context.Context, w *workspace.Workspace, name string, words []string, hash string) (*approval.Request, error) {
	c, err := newCall(ctx, w, Request{})
	if err != nil {
		return nil, err
	}
	return c.enact(ctx, Deciding{Act: name, Words: words, Hash: hash}, approval.Viewer)
}

func (c *call) enact(ctx context.Context, r Deciding, by approval.Channel) (*approval.Request, error) {
	i := slices.IndexFunc(Acts, func(act Act) bool { return act.Name == r.Act })
	if i < 0 {
		return nil, c.unknownStep(r.Act)
	}
	prepare := func(tx *store.Tx, s *index.Snapshot) (*approval.Request, approval.Effect, error) {
		summary, effect, err := Acts[i].prepare(ctx, c.at(s), tx, r.Words)
		effect.Writes = slices.DeleteFunc(effect.Writes, func(w store.Write) bool { return w.Due(w.After) })
		request := &approval.Request{Kind: r.Act, Title: summary}
		if len(effect.Writes)+len(effect.Records)+len(effect.First)+len(effect.Last) > 0 {
			request.Items = []approval.Item{{Summary: summary, Diff: cmp.Or(effect.Shown, approval.Diff(effect.Writes...))}}
		}
		return request, effect, err
	}
	if r.Hash != "" {
		done, err := c.desk().Enact(ctx, c.newID(), r.Hash, by, prepare)
		if err == nil && Acts[i].finish != nil {
			err = Acts[i].finish(ctx, c, r.Words, done.Decision.At)
		}
		return done, err
	}
	var request *approval.Request
	err := c.desk().View(ctx, func(tx *store.Tx) (err error) {
		request, _, err = prepare(tx, c.Snapshot)
		return err
	})
	return request, err
}
