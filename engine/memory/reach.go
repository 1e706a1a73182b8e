package memory

import (
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/plan"
	"corbel/engine/shelf"
)

// reach finds memories by their scopes. It knows each by its position in Latest.
type reach struct {
	// cites and paths are by file or folder, and globs by the pattern.
	cites, paths, globs, nodes, flows, workstreams map[string][]int
	// trails has the cites with a mark, by their trails.
	trails map[string][]citer
}

var reachOf = shelf.Per(func(set *Set) *reach {
	r := &reach{map[string][]int{}, map[string][]int{}, map[string][]int{}, map[string][]int{}, map[string][]int{}, map[string][]int{}, map[string][]citer{}}
	for i, e := range Latest(set) {
		m := e.Record
		add := func(byPath map[string][]int, p plan.Pattern) {
			if base, glob := p.Base(); glob != "" {
				r.globs[string(p)] = append(r.globs[string(p)], i)
			} else {
				byPath[base] = append(byPath[base], i)
			}
		}
		for _, p := range m.Paths {
			add(r.paths, p)
		}
		for _, c := range m.Cites {
			if add(r.cites, c.Code); c.Mark != "" {
				r.trails[c.trail()] = append(r.trails[c.trail()], citer{c, i})
			}
		}
		for _, id := range m.Nodes {
			r.nodes[string(id)] = append(r.nodes[string(id)], i)
		}
		if m.Flow != "" {
			r.flows[string(m.Flow)] = append(r.flows[string(m.Flow)], i)
		}
		if name := strings.ToLower(m.Workstream); name != "" {
			r.workstreams[name] = append(r.workstreams[name], i)
		}
	}
	return r
})

// tie is why a memory's scope holds something. A narrower scope has a greater strength.
type tie struct {
	strength   float64
	verb, what string
}

func (t tie) String() string { return t.verb + " " + t.what }

type ties map[int]tie

func (all ties) add(holders []int, t tie) {
	for _, i := range holders {
		if t.strength > all[i].strength {
			all[i] = t
		}
	}
}

// tiesTo returns the memories whose scope holds one of some files, which need not exist, or of some nodes.
func (r *reach) tiesTo(s *index.Snapshot, files, nodes []string) ties {
	found := ties{}
	for _, file := range files {
		for at, strength := norm.NFC.String(file), 5.0; ; at, strength = path.Dir(at), max(strength*0.7, 2) {
			found.add(r.cites[at], tie{strength + 1, "cites", at})
			if found.add(r.paths[at], tie{strength, "is about", at}); at == "." || at == "/" {
				break
			}
		}
	}
	for _, glob := range slices.Sorted(maps.Keys(r.globs)) {
		if slices.ContainsFunc(files, plan.Pattern(glob).Match) {
			found.add(r.globs[glob], tie{3, "is about", glob})
		}
	}
	r.tieMoved(s, files, found)
	if len(r.nodes)+len(r.flows) > 0 {
		r.tieNodes(s, files, nodes, found)
	}
	return found
}

func (r *reach) tieNodes(s *index.Snapshot, files, nodes []string, found ties) {
	m := graph.Of(s)
	climb := func(n *graph.Node) {
		for strength := 3.5; n != nil; n, strength = n.Parent, max(strength*0.7, 2) {
			found.add(r.nodes[n.ID], tie{strength, "is about", "node:" + n.ID})
		}
		found.add(r.flows[plan.Structure], tie{1.5, "is about", "flow:" + plan.Structure})
	}
	var ids []index.ID
	for _, file := range files {
		if id, ok := s.ID(file); ok {
			ids = append(ids, id)
		}
		n := m.At(s, file)
		for ; n == nil && file != "." && file != "/"; n = m.At(s, file) { // a new file will belong with its folder
			file = path.Dir(file)
		}
		climb(n)
	}
	var asked []*lens.Node
	for _, id := range nodes {
		if n := m.Node(id); n != nil {
			climb(n)
		} else if n := lens.Find(s, id); n != nil {
			asked = append(asked, n)
		}
	}
	holds := func(n *lens.Node) bool {
		return slices.ContainsFunc(ids, n.Has) || slices.ContainsFunc(asked, n.Covers)
	}
	for _, id := range slices.Sorted(maps.Keys(r.nodes)) {
		if m.Node(id) != nil {
			continue
		} else if n := lens.Find(s, id); n != nil && holds(n) {
			found.add(r.nodes[id], tie{3.5, "is about", "node:" + id})
		}
	}
	for id, holders := range r.flows {
		if flow := lens.Get(s, id); flow != nil && slices.ContainsFunc(flow.Top, holds) {
			found.add(holders, tie{1.5, "is about", "flow:" + id})
		}
	}
}

// About returns the memories whose scope holds one of some files or nodes, the last changed first. The archived are among them.
func About(s *index.Snapshot, set *Set, files, nodes []string) (entries []*Entry) {
	for _, i := range slices.Sorted(maps.Keys(reachOf(set).tiesTo(s, files, nodes))) {
		entries = append(entries, Latest(set)[i])
	}
	return entries
}
