package session

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/run"
	"corbel/engine/store"
	"corbel/engine/timeline"
	"corbel/engine/todo"
)

const (
	// maxRead is how many of a session's latest events a summary is composed from, so that it takes no longer with a long one.
	maxRead = 400
	// maxNamed is the most files, runs or decisions that it names, and maxQuoted the most bytes that it takes from one.
	maxNamed  = 5
	maxQuoted = 160
)

// compose fills in what the timeline knows of a session.
func compose(tx *store.Tx, at *index.Snapshot, s *Session) error {
	repo := at.Repo
	page, err := timeline.Browse(tx, repo, timeline.Query{Session: s.ID, Limit: maxRead, Everywhere: true})
	if err != nil {
		return err
	}
	all := tallyOf(page, time.Time{})
	if s.Files, s.Targets = all.files, all.targets; len(page.Events) > 0 && page.Events[0].At.After(s.Seen) {
		s.Seen = page.Events[0].At
	}
	for _, id := range slices.Backward(all.runs) {
		s.Runs = lists.AppendNew(s.Runs, id)
	}
	if !s.Summary.At.IsZero() {
		s.Summary.Later = tallyOf(page, s.Summary.At).changes()
		return nil
	}
	s.Summary.Composed = true
	var done []string
	for _, id := range slices.Backward(s.Runs[max(0, len(s.Runs)-maxNamed):]) {
		r, err := run.Stored(tx, repo, id)
		if err != nil {
			return err
		} else if r == nil { // it is another worktree's
			continue
		}
		if r.Todo != "" { // its words are the todo's, which may be hidden by now
			r.Task = ""
			if e, _ := todo.One(tx, at, r.Todo); e != nil {
				r.Task = "todo:" + e.ID() + ", " + at.Gate.Redact(e.Record.Name())
			}
		}
		if done = append(done, describeRun(r)); !r.Finished() && s.Summary.Next == "" {
			s.Summary.Next = fmt.Sprintf("In run:%s, %s.", id, r.Next())
		}
	}
	s.Summary.Done = sentences(append(done, all.changes(), all.checks())...)
	if s.Summary.Next == "" && all.test != nil && all.test.Failed {
		s.Summary.Next = "Its last test failed."
	}
	s.Summary.Decided, err = decisions(tx, repo, s)
	return err
}

func describeRun(r *run.Run) string {
	state := "is unfinished"
	if r.State == run.Cancelled {
		state = "was cancelled"
	} else if r.Finished() {
		state = string(r.State)
	}
	if r.Task == "" {
		return fmt.Sprintf("run:%s %s.", r.ID, state)
	}
	return fmt.Sprintf("run:%s %s (%s).", r.ID, state, phrase.Line(r.Task, maxQuoted))
}

// decisions gives what a person said to requests while the session lasted.
func decisions(tx *store.Tx, repo git.Repo, s *Session) (string, error) {
	page, err := timeline.Browse(tx, repo, timeline.Query{Kind: timeline.Decision, Since: s.Started, Until: s.Seen.Add(time.Millisecond), Limit: 4 * maxNamed})
	var said []string
	for _, e := range page.Events {
		if len(said) < maxNamed && (strings.HasPrefix(e.Summary, "approved") || strings.HasPrefix(e.Summary, "rejected")) {
			said = append(said, "The person "+strings.TrimSuffix(phrase.Cut(e.Summary, maxQuoted), ".")+".")
		}
	}
	return sentences(said...), err
}

// tally is what some of a session's events add up to. Its lists have the latest first.
type tally struct {
	files, runs, targets []string
	commands             int
	// test is the latest, or nil.
	test *timeline.Event
	// partial is set if there are events or paths that were not read.
	partial bool
}

func tallyOf(page timeline.Page, after time.Time) tally {
	t, seen := tally{partial: page.Next != ""}, map[string]bool{}
	add := func(list *[]string, kind, name string) {
		if name != "" && !seen[kind+name] {
			seen[kind+name], *list = true, append(*list, name)
		}
	}
	for i, e := range page.Events {
		if !e.At.After(after) {
			t.partial = false
			break
		}
		for _, name := range changedBy(e) {
			add(&t.files, "file ", name)
			t.partial = t.partial || e.MorePaths > 0
		}
		if e.Kind != timeline.Run || !strings.HasPrefix(e.Summary, "paused") { // a session also pauses another's run
			add(&t.runs, "run ", e.Run)
		}
		if strings.HasPrefix(e.Target, "todo:") || strings.HasPrefix(e.Target, "memory:") {
			add(&t.targets, "target ", e.Target)
		}
		if e.Kind == timeline.Command {
			t.commands++
		} else if e.Kind == timeline.Test && t.test == nil {
			t.test = &page.Events[i]
		}
	}
	return t
}

// changedBy returns the files that an event changed. It leaves out those of todos and memories, which may be hidden by now.
func changedBy(e timeline.Event) []string {
	if e.Kind != timeline.Command && (e.Kind != timeline.Edit || e.Failed) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(e.Paths), func(name string) bool {
		return strings.HasPrefix(name, store.Dir+"/todos/") || strings.HasPrefix(name, store.Dir+"/memory/")
	})
}

func (t tally) changes() string {
	switch n := len(t.files); {
	case n == 0:
		return ""
	case n > maxNamed:
		return fmt.Sprintf("Changed %s and %s.", strings.Join(t.files[:maxNamed], ", "), t.count(n-maxNamed, "more file"))
	case t.partial:
		return "Changed " + strings.Join(t.files, ", ") + " and perhaps more."
	}
	return "Changed " + strings.Join(t.files, ", ") + "."
}

func (t tally) checks() string {
	switch {
	case t.test != nil:
		return "Last test: " + strings.TrimSuffix(phrase.Cut(t.test.Summary, maxQuoted), ".") + "."
	case t.commands > 0:
		return "Ran " + t.count(t.commands, "command") + "."
	}
	return ""
}

func (t tally) count(n int, noun string) string {
	if t.partial {
		return "at least " + phrase.Count(n, noun)
	}
	return phrase.Count(n, noun)
}

func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(one string) bool { return one == "" }), " ")
}
