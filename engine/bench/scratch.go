package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"corbel/engine/git"
	"corbel/engine/history"
	"corbel/engine/process"
	"corbel/engine/store"
	"corbel/engine/trace"
)

// UsualTestTime is the limit on a task's setup, and on its test, if none is given.
const UsualTestTime = 10 * time.Minute

// scratch is a throw-away repository at a commit. It is no worktree, in which an agent could read the solution from the later history.
type scratch struct {
	git.Repo
	origin git.Repo
	task   Task
	limit  time.Duration
	// base is the commit of the files as the agent finds them.
	base string
}

// errSetup is the cause of an error that is one task's own.
var errSetup = errors.New("its setup failed")

// visit calls work with a new scratch repository, in which the task's setup has run, and then deletes that.
func visit(ctx context.Context, origin git.Repo, task Task, commit string, limit time.Duration, work func(*scratch) error) error {
	top, err := os.MkdirTemp("", "corbel-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(top)
	s := &scratch{origin: origin, task: task, limit: cmp.Or(limit, UsualTestTime)}
	if err := s.checkOut(ctx, filepath.Join(top, filepath.Base(origin.Root)), commit); err != nil {
		return fmt.Errorf("check out %.12s: %w", commit, err)
	}
	// Today's never-send files are never sent from an old commit either.
	if settings, err := settingsOf(origin); err == nil {
		if err := s.write(store.SettingsPath, string(settings), 0o644); err != nil {
			return err
		}
	}
	if task.Setup != "" {
		if passed, output, err := s.run(ctx, task.Setup); err != nil {
			return err
		} else if !passed {
			return fmt.Errorf("%w: %s", errSetup, output)
		}
	}
	return work(s)
}

func (s *scratch) checkOut(ctx context.Context, dir, commit string) error {
	format, err := s.origin.Run(ctx, "", "rev-parse", "--show-object-format")
	if err != nil {
		return err
	}
	if _, err := s.origin.Run(ctx, "", "init", "--quiet", "--template=", "--object-format="+strings.TrimSpace(format), "--", dir); err != nil {
		return err
	}
	if s.Repo, err = git.Discover(ctx, dir); err != nil {
		return err
	}
	for _, depth := range []int{history.Depth, 1} { // a partial clone may lack the older files
		if _, err = s.git(ctx, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--update-shallow", fmt.Sprint("--depth=", depth), "--", s.origin.CommonDir, commit); err == nil {
			_, err = s.git(ctx, "checkout", "--quiet", "-B", "main", commit)
			return err
		}
	}
	return fmt.Errorf("this clone cannot supply its files, as happens in a partial one: %w", err)
}

// git runs without the user's hooks, signing and upkeep.
func (s *scratch) git(ctx context.Context, args ...string) (string, error) {
	var options []string
	for _, setting := range []string{
		"core.hooksPath=/dev/null", "commit.gpgSign=false", "maintenance.auto=false", "gc.auto=0", "protocol.version=2", "protocol.file.allow=always",
		"user.name=corbel", "user.email=corbel@localhost",
	} {
		options = append(options, "-c", setting)
	}
	return s.Run(ctx, "", append(options, args...)...)
}

// write puts a file in the place of whatever is there.
func (s *scratch) write(name, text string, mode fs.FileMode) error {
	root, err := os.OpenRoot(s.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := errors.Join(root.MkdirAll(path.Dir(name), 0o755), root.RemoveAll(name)); err != nil {
		return err
	}
	return root.WriteFile(name, []byte(text), mode)
}

func settingsOf(repo git.Repo) ([]byte, error) {
	root, err := os.OpenRoot(repo.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return store.ReadFile(root, store.SettingsPath)
}

// instruct adds to the files that the clients read by themselves. Claude Code reads AGENTS.md only where there is no CLAUDE.md.
func (s *scratch) instruct(text string) error {
	root, err := os.OpenRoot(s.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range []string{"CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"} { // in this order, as the first may be a link to the last
		old, err := store.ReadFile(root, name)
		if name != "AGENTS.md" && (err != nil || strings.Contains(string(old), "@AGENTS.md")) {
			continue
		}
		if err := s.write(name, strings.TrimLeft(string(old)+"\n", "\n")+text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// freeze commits the files as they are, so that none is put down to the agent.
func (s *scratch) freeze(ctx context.Context) (err error) {
	if _, s.base, err = s.Head(ctx); err != nil {
		return err
	}
	if changed, err := s.changed(ctx); err != nil || len(changed) == 0 {
		return err
	}
	if _, err := s.git(ctx, "commit", "--quiet", "--message", "Set up"); err != nil {
		return err
	}
	_, s.base, err = s.Head(ctx)
	return err
}

// changed lists the files that differ from the base, whether or not the agent has committed them.
func (s *scratch) changed(ctx context.Context) ([]string, error) {
	if _, err := s.git(ctx, "add", "--all"); err != nil {
		return nil, err
	}
	names, err := s.git(ctx, "diff-index", "--cached", "--name-only", "--no-renames", "-z", s.base, "--")
	return git.SplitNUL(names), err
}

// test puts the task's own tests in place, and runs its command.
func (s *scratch) test(ctx context.Context) (passed bool, output string, err error) {
	files, err := s.origin.Tree(ctx, s.task.Solution)
	if err != nil {
		return false, "", err
	}
	var ids []string
	for _, name := range s.task.Tests {
		ids = append(ids, files[name].ID)
	}
	texts, err := s.origin.Blobs(ctx, ids)
	if err != nil {
		return false, "", err
	}
	for _, name := range s.task.Tests {
		mode := fs.FileMode(0o644)
		if files[name].Mode == "100755" {
			mode = 0o755
		}
		if err := s.write(name, texts[files[name].ID], mode); err != nil {
			return false, "", err
		}
	}
	return s.run(ctx, s.task.Test)
}

// run returns the end of a command's output, redacted.
func (s *scratch) run(ctx context.Context, line string) (passed bool, output string, err error) {
	const kept = 12
	result, err := process.Run(ctx, process.Spec{Argv: process.Shell(line), Dir: s.Root, Limit: s.limit})
	if err != nil || result.TimedOut {
		return false, "it took longer than " + s.limit.String(), err
	}
	lines := strings.Split(strings.TrimSpace(trace.Clean(result.Output, 2*len(result.Output)+100)), "\n")
	return result.Exit == 0, strings.TrimSpace(fmt.Sprintf("%s\nexit code %d", strings.Join(lines[max(0, len(lines)-kept):], "\n"), result.Exit)), nil
}

// flaw says why a task would prove nothing, or returns "". It must fail as it stands, and pass at its solution.
func flaw(ctx context.Context, origin git.Repo, task Task, limit time.Duration) (why string, err error) {
	err = visit(ctx, origin, task, task.Commit, limit, func(s *scratch) error {
		passed, _, err := s.test(ctx)
		if passed {
			why = "its test passes before any work is done"
		}
		return err
	})
	if err == nil && why == "" && task.Solution != "" {
		err = visit(ctx, origin, task, task.Solution, limit, func(s *scratch) error {
			passed, output, err := s.test(ctx)
			if !passed {
				why = "its test fails even at its solution: " + output
			}
			return err
		})
	}
	if errors.Is(err, errSetup) {
		return err.Error(), nil
	}
	return why, err
}
