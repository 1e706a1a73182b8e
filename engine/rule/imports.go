package rule

import (
	"iter"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
)

// What a policy can exempt.
const (
	exemptTests    = "tests"
	exemptTypeOnly = "type-only"
	exemptDynamic  = "dynamic"
)

// The units of a policy's key per, besides the file.
const (
	perFolder = "folder"
	perEntry  = "entry"
)

// dependency is the first import, of those that count, by which a file loads something else in the repository.
type dependency struct {
	Step
	from index.ID
	// loads has the file, or all the files of the package.
	loads []index.ID
}

// imports yields the imports of a file that are not exempt.
func (s scene) imports(id index.ID, exempt []string) iter.Seq2[lang.Import, lang.Resolution] {
	file, skipped := s.Files[id], lang.Declares
	noTests, noTypes := slices.Contains(exempt, exemptTests), slices.Contains(exempt, exemptTypeOnly)
	if noTypes {
		skipped |= lang.TypeOnly
	}
	if slices.Contains(exempt, exemptDynamic) {
		skipped |= lang.Dynamic
	}
	return func(yield func(lang.Import, lang.Resolution) bool) {
		if !isCode(file) || noTests && file.Role.ServesTests() || noTypes && onlyTypes(file) {
			return
		}
		for imp, to := range s.Imports(id) {
			if imp.Flags&skipped == 0 && (!noTests || !inTestModule(file, imp.Line)) && !yield(imp, to) {
				return
			}
		}
	}
}

// onlyTypes reports whether a file is one of declarations, which is never run.
func onlyTypes(file *index.File) bool {
	return slices.ContainsFunc([]string{".d.ts", ".d.mts", ".d.cts", ".pyi"}, func(end string) bool { return strings.HasSuffix(file.Path, end) })
}

// inTestModule reports whether a line is among the tests that a Rust file has inside it.
func inTestModule(file *index.File, line int32) bool {
	return file.Language == "Rust" && slices.ContainsFunc(file.Facts.Symbols, func(s lang.Symbol) bool {
		return s.Kind == lang.Module && (s.Name == "tests" || s.Name == "test") && s.Line <= line && line <= s.EndLine
	})
}

func (s scene) dependencies(id index.ID, exempt []string) []dependency {
	return s.dependenciesInto(nil, id, exempt)
}

// dependenciesInto writes over room, so that a loop over all files needs but one array.
func (s scene) dependenciesInto(room []dependency, id index.ID, exempt []string) []dependency {
	all, name, dir := room[:0], s.Files[id].Path, s.Files[id].Dir()
	for imp, to := range s.imports(id, exempt) {
		own := to.Target == name || to.Status == lang.ToDir && to.Target == dir
		if to.Internal() && !own && !slices.ContainsFunc(all, func(d dependency) bool { return d.To == to.Target }) {
			if loads := s.Targets(to.Target); len(loads) > 0 {
				all = append(all, dependency{Step{name, imp.Line, to.Target}, id, loads})
			}
		}
	}
	return all
}

// eachDependency yields those of the files to judge.
func (j *judge) eachDependency() iter.Seq[dependency] {
	return func(yield func(dependency) bool) {
		var all []dependency
		for id := range j.each() {
			all = j.dependenciesInto(all, id, j.Rule.Exempt)
			for _, d := range all {
				if !yield(d) {
					return
				}
			}
		}
	}
}

func (j *judge) reportImport(d dependency, why string) *Violation {
	return j.report(d.Path, d.To, d.Path, d.Line, "imports %s%s", d.To, why)
}

// inPackage reports whether a file is only ever imported with the rest of its folder.
func inPackage(file *index.File) bool {
	return file.Language == "Go" && !strings.HasSuffix(file.Path, "_test.go")
}

// units names, for each file to judge, the whole that it is part of by the rule's key per.
func (j *judge) units() []string {
	units := make([]string, len(j.Files))
	if entries := j.entries(j.Rule); j.Rule.Per == perEntry {
		for id, entry := range j.narrowest(entries) {
			if units[id] = "."; entry >= 0 {
				units[id] = string(entries[entry])
			}
		}
	}
	for id, file := range j.Files {
		switch {
		case !j.from[id] || !isCode(file):
			units[id] = ""
		case j.Rule.Per == perEntry:
		// A Go test may import what imports its package, so it is no part of that.
		case inPackage(file) || j.Rule.Per == perFolder && file.Language != "Go":
			units[id] = file.Dir()
		default:
			units[id] = file.Path
		}
	}
	return units
}
