package tools

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/store"
	"corbel/engine/workspace"
)

// call is what a tool works with.
type call struct {
	*index.Snapshot
	workspace *workspace.Workspace
	request   Request
}

// newCall takes a snapshot that shows every file that has been saved so far.
func newCall(ctx context.Context, w *workspace.Workspace, request Request) (*call, error) {
	s, err := w.Index.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return &call{s, w, request}, nil
}

// at returns the same call, reading another snapshot.
func (c *call) at(s *index.Snapshot) *call { return &call{s, c.workspace, c.request} }

// afresh returns the same call, reading the checkout as it is by now.
func (c *call) afresh(ctx context.Context) (*call, error) {
	return newCall(ctx, c.workspace, c.request)
}

// in returns the same call, made at the root of another checkout of the repository.
func (c *call) in(ctx context.Context, checkout git.Repo) (*call, error) {
	w, err := c.workspace.Other(checkout)
	if err != nil {
		return nil, err
	}
	request := c.request
	request.Dir = checkout.Root
	return newCall(ctx, w, request)
}

// moveTo makes this call one for another checkout, which its answer then names.
func (c *call) moveTo(ctx context.Context, checkout git.Repo) error {
	there, err := c.in(ctx, checkout)
	if err == nil {
		*c = *there
	}
	return err
}

// newID returns the id for what this call makes. It follows from the request's
// key, so a call that is made again finds what it made the first time.
func (c *call) newID() string {
	if len(c.request.Key) < store.IDLength {
		c.request.Key = rand.Text()
	}
	return strings.ToLower(c.request.Key[:store.IDLength])
}

// exclusive calls work as the only writer, with a snapshot that shows every earlier write.
// tool names the MCP tool that can do the same for a command that cannot reach the records.
func (c *call) exclusive(ctx context.Context, tool string, work func(*call, *store.Tx) error) error {
	err := c.desk().Exclusive(ctx, func(tx *store.Tx) error {
		now, err := c.afresh(ctx)
		if err != nil {
			return err
		}
		return work(now, tx)
	})
	return explainShutOut(err, "nothing was written", tool+" instead")
}

// deadline returns when a wait must end, so that the caller gets an answer before it gives up.
func (c *call) deadline(most time.Duration) time.Time {
	until := time.Now().Add(most)
	if last := c.request.Until.Add(-time.Second); !c.request.Until.IsZero() && last.Before(until) {
		return last
	}
	return until
}
