package rule

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/names"
	"corbel/engine/plan"
)

// fileSet has a place for each file of a snapshot.
type fileSet []bool

func (f fileSet) hasAny(ids []index.ID) bool {
	return slices.ContainsFunc(ids, func(id index.ID) bool { return f[id] })
}

// scene finds what patterns name in one snapshot.
type scene struct {
	*index.Snapshot
	plan *plan.Plan
}

func sceneOf(s *index.Snapshot) scene { return scene{s, plan.Of(s)} }

var globbed = index.PerShape(func(*index.Snapshot) *sync.Map { return new(sync.Map) })

// files returns, in order, the files that a pattern names. The caller must not change them.
func (s scene) files(p plan.Pattern) []index.ID {
	if by, _ := selector(p); by != "" {
		var ids []index.ID
		for _, id := range s.nodes(p) {
			ids = append(ids, s.filesOfNode(id)...)
		}
		slices.Sort(ids)
		return slices.Compact(ids)
	}
	ids, ok := globbed(s.Snapshot).Load(p)
	if !ok {
		ids, _ = globbed(s.Snapshot).LoadOrStore(p, p.Files(s.Snapshot))
	}
	return ids.([]index.ID)
}

func (s scene) set(patterns ...plan.Pattern) fileSet {
	set := make(fileSet, len(s.Files))
	for _, p := range patterns {
		for _, id := range s.files(p) {
			set[id] = true
		}
	}
	return set
}

// mapped returns the node of the structure that has an id, or nil.
func (s scene) mapped(id string) *graph.Node {
	if record := s.plan.Nodes.Get(id); record != nil && s.plan.FlowOf(record) != plan.Structure {
		return nil
	}
	return graph.Of(s.Snapshot).Node(id)
}

// derived returns the node with an id that a derived lens has, or nil.
func (s scene) derived(id string) *lens.Node {
	if flow, _, ok := strings.Cut(id, "--"); ok && lens.CanDerive(flow) && s.mapped(id) == nil {
		return lens.Find(s.Snapshot, id)
	}
	return nil
}

// filesOfNode returns all that a node of the structure covers, or what a lens's node and those under it name.
func (s scene) filesOfNode(id string) (ids []index.ID) {
	if n := s.mapped(id); n != nil {
		return slices.Concat(n.Covered())
	} else if n := s.derived(id); n != nil {
		return n.Covered()
	}
	for _, record := range s.plan.Nodes.Sound {
		if s.under(record.ID, id) {
			ids = append(ids, plan.Files(s.Snapshot, record.Scope...)...)
		}
	}
	return ids
}

// under reports whether a node is another, or lies under it.
func (s scene) under(id, above string) bool {
	if n, other := s.mapped(id), s.mapped(above); n != nil && other != nil {
		return other.Covers(n)
	}
	for range len(s.plan.Nodes.Sound) { // parents may form a cycle
		record := s.plan.Nodes.Get(id)
		if id == above || record == nil {
			break
		}
		id = string(record.Parent)
	}
	return id == above
}

// nodes returns the ids of the nodes that a pattern names. A glob names the nearest declared owners of its files.
func (s scene) nodes(p plan.Pattern) (ids []string) {
	by, name := selector(p)
	switch {
	case by == "":
		for _, id := range s.files(p) {
			if n := declaredAbove(graph.Of(s.Snapshot).Owner(id)); n != nil && !slices.Contains(ids, n.ID) {
				ids = append(ids, n.ID)
			}
		}
	case by != byNode:
		is := func(word string) bool { return strings.EqualFold(word, name) }
		for _, record := range s.plan.Nodes.Sound {
			if by == byKind && is(record.Kind) || by == byTag && slices.ContainsFunc(record.Tags, is) {
				ids = append(ids, record.ID)
			}
		}
	case s.plan.Nodes.Get(name) != nil || s.derived(name) != nil:
		ids = []string{name}
	default:
		if n, err := graph.Of(s.Snapshot).Find(s.Snapshot, name); err == nil {
			ids = []string{n.ID}
		}
	}
	return ids
}

// declaredAbove returns the nearest declared node from n up, apart from the root, or nil.
func declaredAbove(n *graph.Node) *graph.Node {
	for ; n.Parent != nil; n = n.Parent {
		if n.Record != nil {
			return n
		}
	}
	return nil
}

// missingNode says why node:ID names nothing that can be relied on, or returns "".
func (s scene) missingNode(id string) string {
	if i := slices.IndexFunc(s.plan.Nodes.Broken, func(n *plan.Node) bool { return n.ID == id }); i >= 0 {
		return fmt.Sprintf("the node %s is broken: %v", id, s.plan.Nodes.Broken[i].Faults[0])
	}
	if s.nodes(plan.Pattern(byNode+":"+id)) != nil {
		return ""
	}
	var known []string
	for _, record := range s.plan.Nodes.Sound {
		known = append(known, record.ID)
	}
	for _, n := range graph.Of(s.Snapshot).Nodes() {
		known = append(known, n.ID)
	}
	return fmt.Sprintf("no node %q%s", id, names.Hint(id, slices.Values(known)))
}

// hint suggests a folder for a glob that matches nothing.
func (s scene) hint(p plan.Pattern) string {
	base, glob := p.Base()
	switch by, _ := selector(p); {
	case by != "":
		return ""
	case s.IsDir(base) && strings.HasSuffix(glob, "/*"):
		return "; * stops at a /, and ** does not"
	case s.IsDir(base):
		return ""
	}
	var dirs []string
	for _, file := range s.Files {
		for dir := file.Dir(); dir != "."; dir = path.Dir(dir) {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return names.Hint(base, slices.Values(slices.Compact(dirs)))
}

// planned reports whether a pattern is about a node that is still to be built, and so may match nothing.
func (s scene) planned(p plan.Pattern) bool {
	by, _ := selector(p)
	return slices.ContainsFunc(s.plan.Nodes.Sound, func(n *plan.Node) bool {
		switch {
		case n.Stage != plan.PlanApproved:
			return false
		case by != "":
			return slices.ContainsFunc(s.nodes(p), func(id string) bool { return s.under(n.ID, id) })
		}
		return mayOverlap(n.Scope, p)
	})
}

// entries returns the patterns of what a rule is about: from, or else what it is attached to. nil stands for everything.
func (s scene) entries(r *plan.Rule) []plan.Pattern {
	entries := entriesOf(r)
	if entries == nil && r.Flow != "" && r.Flow != plan.Structure {
		entries = []plan.Pattern{}
		if lens.CanDerive(string(r.Flow)) {
			for _, n := range cmp.Or(lens.Get(s.Snapshot, string(r.Flow)), &lens.Flow{}).Nodes {
				if n.Record == nil && n.Files != nil {
					entries = append(entries, plan.Pattern(byNode+":"+n.ID))
				}
			}
		}
		for _, n := range s.plan.Nodes.Sound {
			if s.plan.FlowOf(n) == string(r.Flow) {
				entries = append(entries, plan.Pattern(byNode+":"+n.ID))
			}
		}
	}
	return entries
}

// about is entries with the paths of the rule's layers.
func (s scene) about(r *plan.Rule) []plan.Pattern {
	return append(slices.Clip(s.entries(r)), layerPaths(r)...)
}

// judged returns the files that a rule is about.
func (s scene) judged(r *plan.Rule) fileSet {
	entries := s.entries(r)
	set, out := s.set(entries...), s.set(r.Except...)
	var layered fileSet
	if r.Layers != nil {
		layered = s.set(layerPaths(r)...)
	}
	noTests := slices.Contains(r.Exempt, exemptTests)
	for id, file := range s.Files {
		set[id] = (set[id] || entries == nil) && !out[id] && (layered == nil || layered[id]) && (!noTests || !file.Role.ServesTests())
	}
	return set
}

// isCode reports whether a file's imports are read.
func isCode(file *index.File) bool { return file.Parsed() && file.Language != "Markdown" }
