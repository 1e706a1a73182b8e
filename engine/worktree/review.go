package worktree

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/change"
	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/plan"
	"corbel/engine/run"
	"corbel/engine/store"
)

// Limits on the bytes that a review compares and shows.
const (
	maxShownFile = 1 << 20
	maxShown     = 8 << 20
)

// Review is what applying a worktree would do to its origin. Its texts have not passed the privacy gate.
type Review struct {
	Tree *Tree
	// Files is sorted by path, and Groups has each of them once.
	Files  []*File
	Groups []Group
	// Conflicts keep all of it from being applied.
	Conflicts []Conflict
	// Stranded lists what stays behind in the worktree.
	Stranded []string
	// Proof says in a few words how far the work has been verified, and Verified is set if all of it has.
	Proof    string
	Verified bool

	work     *Work
	combined *combination
	// declared has the changes to the plan and the rules.
	declared []store.Write
}

// File is the change to one file.
type File struct {
	Path string     `json:"path"`
	How  change.How `json:"how"`
	// Added and Removed count lines.
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// Note has what the Diff does not show.
	Note string `json:"note,omitempty"`
	// Diff has the hunks, from the origin's file as it is now. With a conflict it has the worktree's own change.
	Diff string `json:"diff,omitempty"`
}

// Group is the files of a feature, or those of a node of the structure that belong to no feature. The rest have a Name alone.
type Group struct {
	Flow  string  `json:"flow,omitempty"`
	Node  string  `json:"node,omitempty"`
	Name  string  `json:"name"`
	Files []*File `json:"files"`
}

// changesOf compares a tree's Seed with its work. x and s are those of any checkout of the repository.
func changesOf(ctx context.Context, x *index.Index, s *index.Snapshot, t *Tree, w *Work) (*change.Set, error) {
	base, err := x.At(ctx, s, t.Seed)
	if err != nil {
		return nil, err
	}
	head, err := x.At(ctx, s, w.Result)
	if err != nil {
		return nil, err
	}
	return change.Between(ctx, "worktree:"+t.ID, base, head)
}

// Look reviews a tree. x and s are those of its origin. It changes no file and no record.
func Look(ctx context.Context, tx *store.Tx, x *index.Index, s *index.Snapshot, t *Tree) (r *Review, err error) {
	if !t.Gone && !t.From(s.Repo) {
		return nil, t.idle(tx, s.Repo)
	}
	r = &Review{Tree: t}
	if r.work, err = t.Work(ctx, s.Repo, s.Gate); err != nil {
		return nil, err
	}
	if r.combined, err = combine(ctx, s.Repo, originSide, worktreeSide, t.Seed, r.work.Files); err != nil {
		return nil, err
	}
	marked, err := t.unresolved(ctx, r.work.Result)
	if err != nil {
		return nil, err
	}
	r.Stranded, r.Conflicts = r.work.Stranded, slices.Concat(marked, r.combined.conflicts())
	if err := r.describe(ctx, s.Repo); err != nil {
		return nil, err
	}
	if err := r.prove(ctx, tx); err != nil || len(r.Files) == 0 {
		return r, err
	}
	set, _ := changesOf(ctx, x, s, t, r.work) // work that is too large to index can still be applied
	r.group(set)
	return r, ctx.Err()
}

func (st *step) shown() git.Difference {
	if st.conflict != "" {
		return st.incoming
	}
	return st.Difference
}

// describe fills in Files.
func (r *Review) describe(ctx context.Context, repo git.Repo) error {
	var ids, wanted []string
	for _, st := range r.combined.steps {
		ids = append(ids, st.shown().Old.ID, st.shown().New.ID)
	}
	sizes, err := repo.Sizes(ctx, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == "" }))
	if err != nil {
		return err
	}
	room := maxShown
	for pair := range slices.Chunk(ids, 2) {
		if size := max(sizes[pair[0]], sizes[pair[1]]); size <= min(maxShownFile, room) {
			wanted, room = append(wanted, pair...), room-size
		}
	}
	blobs, err := repo.Blobs(ctx, slices.DeleteFunc(wanted, func(id string) bool { return id == "" }))
	for _, st := range r.combined.steps {
		r.Files = append(r.Files, r.describeStep(st, blobs))
	}
	return err
}

func (r *Review) describeStep(st *step, blobs map[string]string) *File {
	d, f, write, whole := st.shown(), &File{Path: st.Path, How: change.Edited}, store.Write{Path: st.Path}, true
	content := func(e git.Entry, absent change.How) []byte {
		if e.ID == "" {
			f.How = absent
			return nil
		}
		blob, read := blobs[e.ID]
		whole = whole && read
		return append([]byte{}, blob...)
	}
	write.Before, write.After = content(d.Old, change.Added), content(d.New, change.Removed)
	var notes []string
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	binary := isBinary(blobs[d.Old.ID]) || isBinary(blobs[d.New.ID])
	if whole && !binary {
		_, f.Diff, _ = strings.Cut(approval.Diff(write), "\n")
		f.Added, f.Removed = strings.Count("\n"+f.Diff, "\n+"), strings.Count("\n"+f.Diff, "\n-")
	}
	if whole && index.IsDeclared(st.Path) {
		r.declared = append(r.declared, write)
	}
	note(st.conflict != "", "CONFLICT: "+st.conflict)
	note(st.merged && st.conflict == "", "merged with a change in "+originSide)
	for _, c := range r.Tree.Conflicts {
		note(c.Path == st.Path, "it was in conflict: "+c.Why)
	}
	note(!whole, "too large to show")
	note(binary, "not text")
	note(whole && !binary && f.How == change.Edited && f.Diff == "" && d.Old.ID != d.New.ID, "only its line ends or encoding differ")
	note(d.New.Mode == git.ModeLink, "a link")
	note(d.New.Mode == "100755" && d.Old.Mode != d.New.Mode, "executable")
	note(d.Old.Mode == "100755" && d.New.Mode == "100644", "no longer executable")
	f.Note = strings.Join(notes, "; ")
	return f
}

// prove fills in Proof from the latest run.
func (r *Review) prove(ctx context.Context, tx *store.Tx) error {
	last, err := r.Tree.Latest(tx)
	switch {
	case last == nil:
		r.Proof = "not verified, as no run has worked there"
	case !last.Finished():
		r.Proof = fmt.Sprintf("not verified, as run %s has not finished", last.ID)
	case last.State == run.Cancelled:
		r.Proof = fmt.Sprintf("not verified, as run %s was cancelled", last.ID)
	case last.State == run.Failed:
		r.Proof = fmt.Sprintf("not verified, as run %s failed", last.ID)
	default:
		r.Proof = "verified by run " + last.ID
		since := []git.Difference{{}} // once its pins have gone, nobody can tell
		if last.Base.Left != "" {
			since, err = r.Tree.Repo().Differences(ctx, last.Base.Left, r.work.Result)
		}
		r.Verified = !slices.ContainsFunc(since, func(d git.Difference) bool {
			return !store.InDir(d.Path) && (d.Path == "" || d.Old != git.Entry{} || pinnable(r.Tree.Repo(), d.Path))
		})
		if !r.Verified {
			r.Proof += ", but changed since"
		}
	}
	return err
}

// pinnable reports whether a run's pinned tree would have had a new file.
func pinnable(repo git.Repo, name string) bool {
	info, _ := lstat(repo, name)
	return info != nil && info.Mode().IsRegular() && info.Size() <= index.MaxFileSize
}

// group lists a file under its feature with the most changed lines, or else under its node. set may be nil.
func (r *Review) group(set *change.Set) {
	left := map[string]*File{}
	for _, f := range r.Files {
		left[f.Path] = f
	}
	add := func(g Group, belongs func(name string) bool) {
		for _, f := range r.Files {
			if left[f.Path] != nil && belongs(f.Path) {
				g.Files, left[f.Path] = append(g.Files, f), nil
			}
		}
		if g.Files != nil {
			r.Groups = append(r.Groups, g)
		}
	}
	for _, flow := range []string{"feature", plan.Structure} {
		if set == nil {
			break
		}
		grouping, err := set.Group(flow)
		if err != nil { // the project has declared no features
			continue
		}
		for _, part := range grouping.Parts {
			paths := map[string]bool{}
			for _, f := range part.Files {
				if paths[f.Path()] = true; f.Old != nil {
					paths[f.Old.Path] = true
				}
			}
			add(Group{Flow: grouping.Flow, Node: part.ID, Name: part.Name}, func(name string) bool { return paths[name] })
		}
	}
	add(Group{Name: "Other files"}, func(name string) bool { return !store.InDir(name) })
	add(Group{Name: "The plan, the rules and other records"}, store.InDir)
}

// Heading names a group.
func (g Group) Heading() string {
	switch g.Flow {
	case "":
		return g.Name
	case plan.Structure:
		return "Node " + g.Node
	}
	return "Feature " + g.Name
}

// Heading gives a file's change in a line.
func (f *File) Heading() string {
	line := fmt.Sprintf("%s %s", f.How, f.Path)
	if f.Added+f.Removed > 0 {
		line += fmt.Sprintf(" (+%d -%d)", f.Added, f.Removed)
	}
	if f.Note != "" {
		line += " [" + f.Note + "]"
	}
	return line
}
