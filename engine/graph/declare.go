package graph

import (
	"cmp"
	"path"
	"slices"

	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// Declare returns records that say what derived nodes are now, so that saving them
// leaves the map as it is. The same nodes of the same tree give the same records.
func Declare(s *index.Snapshot, nodes ...*Node) (records []*plan.Node) {
	together := map[*Node]bool{}
	for _, n := range nodes {
		together[n] = true
	}
	for _, n := range nodes {
		record := &plan.Node{Header: plan.Header{ID: n.ID, Title: n.Name}}
		if n.Parent != nil {
			record.Parent = plan.Ref(n.Parent.ID)
			covered, _ := n.Covered()
			record.Scope = ScopeFor(s, n.unclaimed(together), covered)
		}
		records = append(records, record)
	}
	return records
}

// SaveAll returns the writes that give a file to each node that has none, and that mark the
// structure as complete unless its file says otherwise. taken has the nodes whose id is that of
// a broken record or of a node in a lens.
func SaveAll(s *index.Snapshot) (writes []store.Write, taken []string, err error) {
	p, used := plan.Of(s), map[string]bool{}
	for _, record := range slices.Concat(p.Nodes.Sound, p.Nodes.Broken) {
		used[record.ID] = true
	}
	var nodes []*Node
	for _, n := range Of(s).Nodes() {
		if n.Record == nil && used[n.ID] {
			taken = append(taken, n.ID)
		} else if n.Record == nil {
			nodes = append(nodes, n)
		}
	}
	var records []plan.Record
	for _, record := range Declare(s, nodes...) {
		records = append(records, record)
	}
	structure := *cmp.Or(p.Flows.Get(plan.Structure), &plan.Flow{Header: plan.Header{ID: plan.Structure, Title: "Structure"}})
	if stated := structure.At("complete", "").Line > 1; !stated {
		structure.Complete = true
		records = append(records, &structure)
	}
	for _, record := range records {
		w, err := plan.Save(s, record)
		if err != nil {
			return nil, nil, err
		}
		writes = append(writes, w)
	}
	return writes, taken, nil
}

// unclaimed returns the files under n that no declared node under it stands for.
func (n *Node) unclaimed(declared map[*Node]bool) []index.ID {
	files := slices.Clone(n.Files)
	for _, child := range n.Children {
		if !declared[child] && child.scoped() != child {
			files = append(files, child.unclaimed(declared)...)
		}
	}
	return files
}

// ScopeFor returns few patterns that name all of files and, tests aside, nothing outside allowed, which is in order.
func ScopeFor(s *index.Snapshot, files, allowed []index.ID) (scope []plan.Pattern) {
	type folder struct {
		whole, direct bool
		files         int
	}
	known := map[string]folder{}
	at := func(dir string) folder {
		f, ok := known[dir]
		if ok {
			return f
		}
		f = folder{whole: dir != ".", direct: dir != "."}
		for id, file := range s.Under(dir) {
			switch direct := file.Dir() == dir; {
			case file.Role.ServesTests():
			case !lists.InSorted(allowed, id):
				f.whole, f.direct = false, f.direct && !direct
			case direct:
				f.files++
			}
		}
		known[dir] = f
		return f
	}
	for _, id := range files {
		pattern, dir := s.Files[id].Path, path.Dir(s.Files[id].Path)
		if f := at(dir); f.direct && f.files > 1 {
			pattern = dir + "/*"
		}
		for ; at(dir).whole; dir = path.Dir(dir) {
			pattern = dir + "/"
		}
		// A path that would be misread as a pattern is left out, and so stays with its derived owner.
		if p := plan.Pattern(""); p.UnmarshalText([]byte(pattern)) == nil && p.Match(s.Files[id].Path) && p.Symbol() == "" {
			scope = append(scope, p)
		}
	}
	slices.Sort(scope)
	return slices.Compact(scope)
}
