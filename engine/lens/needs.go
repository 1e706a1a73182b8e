package lens

import (
	"slices"

	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/inventory/manifest"
	"corbel/engine/lang"
	"corbel/engine/lists"
)

// need is a store, a mapper or an outside service that a program uses.
type need struct {
	name, kind string
	// stated are the manifests and settings that name it, and imports the lines that load its client.
	stated, imports []Evidence
	// configured is set if a setting chooses it.
	configured bool
}

// onlyStated is the confidence that a program uses a client which it asks for and is not seen to load.
const onlyStated = 0.6

// anyDatabase stands for the store behind a mapper, where nothing says which it is.
const anyDatabase = "Database"

func (p *program) need(name, kind string) *need {
	if i := slices.IndexFunc(p.needs, func(n *need) bool { return n.name == name }); i >= 0 {
		return p.needs[i]
	}
	p.needs = append(p.needs, &need{name: name, kind: kind})
	return p.needs[len(p.needs)-1]
}

func (p *program) findNeeds(s *index.Snapshot) {
	type shown struct{ name, kind string }
	known := map[string]shown{}
	for _, id := range p.files {
		for imp, to := range s.Imports(id) {
			if to.Status != lang.External && to.Status != lang.Standard || imp.Flags&lang.TypeOnly != 0 {
				continue
			}
			t, ok := known[imp.Spec]
			if !ok {
				if t.name, t.kind = inventory.Shown(imp.Spec); t.name == "" {
					t.name, t.kind = inventory.Shown(to.Target)
				}
				known[imp.Spec] = t
			}
			if t.kind == inventory.Framework && !slices.Contains(p.frameworks, t.name) {
				p.frameworks = append(p.frameworks, t.name)
			} else if t.kind != inventory.Framework && t.name != "" {
				n := p.need(t.name, t.kind)
				n.imports = append(n.imports, Evidence{s.Files[id].Path, imp.Line, "imports " + imp.Spec})
			}
		}
	}
	if p.project == nil {
		return
	}
	for _, r := range p.project.Requirements(s) {
		switch name, kind := inventory.Shown(r.Name); {
		// A Go program has only what it imports, whatever its module asks for.
		case name == "", (r.Dev || p.project.Ecosystem == manifest.Go) && !slices.ContainsFunc(p.needs, func(n *need) bool { return n.name == name }):
		case kind != inventory.Framework:
			n := p.need(name, kind)
			n.stated = append(n.stated, Evidence{r.Path, r.Line, "requires " + r.Name})
		case !slices.Contains(p.frameworks, name):
			p.frameworks = append(p.frameworks, name)
		}
	}
	for _, t := range inventory.StoreSettings(s) {
		if projectOf(s, s.File(t.Path)) == p.project {
			n := p.need(t.Name, inventory.Store)
			n.stated, n.configured = append(n.stated, Evidence{t.Path, t.Line, "sets the engine " + t.Through}), true
		}
	}
	slices.Sort(p.frameworks)
}

var relational = []string{"PostgreSQL", "MySQL", "SQLite", "SQL Server", "Oracle", "H2", "HSQLDB"}

// reliance is a program's use of a store or an outside service.
type reliance struct {
	name, kind, label string
	confidence        float64
	evidence          []Evidence
}

// reliances returns them with each mapper taken as the way to the program's databases.
func (p *program) reliances() (found []reliance) {
	var mapper *need
	if i := slices.IndexFunc(p.needs, func(n *need) bool { return n.kind == inventory.Mapper }); i >= 0 {
		mapper = p.needs[i]
	}
	needs, databases := p.needs, 0
	for _, n := range needs {
		if slices.Contains(relational, n.name) {
			databases++
		}
	}
	if mapper != nil && databases == 0 {
		needs = append(slices.Clip(needs), &need{name: anyDatabase, kind: inventory.Store})
	}
	for _, n := range needs {
		r := reliance{n.name, n.kind, "uses", 0, slices.Concat(n.imports[:min(1, len(n.imports))], n.stated, n.imports)}
		mapped := mapper != nil && (n.name == anyDatabase || slices.Contains(relational, n.name))
		if mapped {
			r.label, r.evidence = "uses through "+mapper.name, slices.Concat(r.evidence, mapper.imports, mapper.stated)
		}
		// Of several drivers behind one mapper, a setting at run time chooses.
		if n.imports == nil && !n.configured && (!mapped || databases > 1) {
			r.confidence = onlyStated
		}
		if r.evidence = lists.Distinct(r.evidence); n.kind != inventory.Mapper {
			found = append(found, r)
		}
	}
	return found
}

// outside returns the flow's node for a store or an outside service, which it adds if need be.
func (f *Flow) outside(name, kind string, at Evidence) *Node {
	n := Node{Name: name, Kind: "data-store", Shape: "database", Group: "data-stores"}
	if kind == inventory.Outside {
		n = Node{Name: name, Kind: "outside-service", Shape: "cloud", Group: "outside-services"}
	}
	if i := slices.IndexFunc(f.Nodes, func(other *Node) bool { return other.Name == name && other.Kind == n.Kind }); i >= 0 {
		return f.Nodes[i]
	}
	n.Evidence = []Evidence{at}
	return f.add(name, n)
}

// rely joins a node to all that a program relies on, of one kind or, for "", of both.
func (f *Flow) rely(from *Node, p *program, kind string) {
	for _, r := range p.reliances() {
		if kind == "" || kind == r.kind {
			to := f.outside(r.name, r.kind, r.evidence[0])
			to.Files = sorted(append(to.Files, filesAt(f.s, r.evidence)...))
			f.join(from, to, r.label, r.confidence, r.evidence...)
		}
	}
}
