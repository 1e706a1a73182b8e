package tools

import (
	"context"
	"crypto/rand"
	"strings"

	"corbel/engine/store"
)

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
		now, err := c.workspace.Index.Snapshot(ctx)
		if err != nil {
			return err
		}
		return work(c.at(now), tx)
	})
	return explainShutOut(err, "nothing was written", tool+" instead")
}
