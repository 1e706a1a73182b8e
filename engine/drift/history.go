package drift

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/plan"
	"corbel/engine/store"
)

const (
	// maxHops is the most renames in a row that are followed.
	maxHops = 20
	// maxRemovals is the most commits that are searched for the one that moved a folder.
	maxRemovals = 10
	// maxBases is the most earlier commits that the code is compared with in one call.
	maxBases = 8
)

// history asks git where files went. After a failure it answers with nothing, and err is set.
type history struct {
	ctx  context.Context
	s    *index.Snapshot
	head string
	err  error
	// known has the renames of the commits that were read so far.
	known       map[string]string
	uncommitted func() map[string]string
	bases       map[string]bool
}

func newHistory(ctx context.Context, s *index.Snapshot) *history {
	h := &history{ctx: ctx, s: s, known: map[string]string{}, bases: map[string]bool{}}
	h.head, h.err = s.Repo.Commit(ctx, "HEAD")
	h.uncommitted = sync.OnceValue(func() map[string]string {
		renames, err := uncommittedRenames(ctx, s, h.head)
		h.err = cmp.Or(h.err, err)
		return renames
	})
	return h
}

var answers = index.PerShape(func(*index.Snapshot) *sync.Map { return new(sync.Map) })

// ask remembers an answer that depends only on the commits named in its key.
func ask[T any](h *history, question func() (T, error), key ...any) (answer T) {
	if h.err != nil || h.head == "" {
		return answer
	}
	if kept, ok := answers(h.s).Load(fmt.Sprintln(key...)); ok {
		return kept.(T)
	}
	if answer, h.err = question(); h.err == nil {
		answers(h.s).Store(fmt.Sprintln(key...), answer)
	}
	return answer
}

// since returns the commit whose code a record was written for. If the record's own commit changed
// code too, that may have come after, so it is the one before. It is "" before the first commit.
func (h *history) since(record plan.Record) string {
	name := record.Head().Path
	changes := ask(h, func() (map[string]git.Change, error) { return h.s.Repo.LastChanges(h.ctx, h.head, store.Dir) }, "changes", h.head)
	if change, ok := changes[name]; ok {
		return cmp.Or(change.Parent, change.Commit)
	}
	info, err := os.Lstat(filepath.Join(h.s.Repo.Root, name))
	if err != nil || name == "" {
		return h.head
	}
	return cmp.Or(ask(h, func() (string, error) { return h.s.Repo.CommitAt(h.ctx, h.head, info.ModTime()) }, "at", h.head, info.ModTime().Unix()), h.head)
}

func (h *history) renames(from, to string) map[string]string {
	return ask(h, func() (map[string]string, error) { return h.s.Repo.Renames(h.ctx, from, to) }, "renames", from, to)
}

func (h *history) removals(since, name string, most int) []string {
	if since == h.head {
		return nil
	}
	return ask(h, func() ([]string, error) { return h.s.Repo.Removals(h.ctx, since, h.head, name, most) }, "removals", since, h.head, name, most)
}

// now returns where a file is that was once at a path, or "".
func (h *history) now(name string) string {
	for range maxHops {
		if name == "" || h.s.File(name) != nil {
			return name
		}
		if h.uncommitted()[name] == "" && h.known[name] == "" {
			for _, commit := range h.removals("", name, 1) {
				maps.Copy(h.known, h.renames(commit+"^", commit))
			}
		}
		name = cmp.Or(h.uncommitted()[name], h.known[name])
	}
	return ""
}

// step is some files that were renamed together.
type step struct {
	// before is a revision from before they moved.
	before string
	// to has the present path of each.
	to map[string]string
}

func (h *history) stepOf(before string, renames map[string]string, p plan.Pattern) step {
	st := step{before, map[string]string{}}
	for from, to := range renames {
		if p.Match(from) && h.s.File(from) == nil {
			if to = h.now(to); to != "" {
				st.to[from] = to
			}
		}
	}
	return st
}

// lastStep returns the latest renames of files that a pattern names. With
// always set, a move from before since counts if nothing was removed there later.
func (h *history) lastStep(p plan.Pattern, since string, always bool) step {
	st := h.stepOf(h.head, h.uncommitted(), p)
	base, _ := p.Base()
	if len(st.to) > 0 || base == "." {
		return st
	}
	commits := h.removals(since, base, maxRemovals)
	if commits == nil && always {
		commits = h.removals("", base, 1)
	}
	for _, commit := range commits {
		if st = h.stepOf(commit+"^", h.renames(commit+"^", commit), p); len(st.to) > 0 {
			break
		}
	}
	return st
}

// allSteps returns the renames, since a commit, of the files that a pattern names.
func (h *history) allSteps(p plan.Pattern, since string) step {
	st := h.stepOf(h.head, h.uncommitted(), p)
	if since != h.head && (h.bases[since] || len(h.bases) < maxBases) {
		h.bases[since] = true
		if committed := h.stepOf(since, h.renames(since, h.head), p); len(committed.to) > 0 {
			maps.Copy(committed.to, st.to)
			return committed
		}
	}
	return st
}

func (h *history) had(revision, name string) bool {
	return ask(h, func() (bool, error) { return h.s.Repo.Has(h.ctx, revision, name) }, "had", revision, name)
}
