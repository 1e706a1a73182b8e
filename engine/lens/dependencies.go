package lens

import (
	"fmt"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/inventory/manifest"
	"corbel/engine/lang"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/slash"
)

// locks are the lock files of the ecosystems in which a project is expected to have one.
var locks = map[manifest.Ecosystem][]string{
	manifest.NPM:      {"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"},
	manifest.Python:   {"uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pylock.toml"},
	manifest.Go:       {"go.sum"},
	manifest.Cargo:    {"Cargo.lock"},
	manifest.Bundler:  {"Gemfile.lock"},
	manifest.Composer: {"composer.lock"},
	manifest.Pub:      {"pubspec.lock"},
}

func hasDependencies(s *index.Snapshot) bool {
	return slices.ContainsFunc(inventory.Projects(s), func(p inventory.Project) bool { return len(p.OutsideRequirements(s)) > 0 })
}

func deriveDependencies(f *Flow) {
	projects, nodes := inventory.Projects(f.s), map[*inventory.Project]*Node{}
	for i := range projects {
		if p := &projects[i]; len(p.OutsideRequirements(f.s)) > 0 || p.Workspace != "" {
			nodes[p] = f.addProject(p)
		}
	}
	for i := range projects {
		from := nodes[&projects[i]]
		for _, id := range sources(f.s)[&projects[i]] {
			for _, edge := range f.s.Edges(id) {
				targets := f.s.Targets(edge.To)
				if from == nil || len(targets) == 0 {
					continue
				}
				if to := nodes[projectOf(f.s, f.s.Files[targets[0]])]; to != nil && to != from {
					f.join(from, to, "imports", 0, Evidence{f.s.Files[id].Path, edge.Line, "imports " + edge.To})
				}
			}
		}
	}
	f.addDisagreements()
}

func (f *Flow) addProject(p *inventory.Project) *Node {
	required, lock := p.OutsideRequirements(f.s), inventory.Nearest(f.s, p.Dir, locks[p.Ecosystem]...)
	n := f.add(nameOf(p), Node{Name: nameOf(p), Kind: "project", Group: "projects"})
	for _, file := range p.Manifests {
		n.Evidence = append(n.Evidence, Evidence{Path: file, Line: 1})
	}
	n.Files = filesAt(f.s, n.Evidence)
	var dev int
	var unbounded, floating, unreleased, unused []Evidence
	imported := importsOf(f.s, p)
	for _, r := range required {
		at := Evidence{r.Path, r.Line, r.Name}
		if r.Dev {
			dev++
		}
		switch version := strings.TrimSpace(r.Version); {
		case strings.Contains(version, "://") || strings.HasPrefix(version, "git") || p.Ecosystem == manifest.Go && strings.Count(version, "-") >= 2:
			unreleased = append(unreleased, at)
		case version == "*" || version == "latest" || version == "" && (p.Ecosystem == manifest.Python || p.Ecosystem == manifest.NPM):
			unbounded = append(unbounded, at)
		}
		if lock == "" && locks[p.Ecosystem] != nil && p.Ecosystem != manifest.Go && !isExact(p.Ecosystem, r.Version) {
			floating = append(floating, at)
		}
		// Elsewhere a package's name does not say what it is imported as.
		if _, ok := imported[r.Name]; !ok && !r.Dev && p.Ecosystem == manifest.NPM && len(imported) > 0 && !strings.HasPrefix(r.Name, "@types/") {
			unused = append(unused, at)
		}
	}
	n.About = fmt.Sprintf("%s: %s, %d for development only", p.Ecosystem, phrase.Count(len(required), "dependency"), dev)
	if lock != "" {
		n.About += "; locked by " + lock
	}
	f.addFinding(n, "unlocked", "Ranges with no lock file", 0, floating)
	f.addFinding(n, "unbounded", "Any version will do", 0, unbounded)
	f.addFinding(n, "unreleased", "Taken from a commit or an address", 0, unreleased)
	f.addFinding(n, "undeclared", "Imported, and in no manifest", presumed, undeclared(f.s, p, imported))
	f.addFinding(n, "unused", "Required, and imported nowhere", guessed, unused)
	return n
}

func (f *Flow) addFinding(parent *Node, key, name string, confidence float64, found []Evidence) {
	var names []string
	for _, e := range found {
		name, _, _ := strings.Cut(e.What, " ")
		names = lists.AppendNew(names, name)
	}
	if parent != nil {
		key = strings.TrimPrefix(parent.ID, f.ID+separator) + "." + key
	}
	if found != nil {
		f.add(key, Node{Name: name, Kind: "finding", Shape: "note", Parent: parent, About: phrase.Some(names, maxNamed), Files: filesAt(f.s, found), Evidence: found, Confidence: confidence})
	}
}

// isExact reports whether a version leaves the package manager no choice.
func isExact(ecosystem manifest.Ecosystem, version string) bool {
	release, _, _ := strings.Cut(version, "-") // in what follows, as in -next.3, an x is a letter
	if version == "" || strings.ContainsAny(version, "^~<>*|!") || strings.Contains(release, "x") || strings.Contains(version, " - ") {
		return false
	}
	return strings.HasPrefix(version, "=") || ecosystem != manifest.Cargo && version != "latest"
}

// importsOf returns the first import of each outside package by the code under an npm project, that of the product before any other.
func importsOf(s *index.Snapshot, p *inventory.Project) map[string]Evidence {
	first := map[string]Evidence{}
	if p.Ecosystem != manifest.NPM {
		return nil
	}
	for id, file := range s.Under(p.Dir) {
		for imp, to := range s.Imports(id) {
			if to.Status == lang.External && manifest.Governing(file.Language) == p.Ecosystem && first[to.Target].Path == "" {
				first[to.Target] = Evidence{}
				if file.Role == index.Source && imp.Flags&lang.TypeOnly == 0 && projectOf(s, file) == p {
					first[to.Target] = Evidence{file.Path, imp.Line, to.Target}
				}
			}
		}
	}
	return first
}

// undeclared returns the imports of packages that neither a project nor one above it asks for.
func undeclared(s *index.Snapshot, p *inventory.Project, imported map[string]Evidence) (found []Evidence) {
	declared := map[string]bool{}
	for dir := range slash.UpFrom(p.Dir) {
		if above := projectsByPlace(s)[placeOf(dir, p.Ecosystem)]; above != nil {
			for _, r := range above.Requirements(s) {
				declared[r.Name] = true
			}
		}
	}
	for name, at := range imported {
		if at.Path != "" && !declared[name] && !strings.ContainsAny(name, ":$~#") {
			found = append(found, at)
		}
	}
	slices.SortFunc(found, func(a, b Evidence) int { return strings.Compare(a.What, b.What) })
	return found
}

// addDisagreements finds the packages that projects ask for in different versions.
func (f *Flow) addDisagreements() {
	type asked struct {
		inventory.Requirement
		by *inventory.Project
	}
	var names []string
	all, projects := map[string][]asked{}, inventory.Projects(f.s)
	for i, p := range projects {
		for _, r := range p.OutsideRequirements(f.s) {
			if name := string(p.Ecosystem) + " " + r.Name; r.Version != "" {
				if all[name] == nil {
					names = append(names, name)
				}
				all[name] = append(all[name], asked{r, &projects[i]})
			}
		}
	}
	var found []Evidence
	for _, name := range names {
		first := all[name][0]
		if slices.ContainsFunc(all[name], func(a asked) bool { return a.by != first.by && a.Version != first.Version }) {
			for _, a := range all[name] {
				found = append(found, Evidence{a.Path, a.Line, a.Name + " " + a.Version})
			}
		}
	}
	f.addFinding(nil, "several-versions", "Different versions in different projects", 0, found)
}
