package setup

import (
	"cmp"
	"context"

	"corbel/engine/executor"
	"corbel/engine/git"
)

// SessionVariables name the conversation of a client. An agent that another one starts must not pass for that one.
var SessionVariables = []string{"CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "CODEX_SESSION_ID"}

// SiteOf returns enough of a task's site to find the clients' settings.
func SiteOf(task executor.Task) *Site {
	repo, err := git.Discover(context.Background(), task.Dir)
	if err != nil { // the folder then stands alone
		repo = git.Repo{Root: task.Dir}
	}
	return &Site{Repo: repo, Main: mainOf(repo), Home: cmp.Or(task.Getenv("HOME"), task.Getenv("USERPROFILE")), getenv: task.Getenv}
}
