package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"corbel/engine/disk"
	"corbel/engine/hook"
	"corbel/integrations"
	"corbel/integrations/payload"
	"corbel/server/client"
)

const (
	// hookPatience leaves the process a quarter of a second to start and to end.
	hookPatience = 750 * time.Millisecond
	maxPayload   = 32 << 20
)

func (a *app) hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:       "hook " + strings.Join(integrations.Names(), "|"),
		Short:     "Answer the event on standard input, as a client's hook",
		GroupID:   groupSetup,
		ValidArgs: integrations.Names(),
	}
	misused := func(cmd *cobra.Command, err error) error {
		cmd.PrintErrln("corbel:", err)
		return quietExit(exitRefused) // with 2, a client would refuse its agent's every action
	}
	cmd.SetFlagErrorFunc(misused)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || !slices.Contains(cmd.ValidArgs, args[0]) {
			return misused(cmd, fmt.Errorf("hook takes one of %s", strings.Join(cmd.ValidArgs, ", ")))
		}
		h := &hookCall{dir: a.dir, dirGiven: cmd.Flags().Changed("directory"), deciding: append([]string{"off", "uninstall", hook.Unhook}, personalRunCommands...)}
		for _, other := range cmd.Root().Commands() {
			if other.GroupID == groupDecide {
				h.deciding = append(h.deciding, other.Name())
			}
		}
		if reply := h.run(cmd.Context(), args[0], cmd.InOrStdin()); reply != nil {
			_ = a.printJSON(reply) // the client has gone
		}
		return nil
	}
	return cmd
}

// hookCall is one run of a hook. Whatever goes wrong or takes too long, it lets the action through.
type hookCall struct {
	dir      string
	dirGiven bool
	// deciding has the commands that an agent must not run.
	deciding []string

	mu      sync.Mutex // guards the rest, which is read when the time is up
	dialect payload.Dialect
	event   hook.Event
	answer  hook.Answer
}

// run returns what to print, or nil. The process must then exit, as work may still be under way.
func (h *hookCall) run(ctx context.Context, name string, in io.Reader) any {
	patience, err := time.ParseDuration(os.Getenv("CORBEL_HOOK_TIMEOUT"))
	if err != nil || patience <= 0 {
		patience = hookPatience
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	h.dialect, h.event = integrations.ReadEvent(name, nil)
	go func() {
		defer cancel()
		defer func() { _ = recover() }()                      // a panic exits with 2, which is a refusal
		data, _ := io.ReadAll(io.LimitReader(in, maxPayload)) // a part is malformed
		dialect, event := integrations.ReadEvent(name, data)
		h.mu.Lock()
		h.dialect, h.event = dialect, event
		h.mu.Unlock()
		if event.Kind != "" {
			h.handle(ctx, dialect.Name, event)
		}
	}()
	<-ctx.Done()
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.dialect.Reply(h.event, h.answer)
}

func (h *hookCall) handle(ctx context.Context, name string, e hook.Event) {
	if h.dirGiven && !disk.IsFolder(e.Dir) || e.Dir == "" {
		e.Dir, _ = filepath.Abs(h.dir) // without it, no checkout is found
	}
	home, dir := checkoutOf(e.Locate(e.Dir)), e.Dir
	if len(e.Edits) > 0 && e.Command == "" { // it may be in another worktree
		if other := checkoutOf(e.Locate(e.Edits[0].Path)); other != "" && other != home {
			dir = other
		}
	}
	c := client.New(client.Options{Dir: dir, NoDaemon: client.DaemonForbidden()})
	defer c.Close() //nolint:errcheck // a cache that was not saved is built again
	repo, err := c.Repo(ctx)
	if err != nil || dir != e.Dir && !disk.IsFolder(repo.StateDir()) { // corbel has never been used there
		return
	}
	hook.Ran(repo, name, e.Name)
	hook.Announce(repo, e)
	if hook.Off(repo) {
		return
	}
	if refusal := hook.Overreach(repo, e, h.deciding); refusal != "" {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.answer.Refusal = refusal
	} else if e.Kind != hook.Before && e.Kind != hook.After || e.Edits != nil || e.Command != "" {
		_ = c.Hook(ctx, e, h) // a failure is silence
	}
}

// Write takes the answer.
func (h *hookCall) Write(data []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(data), json.Unmarshal(data, &h.answer)
}

// checkoutOf returns the nearest folder at or above an absolute path that has a .git, or "".
func checkoutOf(path string) string {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
			return path
		}
	}
	return ""
}
