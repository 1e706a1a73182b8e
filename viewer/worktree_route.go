package viewer

import (
	"net/http"
	"path"

	"corbel/engine/git"
	"corbel/engine/workspace"
	"corbel/engine/worktree"
)

// holding has the routes that can be about a run, a request or a question of a worktree, each with the argument that names it.
var holding = map[string]string{
	"run": "id", "request": "id", "decide": "id", "answer": "id",
	"changes": "run", "patch": "run", "timeline": "run",
	"level": "request", "node": "request", "edge": "request",
}

// answering returns the checkout that answers a request: the link's own, or the worktree of one of its runs.
func (v *Viewer) answering(r *http.Request, checkout git.Repo) git.Repo {
	argument, holds := holding[path.Base(r.URL.Path)]
	if id := r.URL.Query().Get(argument); holds && id != "" && worktree.Possible(checkout) {
		_ = v.host.With(checkout, func(w *workspace.Workspace) error { // the request itself meets the same error
			checkout, _ = worktree.Holder(r.Context(), v.host.Desk(w), id)
			return nil
		})
	}
	return checkout
}
