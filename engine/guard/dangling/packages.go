package dangling

import (
	"maps"
	"slices"

	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/inventory/manifest"
	"corbel/engine/lang"
	"corbel/engine/slash"
)

// manifest returns what a file declares, which is nothing unless it is a manifest.
func (d *side) manifest(f *index.File) *manifest.Manifest {
	if f != nil && manifest.EcosystemOf(f.Path) != "" {
		if m, _ := inventory.ReadManifest(d.Snapshot, f); m != nil {
			return m
		}
	}
	return &manifest.Manifest{}
}

// required returns the packages that the manifests of an ecosystem ask for or are, and whether one of them governs a file.
// Those of all projects count, as workspaces and virtual environments share what is installed.
func (d *side) required(ecosystem manifest.Ecosystem, file string) (all map[string]bool, governed bool) {
	all = map[string]bool{}
	for _, p := range inventory.Projects(d.Snapshot) {
		if p.Ecosystem != ecosystem {
			continue
		}
		requirements := p.Requirements(d.Snapshot)
		for _, r := range requirements {
			all[r.Name] = true
		}
		if all[p.Name] = true; slash.Within(file, p.Dir) {
			if slices.ContainsFunc(p.Manifests, d.isBroken) {
				return all, false
			}
			governed = governed || ecosystem != manifest.Python || requirements != nil
		}
	}
	delete(all, "")
	return all, governed
}

func (d *side) isBroken(file string) bool {
	_, err := inventory.ReadManifest(d.Snapshot, d.File(file))
	return err != nil
}

// specs returns the specs and the targets of the imports in a file's language that lead to some kinds of place.
func (d *side) specs(like *index.File, statuses ...lang.Status) (specs, targets map[string]bool) {
	specs, targets = map[string]bool{}, map[string]bool{}
	for id, f := range d.Files {
		if f.Parser() != like.Parser() || f.Role == index.Fixture {
			continue
		}
		for imp, to := range d.Imports(index.ID(id)) {
			if slices.Contains(statuses, to.Status) {
				specs[imp.Spec], targets[to.Target] = true, true
			}
		}
	}
	return specs, targets
}

func (s *scene) weighPackage(c *candidate) bool {
	specs, packages := s.base.specs(c.file, lang.External, lang.Standard)
	if c.Removed = false; specs[c.Name] {
		return false
	}
	var known bool
	switch dialectOf(c.file) {
	case golang:
		known = s.goPackage(c, specs)
	case python:
		known = c.to.Status == lang.Standard || packages[c.to.Target] || s.pythonPackage(c, packages)
	default:
		known = c.to.Status == lang.Standard || packages[c.to.Target] || s.npmPackage(c, packages)
	}
	if known { // the files inside another's package are not seen
		return c.slipAmong(c.Name, slices.Values(slices.Sorted(maps.Keys(specs))))
	}
	c.Certain = c.Certain && (misspells(c.to.Target, c.Nearest) || !s.head.tolerated(c)) && !isSample(c.Path)
	return true
}
