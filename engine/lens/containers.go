package lens

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/slash"
)

// byName is the confidence that a container or a host is the program whose name it has.
const byName = 0.7

// runs labels the edge from a container to what it runs.
const runs = "runs"

// containers leaves out those that are only for tests.
func containers(s *index.Snapshot) []inventory.Service {
	return slices.DeleteFunc(inventory.Services(s), func(c inventory.Service) bool {
		words := strings.FieldsFunc(strings.ToLower(c.Path), func(r rune) bool { return strings.ContainsRune("/.-_", r) })
		return slices.ContainsFunc(words, func(word string) bool { return word == "test" || word == "tests" || word == "e2e" })
	})
}

// contextOf returns the folder that a container is built from. Where no Compose file says, whoever builds it
// chooses: that is taken to be the folder, from the Dockerfile's own up, that has most of what it copies.
func contextOf(s *index.Snapshot, c inventory.Service) string {
	if c.Context != "" {
		return c.Context
	}
	best, most := "", -1
	for dir := range slash.Above(c.Dockerfile) {
		found := 0
		for _, copied := range c.Copies(s) {
			if name := path.Join(dir, copied.Source); s.File(name) != nil || s.IsDir(name) {
				found++
			}
		}
		if found > most {
			best, most = dir, found
		}
	}
	return best
}

// imageOf leaves out the digest.
func imageOf(c inventory.Service) string {
	image, _, _ := strings.Cut(c.Image, "@")
	return image
}

// hosting is a container's tie to a program.
type hosting struct {
	program    *program
	label      string
	confidence float64
	at         Evidence
}

// hosted returns the programs that a container runs or has built into it.
func hosted(s *index.Snapshot, c inventory.Service) (found []hosting) {
	if c.Dockerfile == "" {
		for _, p := range programsOf(s) {
			if c.Store() == "" && (c.ImageName() == p.name || c.Name == p.name && c.Image == "") {
				found = append(found, hosting{p, runs, byName, Evidence{c.Path, c.Line, "has its name"}})
			}
		}
		return found
	}
	context := contextOf(s, c)
	var final []*program
	for _, p := range programsOf(s) {
		var h hosting
		for _, copied := range c.Copies(s) {
			if p.comesWith(s, path.Join(context, copied.Source)) {
				h = hosting{p, "is built from", 0, Evidence{c.Dockerfile, copied.Line, "copies " + copied.Source}}
				if copied.Final {
					final = append(final, p)
					break
				}
			}
		}
		if h.program != nil {
			found = append(found, h)
		}
	}
	// A command runs the program that it names, or else the one beside the Dockerfile, the one in the last stage, or the only one.
	for _, fits := range []func(hosting) bool{
		func(h hosting) bool {
			return slices.ContainsFunc(strings.Fields(c.Command), func(word string) bool { return path.Base(word) == h.program.name })
		},
		func(h hosting) bool { return h.program.dir == path.Dir(c.Dockerfile) },
		func(h hosting) bool { return slices.Contains(final, h.program) },
		func(hosting) bool { return true },
	} {
		if only := slices.DeleteFunc(slices.Clone(found), func(h hosting) bool { return !fits(h) }); len(only) == 1 && c.Command != "" {
			found[slices.Index(found, only[0])].label = runs
			break
		}
	}
	return found
}

// comesWith reports whether copying a path takes a program's entry point along or, if a manifest stands for that, its code.
func (p *program) comesWith(s *index.Snapshot, copied string) bool {
	return slices.ContainsFunc(p.entries, func(e Evidence) bool {
		if isProduct(s.File(e.Path)) {
			return slash.Within(e.Path, copied)
		}
		return slash.Within(p.dir, copied) || slash.Within(copied, p.dir) && s.IsDir(copied)
	})
}

// addContainers joins the containers to what they run and depend on. Unless all
// are wanted, it leaves out those that run neither a program nor a store.
func (f *Flow) addContainers(programs map[*program]*Node, all bool) {
	var services []inventory.Service
	var nodes []*Node
	for _, c := range containers(f.s) {
		at, programsIn := Evidence{c.Path, c.Line, "declares it"}, hosted(f.s, c)
		if !all && c.Store() == "" && !slices.ContainsFunc(programsIn, func(h hosting) bool { return h.label == runs || c.Ports != nil }) {
			continue
		}
		n := f.add("container."+c.Name, Node{Name: c.Name + " container", Kind: "container", Shape: "hexagon", Group: "containers", About: describe(c), Evidence: []Evidence{at}})
		n.Files = filesAt(f.s, []Evidence{at, {Path: c.Dockerfile}})
		services, nodes = append(services, c), append(nodes, n)
		for _, h := range programsIn {
			if programs[h.program] == nil {
				p := h.program
				programs[p] = f.add(p.name, Node{Name: p.name, Kind: p.kind(f.s), Group: "programs", Files: p.files, Evidence: p.entries})
			}
			f.join(n, programs[h.program], h.label, h.confidence, h.at)
		}
		if store := c.Store(); store != "" {
			at.What = "image " + imageOf(c)
			f.join(n, f.outside(store, inventory.Store, at), runs, 0, at)
		}
	}
	for i, c := range services {
		for _, name := range c.Needs {
			at := c.NeededAt[name]
			j := slices.IndexFunc(services, func(other inventory.Service) bool { return other.Name == name && other.Path == at.Path })
			if j < 0 {
				j = slices.IndexFunc(services, func(other inventory.Service) bool {
					return other.Name == name && path.Dir(other.Path) == path.Dir(at.Path)
				})
			}
			if j >= 0 {
				f.join(nodes[i], nodes[j], "depends on", 0, Evidence{Path: at.Path, Line: at.Line})
			}
		}
	}
}

func describe(c inventory.Service) string {
	var parts []string
	image := "image "
	if c.Dockerfile != "" {
		image = "on the image "
	}
	for _, part := range [][2]string{{"built by ", c.Dockerfile}, {image, imageOf(c)}, {"ports ", strings.Join(c.Ports, " ")}} {
		if part[1] != "" {
			parts = append(parts, part[0]+part[1])
		}
	}
	return strings.Join(parts, ", ")
}
