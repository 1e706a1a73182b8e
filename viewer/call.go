package viewer

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/diagram"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/memory"
	"corbel/engine/run"
	"corbel/engine/search"
	"corbel/engine/store"
	"corbel/engine/todo"
	"corbel/engine/workspace"
)

// call is one request of a page, with the snapshot that answers it.
type call struct {
	*index.Snapshot
	ctx     context.Context
	request *http.Request
	viewer  *Viewer
	w       *workspace.Workspace
	paired  bool
	// knownTodos and knownMemory are nil until they are first needed.
	knownTodos  *todo.Set
	knownMemory *memory.Set
}

func (c *call) arg(name string) string { return c.request.URL.Query().Get(name) }

func (c *call) desk() approval.Desk { return c.viewer.host.Desk(c.w) }

func (c *call) keeper() run.Keeper {
	return run.Keeper{Desk: c.desk(), History: c.w.History, Shelf: c.w.Shelf}
}

// query returns the words that a list is narrowed to.
func (c *call) query() (string, error) {
	query := strings.TrimSpace(c.arg("q"))
	if len(query) > search.MaxQuery {
		return "", fmt.Errorf("a search takes up to %d bytes", search.MaxQuery)
	}
	return query, nil
}

// body decodes what the page has sent.
func (c *call) body(into any) error { return json.NewDecoder(c.request.Body).Decode(into) }

// exclusive carries out what prepare returns, as the only writer, on the files as they are by then.
func (c *call) exclusive(prepare func(*store.Tx, *index.Snapshot) (approval.Effect, error)) error {
	return c.desk().Exclusive(c.ctx, func(tx *store.Tx) error {
		now, err := c.w.Index.Snapshot(c.ctx)
		if err != nil {
			return err
		}
		effect, err := prepare(tx, now)
		if err != nil {
			return err
		}
		return c.desk().Apply(c.ctx, tx, effect)
	})
}

// refsOf names the nodes that exist among some ids.
func (c *call) refsOf(ids []string) []diagram.Ref {
	refs := []diagram.Ref{}
	for _, id := range ids {
		if n := diagram.Find(c.Snapshot, id); n != nil {
			refs = append(refs, n.Ref())
		}
	}
	return refs
}

// gone returns those of some paths that the checkout no longer has.
func (c *call) gone(paths []string) []string {
	return lists.Keep(paths, func(path string) bool { return c.File(path) == nil })
}
