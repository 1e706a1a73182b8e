package wiring

// These functions choose the files to evaluate, from the index and a glance at the text.

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/index/terms"
	"corbel/engine/lang"
	"corbel/engine/wiring/sketch"
)

var (
	goServerWords = wordsOf("Handle HandleFunc NewServeMux ServeMux")
	routingWords  = wordsOf("get post put patch delete route use handle")
	mountingWords = wordsOf("route routes router mount urlpatterns")
	pluginWords   = wordsOf("use register")
)

// serverRoots returns the files that can register a route: those that import a framework
// and, in the languages that have any of those, the files that may be given a router.
func serverRoots(s *index.Snapshot) (roots []index.ID) {
	isRoot, near := make([]bool, len(s.Files)), map[string]bool{}
	// A Go file that does not name a router's type has it from its own package.
	circle := func(f *index.File) string {
		if strings.HasSuffix(f.Path, ".go") {
			return path.Dir(f.Path)
		}
		return f.Parser().Name() + ":"
	}
	ships := func(f *index.File) bool { return f.Role != index.Test && readable(f) }
	for id, f := range s.Files {
		if ships(f) && (importsAny(f, serverModules...) || goServerWords.in(f) && importsAny(f, "net/http") || f.Language != "Go" && mentions(f, "fastify")) {
			isRoot[id], near[circle(f)] = true, !isJVM(f)
		}
	}
	if len(near) == 0 {
		return nil
	}
	for id, f := range s.Files {
		if !isRoot[id] && ships(f) && near[circle(f)] && routingWords.in(f) {
			found, _ := cluesOf(s, f)
			isRoot[id] = found.passed
		}
	}
	// Routers are mounted by the files that import them or, in Go, by their neighbours.
	importsRoot, judged := map[string]bool{}, map[string]bool{}
	holdsRoot := func(to lang.Resolution) bool {
		if _, ok := judged[to.Target]; !ok && to.Internal() {
			judged[to.Target] = slices.ContainsFunc(s.Targets(to.Target), func(id index.ID) bool { return isRoot[id] })
		}
		return to.Internal() && judged[to.Target]
	}
	unit := func(f *index.File) string {
		if f.Language == "Go" {
			return path.Dir(f.Path)
		}
		return f.Path
	}
	for id, f := range s.Files {
		if ships(f) && slices.ContainsFunc(s.Resolutions(index.ID(id)), holdsRoot) {
			importsRoot[unit(f)] = true
		}
	}
	for id, f := range s.Files {
		if isRoot[id] || ships(f) && importsRoot[unit(f)] && (mountingWords.in(f) || f.Language != "Go" && pluginWords.in(f)) {
			roots = append(roots, index.ID(id))
		}
	}
	return roots
}

var (
	requestingWords = wordsOf("fetch axios request requests httpx client get post put patch delete url uri api")
	fetchWords      = wordsOf("fetch")
	clientModules   = []string{"axios", "supertest", "@angular/common/http", "fastapi.testclient", "org.springframework.cloud.openfeign"}
)

// clientRoots returns the files that may hold a request for one of some routes.
func clientRoots(s *index.Snapshot, t routeIndex) (roots []index.ID) {
	var segments words
	for segment := range t.bySegment {
		if parts := strings.FieldsFunc(segment, func(r rune) bool { return r == '-' || r == '.' }); len(parts) > 0 {
			segments = append(segments, wordsOf(parts[0])...)
		}
	}
	isRoot := make([]bool, len(s.Files))
	for id, f := range s.Files {
		if !readable(f) {
			continue
		}
		if f.Language != "Go" && (fetchWords.in(f) || importsAny(f, clientModules...)) {
			isRoot[id] = true
		}
		if !segments.in(f) {
			continue
		}
		found, _ := cluesOf(s, f)
		if !slices.ContainsFunc(found.segments, func(segment string) bool { return t.bySegment[segment] != nil }) {
			continue
		}
		isRoot[id] = isRoot[id] || requestingWords.in(f)
		if !found.passed && f.Language != "Go" { // a file of constants
			for _, importer := range s.Importers(index.ID(id)) {
				isRoot[importer] = isRoot[importer] || readable(s.Files[importer]) && requestingWords.in(s.Files[importer])
			}
		}
	}
	for id, is := range isRoot {
		if is {
			roots = append(roots, index.ID(id))
		}
	}
	return roots
}

// readable reports whether a file is code of the project's own that can be sketched.
func readable(f *index.File) bool {
	return (f.Role == index.Source || f.Role == index.Test || f.Role == index.Generated) && f.Parsed() && sketch.Reads(f.Path) && !strings.HasSuffix(f.Path, ".d.ts")
}

// mentions reports, from the index alone, whether a file may contain a name.
func mentions(f *index.File, name string) bool { return f.Words.Count(terms.Of(name)) > 0 }

// words is a set of names to look for in many files.
type words []terms.Term

func wordsOf(names string) (w words) {
	for name := range strings.FieldsSeq(names) {
		w = append(w, terms.Of(name))
	}
	return w
}

func (w words) in(f *index.File) bool {
	return slices.ContainsFunc(w, func(t terms.Term) bool { return f.Words.Count(t) > 0 })
}

// importsAny reports whether a file imports one of modules or something under it.
func importsAny(f *index.File, modules ...string) bool {
	for i := range f.Facts.Imports {
		for _, module := range modules {
			if rest, ok := strings.CutPrefix(f.Facts.Imports[i].Spec, module); ok && (rest == "" || rest[0] == '/' || rest[0] == '.') {
				return true
			}
		}
	}
	return false
}

// clues are what a file's text shows without being parsed.
type clues struct {
	// segments are those of the strings that look like a path or a URL.
	segments []string
	// passed is set if such a string may be an argument.
	passed bool
}

var cluesOf = index.PerContent(func(_, source string) (found clues, _ error) {
	seen := map[string]bool{"": true}
	for i := 0; i < len(source); i++ {
		if c := source[i]; c != '"' && c != '\'' && c != '`' {
			continue
		}
		rest := source[i+1 : min(len(source), i+maxText)]
		end := strings.IndexAny(rest, source[i:i+1]+"\n")
		if end <= 0 || !strings.Contains(rest[:end], "/") {
			continue
		}
		before := strings.TrimRight(source[max(0, i-maxText):i], "fr \t\n")
		loads := strings.HasSuffix(before, "require(") || strings.HasSuffix(before, "import(") || strings.HasSuffix(before, "import (")
		passed := strings.HasSuffix(before, "(") && !loads && rest[0] != '.' || strings.HasSuffix(before, ",") && rest[0] == '/'
		if !passed && !strings.ContainsRune("/${%", rune(rest[0])) && !strings.HasPrefix(rest, "http") {
			continue
		}
		first, _, _ := strings.Cut(rest[:end], "/")
		if strings.Contains(first, " ") && !strings.Contains(first, "{") && verbOf(strings.TrimSpace(first)) == "" {
			continue // a sentence
		}
		found.passed = found.passed || passed
		for segment := range strings.FieldsFuncSeq(rest[:end], func(r rune) bool { return strings.ContainsRune("/?#${}%", r) }) {
			if !seen[segment] {
				seen[segment], found.segments = true, append(found.segments, strings.Clone(segment))
			}
		}
		i += end + 1
	}
	return found, nil
})
