package python

import (
	"strings"

	"corbel/engine/lang"
)

type resolver struct {
	lang.Manifests
	*layout
	tree     lang.Tree
	projects map[string]*project

	// distributions holds the normalized names of the projects.
	distributions map[string]bool
	// offers lists, for a top-level name, the projects' folders that hold it.
	offers map[string][]location
	// offeredTo holds the answers of offered, by project folder and name.
	offeredTo map[member][]location
	// sourceRoots are those of all projects.
	sourceRoots map[string]bool
	// renamers are the projects that keep a package in a folder of another name.
	renamers []*project
	// topLevel counts the modules of each name that a change to sys.path could make importable.
	topLevel map[string]int

	searchPaths map[string]*searchPath
	namespaces  map[string]bool   // answers of usedAsPackage
	lookUps     map[member]lookUp // by project folder and module name
}

// lookUp is the deepest module found for a name, and the parts of the name below it.
type lookUp struct {
	at      found
	missing []string
}

func newResolver(tree lang.Tree) *resolver {
	r := &resolver{
		layout: newLayout(tree.Paths()), tree: tree, projects: map[string]*project{},
		distributions: map[string]bool{}, offers: map[string][]location{}, topLevel: map[string]int{},
		offeredTo: map[member][]location{}, sourceRoots: map[string]bool{},
		searchPaths: map[string]*searchPath{}, namespaces: map[string]bool{}, lookUps: map[member]lookUp{},
	}
	r.findProjects()
	r.indexOffers()
	return r
}

// Resolve implements lang.Resolver.
func (r *resolver) Resolve(file string, facts *lang.Facts) []lang.Resolution {
	if len(facts.Imports) == 0 {
		return nil
	}
	dir := split(file).dir
	s := r.searchPath(dir)
	im := importer{r, file, s, s.beside, nil}
	if isTest(file) {
		im.beside, im.testRoots = r.baseDir(dir), s.testRoots
	} else if importsFrom(facts, r.namespaceOf(s)) {
		im.beside = ""
	}
	resolutions := make([]lang.Resolution, len(facts.Imports))
	for i, imp := range facts.Imports {
		name := ""
		if len(imp.Names) > 0 {
			name = imp.Names[0].Name
		}
		if strings.HasPrefix(imp.Spec, ".") {
			resolutions[i] = im.relative(imp.Spec, name)
		} else {
			resolutions[i] = im.absolute(imp.Spec, name)
		}
	}
	return resolutions
}
