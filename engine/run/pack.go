package run

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"corbel/engine/index"
	"corbel/engine/plan"
	"corbel/engine/rule"
	"corbel/engine/store"
)

// Pack is what a run was told at its start, or when it was last resumed.
type Pack struct {
	Files []string `json:"files,omitempty"`
	// Bearing has the files of the nodes and rules that bear on the run. Records has a mark of each, and of every other rule.
	Bearing []string          `json:"bearing,omitempty"`
	Records map[string]string `json:"records"`
	// Violations has the ids of those that were there at the start.
	Violations []string `json:"violations,omitempty"`
}

// mark is a short hash, by which a later reader tells whether a value has changed.
func mark(value any) string {
	data, _ := json.Marshal(value) // all that is marked is plain data
	return store.Digest(data)[:16]
}

// bearing marks the nodes and the rules that bear on a run. A node's doc is left out, as keeping that current is part of the work.
func (r *Run) bearing(s *index.Snapshot) map[string]string {
	marks := map[string]string{}
	for _, n := range declared(s, r.Nodes) {
		marks[n.Path] = mark([]any{n.Scope, n.Shares, n.Edges, n.Criteria})
	}
	files := plan.Files(s, r.Boundary.Paths...)
	for _, name := range r.Pack.Files {
		if id, ok := s.ID(name); ok {
			files = append(files, id)
		}
	}
	for _, bears := range rule.For(s, files, r.Nodes) {
		marks[bears.Path] = markFile(s, bears.Path)
	}
	return marks
}

func markFile(s *index.Snapshot, name string) string {
	text, _ := store.Text(s.Declared.Files[name]) // what cannot be decoded counts as far as it can
	return mark(text)
}

// outdated lists the records that bear on a run, or did, and are not as it was told. A rule that has
// only come to bear on it, or ceased to, because files came or went, is none of them.
func (r *Run) outdated(s *index.Snapshot) (paths []string) {
	marks := r.bearing(s)
	for _, name := range union(slices.Collect(maps.Keys(marks)), r.Pack.Bearing) {
		if was, known := r.Pack.Records[name]; known && was != cmp.Or(marks[name], markFile(s, name)) || !known && marks[name] != "" {
			paths = append(paths, name)
		}
	}
	return paths
}

// repack notes that a run has been told the records as they are, with some files.
func (r *Run) repack(s *index.Snapshot, files []string) {
	r.Pack.Files = files
	r.Pack.Records = r.bearing(s)
	r.Pack.Bearing = slices.Sorted(maps.Keys(r.Pack.Records))
	for _, other := range plan.Of(s).Rules.Sound {
		r.Pack.Records[other.Path] = markFile(s, other.Path)
	}
}
