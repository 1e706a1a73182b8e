package lang

import (
	"cmp"
	"slices"
	"strings"
)

// Package is a unit that a manifest declares: a Go module, an npm package, a Python project.
type Package struct {
	Dir         string
	Name        string
	Description string
	Manifest    string
}

// Problem is a file that could not be used, or only in part.
type Problem struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Manifests gathers what a resolver finds in manifests. Embedded, it supplies the Packages and Problems of a [Resolver].
type Manifests struct {
	packages []Package
	problems []Problem
}

// AddPackage notes a package. Of several in one folder, the first counts.
func (m *Manifests) AddPackage(p Package) { m.packages = append(m.packages, p) }

// Fail notes a manifest that could not be used.
func (m *Manifests) Fail(manifest string, err error) {
	m.problems = append(m.problems, Problem{manifest, strings.TrimSpace(err.Error())})
}

// Packages implements Resolver.
func (m *Manifests) Packages() []Package {
	sorted := slices.Clone(m.packages)
	slices.SortStableFunc(sorted, func(a, b Package) int { return cmp.Compare(a.Dir, b.Dir) })
	return slices.CompactFunc(sorted, func(a, b Package) bool { return a.Dir == b.Dir })
}

// Problems implements Resolver.
func (m *Manifests) Problems() []Problem {
	sorted := slices.Clone(m.problems)
	slices.SortStableFunc(sorted, func(a, b Problem) int { return cmp.Compare(a.Path, b.Path) })
	return slices.Compact(sorted)
}
