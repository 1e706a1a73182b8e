// Package note keeps the remarks, questions and answers on nodes. Its changes need no
// approval: each function checks who asks, and returns the writes to apply.
package note

import (
	"cmp"
	"fmt"
	"slices"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/names"
	"corbel/engine/plan"
)

// The kinds of note.
const (
	Remark   = "remark"
	Question = "question"
	Answer   = "answer"
)

// Agent is the author of every note that a tool writes.
const Agent = "agent"

// Thread is a note that replies to none, with all that reply to it or to each other, the oldest first.
// The first note says whether the thread is resolved.
type Thread struct {
	*plan.Note
	Replies []*plan.Note
}

// Notes returns the first note and the replies.
func (t Thread) Notes() []*plan.Note { return append([]*plan.Note{t.Note}, t.Replies...) }

// IsPinned reports whether any of the thread's notes is pinned.
func (t Thread) IsPinned() bool {
	return slices.ContainsFunc(t.Notes(), func(n *plan.Note) bool { return n.Pinned })
}

// IsOpenQuestion reports whether the thread is a question that is not resolved, answered or not.
func (t Thread) IsOpenQuestion() bool { return t.Kind == Question && !t.Resolved }

// Answered reports whether some reply is an answer.
func (t Thread) Answered() bool {
	return slices.ContainsFunc(t.Replies, func(n *plan.Note) bool { return n.Kind == Answer })
}

// rank is lowest for what should be read first.
func (t Thread) rank() (rank int) {
	for _, behind := range []bool{t.Resolved, !t.IsPinned(), t.Priority != "high", t.Priority == "low", t.Kind != Question} {
		if rank *= 2; behind {
			rank++
		}
	}
	return rank
}

// Threads returns them all: the open, the pinned, the urgent and questions first, and then the oldest.
func Threads(s *index.Snapshot) (threads []Thread) {
	notes := plan.Of(s).Notes
	byAge := slices.Clone(notes.Sound)
	slices.SortStableFunc(byAge, func(a, b *plan.Note) int { return cmp.Compare(a.Created, b.Created) })
	replies := map[*plan.Note][]*plan.Note{}
	for _, n := range byAge {
		if first := firstOf(notes, n); first == n {
			threads = append(threads, Thread{Note: n})
		} else {
			replies[first] = append(replies[first], n)
		}
	}
	for i := range threads {
		threads[i].Replies = replies[threads[i].Note]
	}
	slices.SortStableFunc(threads, func(a, b Thread) int { return a.rank() - b.rank() })
	return threads
}

// firstOf returns the note that starts n's thread. A reply whose note has gone, as
// after a merge with a purge, or whose chain is a ring, starts its own.
func firstOf(notes plan.Set[*plan.Note], n *plan.Note) *plan.Note {
	at := n
	for range notes.Sound {
		above := notes.Get(string(at.ReplyTo))
		if above == nil {
			return at
		}
		at = above
	}
	return n
}

// On returns the threads on the nodes with some ids, in the order of Threads.
func On(s *index.Snapshot, nodes ...string) []Thread {
	return slices.DeleteFunc(Threads(s), func(t Thread) bool { return !slices.Contains(nodes, t.NodeID(s)) })
}

// Open is On without what is resolved.
func Open(s *index.Snapshot, nodes ...string) []Thread {
	return slices.DeleteFunc(On(s, nodes...), func(t Thread) bool { return t.Resolved })
}

// Questions returns every open question.
func Questions(s *index.Snapshot) []Thread {
	return slices.DeleteFunc(Threads(s), func(t Thread) bool { return !t.IsOpenQuestion() })
}

// NodeID returns the id that the thread's node has now: a declared node inherits the notes of the derived one whose place it takes.
func (t Thread) NodeID(s *index.Snapshot) string {
	if n := graph.Of(s).Node(string(t.Node)); n != nil {
		return n.ID
	}
	return string(t.Node)
}

// Find returns the thread that has the note with an id.
func Find(s *index.Snapshot, id string) (Thread, error) {
	id = names.ID("note", id)
	for _, t := range Threads(s) {
		if slices.ContainsFunc(t.Notes(), func(n *plan.Note) bool { return n.ID == id }) {
			return t, nil
		}
	}
	for _, n := range plan.Of(s).Notes.Broken {
		if n.ID == id {
			return Thread{}, fmt.Errorf("%v; mend the file by hand first", n.Faults[0])
		}
	}
	return Thread{}, fmt.Errorf("no note %q; list the notes to see their ids", id)
}
