package lens

import (
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/wiring"
)

// routes returns the routes that a program serves.
func (p *program) routes(s *index.Snapshot) (found []Evidence) {
	for _, r := range wiring.Routes(s).Routes {
		if lists.InSorted(p.files, r.File) {
			found = append(found, Evidence{s.Files[r.File].Path, r.Line, "serves " + r.String()})
		}
	}
	return found
}

func (p *program) kind(s *index.Snapshot) string {
	switch {
	case p.uses(screens):
		return frontEnd
	case p.uses(servers) || p.routes(s) != nil:
		return service
	}
	return executable
}

func (f *Flow) addPrograms() map[*program]*Node {
	nodes := map[*program]*Node{}
	for _, p := range programsOf(f.s) {
		about, routes := slices.Clone(p.frameworks), p.routes(f.s)
		if routes != nil {
			about = append(about, phrase.Count(len(routes), "HTTP route"))
		}
		nodes[p] = f.add(p.name, Node{Name: p.name, Kind: p.kind(f.s), Group: "programs", About: strings.Join(about, ", "), Files: p.files, Evidence: slices.Concat(p.entries, routes)})
	}
	return nodes
}

func deriveRuntime(f *Flow) {
	nodes := f.addPrograms()
	f.joinCalls(nodes)
	f.joinAddresses(nodes)
	for _, p := range programsOf(f.s) {
		f.rely(nodes[p], p, "")
	}
	f.addContainers(nodes, false)
}

// joinCalls adds the requests and messages. Those within one program go between two parts of it.
func (f *Flow) joinCalls(nodes map[*program]*Node) {
	programs := programsOf(f.s)
	for _, link := range wiring.Links(f.s, func(index.ID) bool { return true }) {
		kind := strings.ToUpper(link.Kind)
		at, label, confidence := Evidence{f.s.Files[link.From.File].Path, link.From.Line, link.Name}, "calls over "+kind, 0.0
		if link.From.Guess {
			confidence = guessed
		}
		for _, from := range programs {
			switch {
			case !lists.InSorted(from.files, link.From.File):
			case lists.InSorted(from.files, link.To.File):
				callers, handlers := f.part(nodes[from], kind+" callers", link.From.File, at), Evidence{f.s.Files[link.To.File].Path, link.To.Line, "handles " + link.Name}
				f.join(callers, f.part(nodes[from], kind+" handlers", link.To.File, handlers), "calls", confidence, at)
			default:
				for _, to := range programs {
					if lists.InSorted(to.files, link.To.File) {
						f.join(nodes[from], nodes[to], label, confidence, at)
					}
				}
			}
		}
	}
}

// part adds a file to the child of a name, which it makes if need be.
func (f *Flow) part(parent *Node, name string, file index.ID, at Evidence) *Node {
	i := slices.IndexFunc(f.Nodes, func(n *Node) bool { return n.Parent == parent && n.Name == name })
	if i < 0 {
		i = len(f.Nodes)
		f.add(parent.Name+"."+name, Node{Name: name, Kind: "component", Parent: parent})
	}
	n := f.Nodes[i]
	if !slices.Contains(n.Evidence, at) {
		n.Files, n.Evidence = sorted(append(n.Files, file)), append(n.Evidence, at)
	}
	return n
}
