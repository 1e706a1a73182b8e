// Package git finds a repository and asks the git program about it.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoRepository is the cause of Discover's error outside a working tree.
var ErrNoRepository = errors.New("not inside a git repository")

// Repo is one checkout. Its paths are absolute, with links resolved.
type Repo struct {
	// Root is the top of the working tree.
	Root string
	// GitDir holds this checkout's HEAD and index.
	GitDir string
	// CommonDir is shared by all the worktrees of the repository.
	CommonDir string
}

// StateDir is where corbel keeps what it never commits. It may not exist yet.
func (r Repo) StateDir() string { return filepath.Join(r.CommonDir, "corbel") }

// RelativeGitDir tells a checkout from the others of its repository, wherever that is moved: GitDir past CommonDir, which is "" for the main one.
func (r Repo) RelativeGitDir() string { return strings.TrimPrefix(r.GitDir, r.CommonDir) }

// Discover finds the checkout that holds dir. It refuses a home folder and the
// root of the file system, which are too large and too private to index.
func Discover(ctx context.Context, dir string) (Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Repo{}, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return Repo{}, fmt.Errorf("%s is not a folder", dir)
	}
	// A checkout can hold what looks like a bare repository, whose settings would name programs for git to run.
	out, err := Repo{Root: dir}.runWith(ctx, []string{"safe.bareRepository=explicit"}, nil, "", "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
	if err != nil {
		if text := err.Error(); strings.Contains(text, "not a git repository") || strings.Contains(text, "must be run in a work tree") || strings.Contains(text, "cannot use bare repository") {
			return Repo{}, fmt.Errorf("%s is %w; run corbel in a checkout, or name one with -C", dir, ErrNoRepository)
		}
		return Repo{}, err
	}
	paths := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	if len(paths) != 3 {
		return Repo{}, fmt.Errorf("cannot read git's description of %q; corbel needs git 2.31 or later, and a path without line breaks", dir)
	}
	for i := range paths {
		if paths[i], err = filepath.EvalSymlinks(paths[i]); err != nil {
			return Repo{}, err
		}
	}
	repo := Repo{Root: paths[0], GitDir: paths[1], CommonDir: paths[2]}
	if home, _ := os.UserHomeDir(); sameDir(repo.Root, home) || filepath.Dir(repo.Root) == repo.Root {
		return Repo{}, fmt.Errorf("the repository at %s is a home folder or the root of the file system; run corbel in a project's own repository", repo.Root)
	}
	return repo, nil
}

func sameDir(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// redirects would point git at another repository. Git sets them inside its own hooks.
var redirects = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}

// Run runs git in the checkout with the given standard input, and returns its
// output. The caller keeps text from users out of the options. A failure wraps
// the *exec.ExitError.
func (r Repo) Run(ctx context.Context, stdin string, args ...string) (string, error) {
	return r.runWith(ctx, nil, nil, stdin, args...)
}

// runWith is Run with more of git's settings, and more of the environment.
func (r Repo) runWith(ctx context.Context, settings, env []string, stdin string, args ...string) (string, error) {
	cmd := r.command(ctx, settings, env, stdin, args...)
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.String(), nil
}

func (r Repo) command(ctx context.Context, settings, env []string, stdin string, args ...string) *exec.Cmd {
	// A file system monitor is a program from the repository's settings, and may answer from an old state.
	options := []string{"--no-optional-locks", "-c", "core.fsmonitor=false"}
	for _, setting := range settings {
		options = append(options, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir = r.Root
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(redirects, name)
	}), "LC_ALL=C", "GIT_NO_LAZY_FETCH=1") // a partial clone would go to the network
	cmd.Env = append(cmd.Env, "GIT_FLUSH=0") // or git writes, and wakes this process, once for each commit
	cmd.Env = append(cmd.Env, env...)
	if stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	return cmd
}

// lookUp runs a command for which exit status 1 means "none".
func (r Repo) lookUp(ctx context.Context, stdin string, args ...string) (string, error) {
	out, err := r.Run(ctx, stdin, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return strings.TrimSuffix(out, "\n"), err
}

// SplitNUL returns the items of what git printed under -z.
func SplitNUL(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

func joinNUL(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return strings.Join(items, "\x00") + "\x00"
}
