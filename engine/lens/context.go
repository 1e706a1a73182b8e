package lens

import (
	"cmp"
	"slices"

	"corbel/engine/inventory"
	"corbel/engine/phrase"
)

func deriveContext(f *Flow) {
	programs := programsOf(f.s)
	system := f.add("system", Node{Name: programs[0].name, Kind: "system"})
	if projects := inventory.Projects(f.s); len(programs) > 1 {
		system.Name = "The system"
		if len(projects) > 0 && projects[0].Dir == "." && projects[0].Name != "" {
			system.Name = nameOf(&projects[0])
		}
	}
	var names []string
	actors := map[string]*Node{}
	for _, p := range programs {
		names, system.Files, system.Evidence = append(names, p.name), append(system.Files, p.files...), append(system.Evidence, p.entries...)
		who, label, at := "User", "uses", p.entries[0]
		if p.kind(f.s) == service {
			who, label, at = "HTTP client", "calls", append(p.routes(f.s), at)[0]
		}
		if actors[who] == nil {
			actors[who] = f.add(who, Node{Name: who, Kind: "actor", Shape: "actor", Evidence: []Evidence{at}, Confidence: presumed})
		}
		f.join(actors[who], system, label, presumed, at)
		f.rely(system, p, "")
	}
	system.Files, system.About = sorted(system.Files), cmp.Or(phrase.Some(names, maxNamed), system.Name)
	for _, c := range containers(f.s) {
		if store := c.Store(); store != "" && !slices.ContainsFunc(f.Nodes, func(n *Node) bool { return n.Name == store }) {
			at := Evidence{c.Path, c.Line, "image " + imageOf(c)}
			f.join(system, f.outside(store, inventory.Store, at), "uses", onlyStated, at)
		}
	}
}
