package bench

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"corbel/engine/drive"
	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/inventory/shell"
	"corbel/engine/lazy"
	"corbel/engine/privacy"
	"corbel/engine/store"
	"corbel/engine/trace"
)

const (
	// maxLooked is how many commits are looked through, and maxFiles the most that one may change.
	maxLooked = 2000
	maxFiles  = 20
	// minWords is the fewest in a message that says what was done.
	minWords = 4
	// triesEach is how many commits may be tried for each task that is asked for.
	triesEach = 5
)

// Mining says how to make tasks from a repository's history.
type Mining struct {
	Repo git.Repo
	// Gate keeps out the commits that touch files which it withholds.
	Gate *privacy.Gate
	// From is the revision to go back from.
	From  string
	Count int
	// Setup and Test are those of each task. In Test, {files} stands for the commit's tests, and {dirs} for their folders.
	Setup, Test string
	// Unchecked takes commits without running their tests. TestTime is the limit on one such run.
	Unchecked bool
	TestTime  time.Duration
	// Report, if set, is told what is going on.
	Report func(string)
}

// Mine makes up to Count tasks of the latest commits that changed both source and tests, and whose tests tell before from after.
// Finding none is an error.
func (m Mining) Mine(ctx context.Context) (tasks []Task, err error) {
	from, err := resolve(ctx, m.Repo, cmp.Or(m.From, "HEAD"))
	if err != nil {
		return nil, err
	}
	log, err := m.Repo.Run(ctx, "", "log", "-z", "--no-merges", "--min-parents=1", "--no-show-signature", "--encoding=UTF-8", "--format=%H %P%n%B", fmt.Sprint("--max-count=", maxLooked), from, "--")
	if err != nil {
		return nil, err
	}
	tried, last := 0, ""
	for entry := range strings.SplitSeq(log, "\x00") {
		if len(tasks) == m.Count || tried == triesEach*m.Count {
			break
		}
		task, fit, err := m.candidate(ctx, entry)
		if err != nil {
			return tasks, err
		} else if !fit {
			continue
		}
		why := ""
		if tried++; !m.Unchecked {
			report(m.Report, "Trying the tests of %s", task.Name)
			if why, err = flaw(ctx, m.Repo, task, m.TestTime); err != nil {
				return tasks, err
			}
		}
		if why == "" {
			tasks = append(tasks, task)
		} else {
			last = task.Name + ", as " + why
			report(m.Report, "Passing over %s", last)
		}
	}
	switch {
	case tried == 0:
		return nil, fmt.Errorf("none of the latest %d commits changes both source and tests, in up to %d files, with a message of %d words or more", maxLooked, maxFiles, minWords)
	case len(tasks) == 0:
		return nil, fmt.Errorf("no commit makes a task, of %d tried; the last was %s", tried, last)
	}
	return tasks, nil
}

// trailers are the lines of a message that name people or other commits.
var trailers = lazy.Regexp(`(?im)^([\w-]+-by|change-id|cc):.*$|^\(cherry picked from .*$`)

func (m Mining) candidate(ctx context.Context, entry string) (task Task, fit bool, err error) {
	commits, message, _ := strings.Cut(entry, "\n")
	commit, parent, _ := strings.Cut(commits, " ")
	message = strings.TrimSpace(trailers().ReplaceAllString(message, ""))
	if parent == "" || len(strings.Fields(message)) < minWords || strings.HasPrefix(message, "Revert ") {
		return task, false, nil
	}
	differences, err := m.Repo.Differences(ctx, parent, commit)
	if err != nil || len(differences) > maxFiles {
		return task, false, err
	}
	task = Task{Name: commit[:10], Commit: parent, Solution: commit, Text: trace.Clean(message, drive.MaxText), Setup: m.Setup}
	var files, dirs []string
	for _, d := range differences {
		switch role := index.RoleOf(d.Path); {
		case m.Gate.Withholds(d.Path):
			return task, false, nil
		case store.InDir(d.Path):
		case !forTests(d.Path):
			task.Expect, fit = append(task.Expect, d.Path), fit || role == index.Source
		case d.New.Regular():
			if task.Tests = append(task.Tests, d.Path); role == index.Test {
				files, dirs = append(files, shell.Quote("./"+d.Path)), append(dirs, shell.Quote("./"+strings.TrimPrefix(path.Dir("/"+d.Path), "/")))
			}
		}
	}
	slices.Sort(dirs)
	task.Test = strings.NewReplacer("{files}", strings.Join(files, " "), "{dirs}", strings.Join(slices.Compact(dirs), " ")).Replace(m.Test)
	return task, fit && files != nil, nil
}

func forTests(name string) bool {
	role := index.RoleOf(name)
	return role.ServesTests()
}
