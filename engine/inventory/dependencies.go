package inventory

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory/manifest"
	"corbel/engine/lang"
	"corbel/engine/lists"
)

// Dependency is a package from outside the repository that some manifest asks for.
type Dependency struct {
	Name      string             `json:"name"`
	Ecosystem manifest.Ecosystem `json:"ecosystem"`
	Versions  []string           `json:"versions,omitempty"`
	// Dev is set if only development or tests need it, wherever it is asked for.
	Dev bool `json:"dev"`
	// Place is the first that asks for it.
	Place
	// Importers counts the files that import it under its own name.
	Importers int `json:"importers"`

	// shipped is set if one of those is not a test.
	shipped bool
}

// Dependencies returns the direct dependencies: the product's before development's, and the most imported first.
func Dependencies(s *index.Snapshot) (found []Dependency) {
	at := map[packageName]int{}
	for _, p := range Projects(s) {
		for _, r := range p.OutsideRequirements(s) {
			key := packageName{p.Ecosystem, r.Name}
			if _, ok := at[key]; !ok {
				used := uses(s)[importName(r.Name)]
				at[key], found = len(found), append(found, Dependency{r.Name, p.Ecosystem, nil, true, Place{r.Path, r.Line}, used.files, used.shipped})
			}
			known := &found[at[key]]
			if known.Dev = known.Dev && r.Dev; r.Version != "" {
				known.Versions = lists.AppendNew(known.Versions, r.Version)
			}
		}
	}
	last := map[bool]int{true: 1}
	slices.SortStableFunc(found, func(a, b Dependency) int {
		return cmp.Or(last[a.Dev]-last[b.Dev], b.Importers-a.Importers, cmp.Compare(a.Name, b.Name))
	})
	return found
}

// Requirement is a dependency as one manifest asks for it.
type Requirement struct {
	manifest.Dependency
	Path string
}

// Requirements returns what a project's manifests ask for, the repository's own packages included.
func (p Project) Requirements(s *index.Snapshot) (found []Requirement) {
	for _, file := range p.Manifests {
		for _, d := range (tree{s}).manifest(path.Split(file)).Dependencies {
			found = append(found, Requirement{d, file})
		}
	}
	return found
}

// OutsideRequirements is Requirements less the repository's own packages.
func (p Project) OutsideRequirements(s *index.Snapshot) []Requirement {
	ours := ownPackages(s)
	return slices.DeleteFunc(p.Requirements(s), func(r Requirement) bool {
		_, artifact, _ := strings.Cut(r.Name, ":")
		return r.Local || ours[packageName{p.Ecosystem, r.Name}] || artifact != "" && ours[packageName{p.Ecosystem, artifact}]
	})
}

type packageName struct {
	ecosystem manifest.Ecosystem
	name      string
}

var ownPackages = index.PerSnapshot(func(s *index.Snapshot) map[packageName]bool {
	ours := map[packageName]bool{}
	for _, p := range Projects(s) {
		if p.Ecosystem == manifest.Python {
			p.Name = manifest.PythonName(p.Name)
		}
		ours[packageName{p.Ecosystem, p.Name}] = true
	}
	return ours
})

// importName evens out the ways in which a package and its module are spelt differently.
func importName(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

type use struct {
	files   int
	last    *index.File
	shipped bool
}

var uses = index.PerSnapshot(func(s *index.Snapshot) map[string]use {
	found := map[string]use{}
	for id, f := range s.Files {
		for _, to := range s.Resolutions(index.ID(id)) {
			if to.Status != lang.External || !own(f) {
				continue
			}
			if name := importName(to.Target); found[name].last != f {
				found[name] = use{found[name].files + 1, f, found[name].shipped || f.Role == index.Source}
			}
		}
	}
	return found
})
