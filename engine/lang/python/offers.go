package python

import (
	"maps"
	"slices"
	"strings"
)

// indexOffers records the top-level modules that each named project could install for the others.
func (r *resolver) indexOffers() {
	owners := map[string]*project{}
	for _, dir := range slices.Sorted(maps.Keys(r.projects)) {
		p := r.projects[dir]
		for _, root := range p.sourceRoots {
			r.sourceRoots[root] = true
		}
		if p.Name != "" && !isUnder(p.Manifest, "fixtures", "testdata") {
			r.distributions[normalize(p.Name)] = true
			for _, root := range append([]string{p.Dir}, p.sourceRoots...) {
				owners[root] = p
			}
			if len(p.renamed) > 0 {
				r.renamers = append(r.renamers, p)
			}
		}
	}
	for at, m := range r.modules {
		if owner := owners[at.dir]; owner != nil && !isScaffolding(at.name) {
			r.offers[at.name] = append(r.offers[at.name], location{at.dir, owner})
		}
		if m.file != "" && r.mayBeRoot(at.dir) {
			r.topLevel[at.name]++
		}
	}
	for _, offers := range r.offers {
		slices.SortFunc(offers, func(a, b location) int { return strings.Compare(a.dir, b.dir) })
	}
}

// mayBeRoot reports whether code could put dir on sys.path without breaking up a package.
func (r *resolver) mayBeRoot(dir string) bool { return !r.isPackage(dir) && !r.insidePackage(dir) }

// isScaffolding reports whether a top-level name is one that projects have and do not install.
func isScaffolding(name string) bool {
	switch name {
	case "tests", "test", "docs", "doc", "examples", "scripts", "benchmarks", "src", "setup", "conftest", "noxfile":
		return true
	}
	return false
}

// offered returns the folders of other projects in which a top-level name may be looked for.
func (r *resolver) offered(s *searchPath, name string) []location {
	key := member{s.projects[0].Dir, name}
	dirs, known := r.offeredTo[key]
	if !known {
		dirs = r.selectOffers(s, name)
		r.offeredTo[key] = dirs
	}
	return dirs
}

func (r *resolver) selectOffers(s *searchPath, name string) []location {
	normal := normalize(name)
	if r.thirdParty(s, normal) {
		return nil
	}
	var dirs []location
	for _, offer := range r.offers[name] {
		p := offer.owner
		own := normalize(p.Name)
		// A flat project's folder also holds modules that are private to it.
		installs := offer.dir != p.Dir || p.provides[normal] || strings.Contains("_"+own+"_", "_"+normal+"_") ||
			len(p.sourceRoots) == 0 && s.requires(own)
		if installs && !slices.Contains(s.projects, p) {
			dirs = append(dirs, offer)
		}
	}
	return dirs
}

// thirdParty reports whether a normalized name is that of a dependency which the repository does not hold.
func (r *resolver) thirdParty(s *searchPath, name string) bool {
	return s.requires(name) && !r.distributions[name]
}
