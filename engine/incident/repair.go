package incident

import (
	"fmt"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/memory"
	"corbel/engine/phrase"
	"corbel/engine/store"
	"corbel/engine/todo"
)

const (
	// maxBugs is the most that one run repairs.
	maxBugs = 10
	// maxBrief is the most bytes of the bugs' texts that a run is given, in all.
	maxBrief = 12_000
	// repairTask is the task of a run that repairs the open bugs.
	repairTask = "bugs"
)

// Task returns the task of a run that repairs some bugs or, given none, the open ones.
func Task(ids ...string) string {
	return strings.TrimSuffix(repairTask+":"+strings.Join(ids, ","), ":")
}

// Named is the reverse of Task.
func Named(task string) (ids []string, isRepair bool) {
	task = strings.ToLower(strings.TrimSpace(task))
	list, isList := strings.CutPrefix(task, repairTask+":")
	if !isList {
		return nil, task == repairTask
	}
	for name := range strings.SplitSeq(list, ",") {
		if len(strings.Fields(name)) != 1 { // it is a sentence
			return nil, false
		} else if id := todo.ID(name); !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, true
}

// Bug is an open bug, with what its text says of the failure.
type Bug struct {
	*todo.Entry
	Trace Trace
	// Ours says that corbel opened it.
	Ours bool
}

// Examine maps the stack trace in a bug's text.
func Examine(tx *store.Tx, s *index.Snapshot, e *todo.Entry) (Bug, error) {
	r, err := Of(tx, e.ID())
	return Bug{e, Read(s, r.Dir, e.Record.Description()), r.Todo != ""}, err
}

// Gather returns the bugs of some ids or, given none, the best of those that can be started and that a change to the code could repair.
func Gather(tx *store.Tx, s *index.Snapshot, set *todo.Set, ids []string) (bugs []Bug, _ error) {
	if len(ids) > maxBugs {
		return nil, fmt.Errorf("a run repairs up to %d bugs", maxBugs)
	}
	var entries []*todo.Entry
	for _, id := range ids {
		e, err := todo.Find(set, id)
		if err != nil {
			return nil, err
		} else if e.Record.Kind != todo.Bug {
			return nil, fmt.Errorf("todo %s is no bug; open its run with todo start", e.ID())
		}
		entries = append(entries, e)
	}
	if ids == nil {
		for _, e := range todo.Startable(tx, set) {
			if r, err := Of(tx, e.ID()); err != nil {
				return nil, err
			} else if e.Record.Kind == todo.Bug && !r.Outside && len(entries) < maxBugs {
				entries = append(entries, e)
			}
		}
	}
	if entries == nil {
		return nil, phrase.Errorf(todo.ErrRefused, "no bug in the code is ready, unblocked and unclaimed; todo list shows the others")
	}
	for _, e := range entries {
		bug, err := Examine(tx, s, e)
		if err != nil {
			return nil, err
		}
		bugs = append(bugs, bug)
	}
	return bugs, nil
}

// Nodes returns those that the bugs name, and those in which their traces end.
func Nodes(s *index.Snapshot, bugs []Bug) (ids []string) {
	for _, bug := range bugs {
		if ids = append(ids, bug.Record.NodeIDs(s)...); len(bug.Trace.Frames) > 0 {
			ids = append(ids, bug.Trace.Origin().Node)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Brief words the work of repairing some bugs. Both texts are redacted.
func Brief(s *index.Snapshot, bugs []Bug) (task, details string) {
	if task = fmt.Sprintf("Repair %d bugs", len(bugs)); len(bugs) == 1 {
		task = "Repair the bug: " + s.Gate.Redact(bugs[0].Record.Name())
	}
	details = "Make the smallest change that removes the cause, and add a test that fails without it."
	for _, bug := range bugs {
		text := bug.Record.Text
		if !bug.Ours && len(bug.Trace.Frames) > 0 {
			text = "It fails at " + bug.Trace.Origin().String() + ".\n" + text
		}
		if text = s.Gate.Redact(text); len(text) > maxBrief/len(bugs) {
			text = phrase.Cut(text, maxBrief/len(bugs)) + "\nFor the rest, inspect todo:" + bug.ID()
		}
		details += strings.TrimRight(fmt.Sprintf("\n\ntodo:%s: %s\n%s", bug.ID(), s.Gate.Redact(bug.Record.Name()), text), "\n")
	}
	return task, details
}

// Lesson words a known issue for a bug that a run has repaired by changing some files. plan is the run's, and may be empty.
func Lesson(s *index.Snapshot, bug Bug, files []string, plan string) memory.Edit {
	e := memory.Edit{Kind: memory.KnownIssue, Title: s.Gate.Redact(bug.Record.Name()), Dir: s.Repo.Root}
	for _, name := range files {
		switch f := s.File(name); {
		case f == nil || f.Skipped != "":
		case f.Role == index.Test && len(e.Tests) < memory.MaxNames:
			e.Tests = append(e.Tests, name)
		case (f.Role == index.Source || f.Role == index.Config) && len(e.Scope) < memory.MaxNames:
			e.Scope = append(e.Scope, name)
		}
	}
	var said []string
	if origin := bug.Trace.Origin(); origin.Path != "" { // its line has moved
		said = append(said, "It failed in "+strings.TrimSuffix(origin.Path+":"+origin.Symbol, ":")+".")
	}
	said = append(said, "The repair changed "+phrase.Cut(strings.Join(files, ", "), 400)+".")
	e.Text = strings.TrimSpace(strings.Join(said, " ") + "\n\n" + phrase.Cut(s.Gate.Redact(plan), 1000))
	return e
}
