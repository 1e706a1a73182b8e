package bench

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"corbel/engine/drive"
	"corbel/engine/git"
	"corbel/engine/store"
)

// MaxFile is the most bytes in a file of tasks.
const MaxFile = 8 << 20

// Suite is a file of tasks.
type Suite struct {
	Tasks []Task `json:"tasks"`
}

// Task is a piece of work whose result a command can judge.
type Task struct {
	Name string `json:"name"`
	// Commit is where the work starts, and Text is what the agent is asked.
	Commit string `json:"commit"`
	Text   string `json:"text"`
	// Setup runs before the agent, and Test after it. Each is a line of shell.
	Setup string `json:"setup,omitempty"`
	Test  string `json:"test"`
	// Expect has the files that the work should change.
	Expect []string `json:"expect"`
	// Tests are files that are put as the commit Solution has them once the agent has ended, so it neither sees nor weakens them.
	Solution string   `json:"solution,omitempty"`
	Tests    []string `json:"tests,omitempty"`
}

// Parse reads a file of tasks for a repository, and turns their revisions into commits.
func Parse(ctx context.Context, repo git.Repo, raw []byte) ([]Task, error) {
	if len(raw) > MaxFile {
		return nil, fmt.Errorf("it is over %d MB", MaxFile>>20)
	}
	var suite Suite
	if err := store.Decode(raw, &suite); err != nil {
		return nil, err
	} else if len(suite.Tasks) == 0 {
		return nil, errors.New(`it has no "tasks"`)
	}
	named := map[string]bool{}
	for i := range suite.Tasks {
		t := &suite.Tasks[i]
		if t.Name == "" {
			t.Name = fmt.Sprint("task-", i+1)
		}
		if named[t.Name] {
			return nil, fmt.Errorf("two tasks are called %q", t.Name)
		} else if err := t.settle(ctx, repo); err != nil {
			return nil, fmt.Errorf("task %q: %w", t.Name, err)
		}
		named[t.Name] = true
	}
	return suite.Tasks, nil
}

func (t *Task) settle(ctx context.Context, repo git.Repo) (err error) {
	plain, _ := regexp.MatchString(`^[\pL\pN][\pL\pN ._-]{0,79}$`, t.Name) // the pattern is valid
	switch {
	case !plain:
		return errors.New("a name has up to 80 letters, digits, spaces, dots, dashes and underscores")
	case strings.TrimSpace(t.Commit) == "":
		return errors.New("commit must say where the work starts")
	case strings.TrimSpace(t.Text) == "" || len(t.Text) > drive.MaxText:
		return fmt.Errorf("text must say what is to be done, in up to %d bytes", drive.MaxText)
	case strings.TrimSpace(t.Test) == "":
		return errors.New("test must be the command that judges it")
	case len(t.Expect) == 0:
		return errors.New("expect must list the files that it should change")
	case len(t.Tests) > 0 && t.Solution == "":
		return errors.New("tests needs solution, the commit that has them")
	}
	for _, list := range [][]string{t.Expect, t.Tests} {
		for i, name := range list {
			if list[i] = path.Clean(name); !filepath.IsLocal(name) || list[i] == "." || strings.Contains(name, `\`) || slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git") {
				return fmt.Errorf("%q is not a path from the repository's root, with / between its folders", name)
			}
		}
	}
	if t.Commit, err = resolve(ctx, repo, t.Commit); err != nil {
		return err
	} else if err := t.checkExpect(ctx, repo); err != nil || t.Solution == "" {
		return err
	}
	if t.Solution, err = resolve(ctx, repo, t.Solution); err != nil {
		return err
	}
	files, err := repo.Tree(ctx, t.Solution)
	if i := slices.IndexFunc(t.Tests, func(name string) bool { return !files[name].Regular() }); err == nil && i >= 0 {
		return fmt.Errorf("the solution has no file %q", t.Tests[i])
	}
	return err
}

// checkExpect refuses a folder or a glob, which would make each changed file count as wrong. Brackets are common in the names of routes.
func (t *Task) checkExpect(ctx context.Context, repo git.Repo) error {
	files, err := repo.Tree(ctx, t.Commit)
	if err != nil {
		return err
	}
	for _, name := range t.Expect {
		if _, exists := files[name]; exists {
			continue
		}
		for file := range files {
			if strings.Contains(name, "*") || strings.HasPrefix(file, name+"/") && !slices.Contains(t.Expect, file) {
				return fmt.Errorf("expect lists files one by one, and %q is a folder or a glob", name)
			}
		}
	}
	return nil
}

func resolve(ctx context.Context, repo git.Repo, revision string) (string, error) {
	commit, err := repo.Commit(ctx, revision)
	if err == nil && commit == "" {
		err = fmt.Errorf("this clone has no commit %q", revision)
	}
	return commit, err
}
