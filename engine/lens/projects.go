package lens

import (
	"cmp"
	"path"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/inventory/manifest"
	"corbel/engine/slash"
)

// projectOf returns the nearest project of a file's language, or the one that it is a manifest of, or nil.
func projectOf(s *index.Snapshot, f *index.File) *inventory.Project {
	at, ecosystem := projectsByPlace(s), cmp.Or(manifest.Governing(f.Language), manifest.EcosystemOf(f.Path))
	if ecosystem == "" {
		return nil
	}
	for dir := range slash.Above(f.Path) {
		if p := at[placeOf(dir, ecosystem)]; p != nil {
			return p
		}
	}
	return nil
}

func placeOf(dir string, ecosystem manifest.Ecosystem) [2]string {
	return [2]string{dir, string(ecosystem.Family())}
}

var projectsByPlace = index.PerSnapshot(func(s *index.Snapshot) map[[2]string]*inventory.Project {
	at, projects := map[[2]string]*inventory.Project{}, inventory.Projects(s)
	for i, p := range projects {
		at[placeOf(p.Dir, p.Ecosystem)] = &projects[i]
	}
	return at
})

// nameOf is a project's folder, or for the root's its name.
func nameOf(p *inventory.Project) string {
	if p.Dir != "." {
		return path.Base(p.Dir)
	}
	name := p.Name
	if base := path.Base(name); p.Ecosystem == manifest.Go && len(base) > 1 && strings.TrimRight(base, "0123456789") == "v" {
		name = path.Dir(name)
	}
	return path.Base(cmp.Or(name, string(p.Ecosystem)+" project"))
}

// sources has the product's files of each project, in order.
var sources = index.PerSnapshot(func(s *index.Snapshot) map[*inventory.Project][]index.ID {
	files := map[*inventory.Project][]index.ID{}
	for id, f := range s.Files {
		if isProduct(f) && manifest.Governing(f.Language) != "" {
			p := projectOf(s, f)
			files[p] = append(files[p], index.ID(id))
		}
	}
	return files
})
