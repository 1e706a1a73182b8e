// Package rank orders the files of a snapshot by how much they matter to a task.
//
// Files are first matched by their words, paths, names and past commits. Then
// come the files that the task points at, and last the best files vote for
// their neighbours and their tests.
package rank

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/history"
	"corbel/engine/index"
)

// Seed is a file that is known to matter, whatever the task says.
type Seed struct {
	ID index.ID
	// Lines narrows it to some of the file.
	Lines []Lines
	// Reason says why in a few words, such as "changed".
	Reason string
}

// Lines is a range of lines, counted from 1, with both ends in it.
type Lines struct {
	First int `json:"first"`
	Last  int `json:"last"`
}

// Len is the number of lines.
func (l Lines) Len() int { return l.Last - l.First + 1 }

func (l Lines) overlaps(other Lines) bool { return l.First <= other.Last && other.First <= l.Last }

// Hit is a file that matters to a task.
type Hit struct {
	ID index.ID
	// Score compares it with other hits of its list. Seeds lead whatever their scores.
	Score float64
	Seed  bool
}

// Ranking is the answer to one task.
type Ranking struct {
	snapshot *index.Snapshot
	history  *history.History
	layout   *layout
	query    *query

	files, tests *matches
	scores       []float64
	// seeds has each file once, and seeded gives its position there.
	seeds    []Seed
	seeded   map[index.ID]int
	mentions map[index.ID][]mention
	// backing has the strongest vote for each file.
	backing map[index.ID]vote
}

// New ranks a snapshot's files. Either the task or the seeds may be empty.
// Seeds lead in the order given, unless the task prefers some of them.
func New(s *index.Snapshot, h *history.History, task string, seeds []Seed) *Ranking {
	r := &Ranking{
		snapshot: s, history: h, layout: layoutOf(s), query: parse(task), scores: make([]float64, len(s.Files)),
		seeded: map[index.ID]int{}, mentions: map[index.ID][]mention{}, backing: map[index.ID]vote{},
	}
	folders, commits := newField(r.query, len(r.layout.folders)), newField(r.query, len(h.Commits))
	for _, folder := range r.layout.folders {
		folders.end(folders.add(folder))
	}
	for _, commit := range h.Commits {
		commits.end(commits.add(commit.Words))
	}
	r.files, r.tests = r.match(&r.layout.files, folders, commits), r.match(&r.layout.tests, folders, commits)
	for i, id := range r.files.ids {
		r.scores[id] = r.files.scores[i]
	}
	for i, id := range r.tests.ids {
		r.scores[id] = testShare * r.tests.scores[i]
	}
	r.note(slices.Concat(r.pathMentions(task), r.nameMentions(task)))
	r.plant(seeds)
	r.note(r.seedMentions())
	r.voteForFiles()
	r.voteForTests()
	return r
}

// note adds mentions to the scores. Each further mention of a file counts half as much.
func (r *Ranking) note(mentions []mention) {
	slices.SortStableFunc(mentions, func(a, b mention) int { return cmp.Compare(b.strength, a.strength) })
	for _, m := range mentions {
		if earlier := r.mentions[m.id]; len(earlier) < maxPerFile && !slices.ContainsFunc(earlier, m.repeats) {
			r.scores[m.id] += m.strength / float64(int(1)<<len(earlier))
			r.mentions[m.id] = append(earlier, m)
		}
	}
}

// plant joins the seeds of each file, and puts them in order.
func (r *Ranking) plant(seeds []Seed) {
	for _, seed := range seeds {
		i, ok := r.seeded[seed.ID]
		if !ok {
			r.seeded[seed.ID], r.seeds = len(r.seeds), append(r.seeds, seed)
			continue
		}
		first := &r.seeds[i]
		first.Lines = slices.Concat(first.Lines, seed.Lines)
		if !strings.Contains(first.Reason, seed.Reason) {
			first.Reason = strings.TrimPrefix(first.Reason+", "+seed.Reason, ", ")
		}
	}
	slices.SortStableFunc(r.seeds, func(a, b Seed) int { return cmp.Compare(r.scores[b.ID], r.scores[a.ID]) })
	for i, seed := range r.seeds {
		r.seeded[seed.ID] = i
	}
}

// Files returns the best n files that are not tests, and how many there are in all.
func (r *Ranking) Files(n int) (hits []Hit, total int) { return r.top(n, false) }

// Tests is Files for tests.
func (r *Ranking) Tests(n int) (hits []Hit, total int) { return r.top(n, true) }

func (r *Ranking) top(n int, tests bool) (hits []Hit, total int) {
	for _, seed := range r.seeds {
		if r.isTest(seed.ID) == tests {
			hits = append(hits, Hit{seed.ID, r.scores[seed.ID], true})
		}
	}
	total = len(hits)
	hits = hits[:min(n, total)]
	lead := len(hits)
	for i, score := range r.scores {
		id := index.ID(i)
		if score == 0 || r.isTest(id) != tests {
			continue
		}
		if _, seeded := r.seeded[id]; seeded {
			continue
		}
		total++
		at := len(hits)
		for at > lead && hits[at-1].Score < score {
			at--
		}
		if at < n {
			hits = slices.Insert(hits[:min(len(hits), n-1)], at, Hit{ID: id, Score: score})
		}
	}
	return hits, total
}

func (r *Ranking) isTest(id index.ID) bool { return r.layout.poolOf(id) == &r.layout.tests }
