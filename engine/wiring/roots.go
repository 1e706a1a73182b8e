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

var requestingWords = wordsOf("fetch axios request requests httpx client get post put patch delete url uri api")

// clientRoots returns the files that may hold a request for one of a table's routes.
func clientRoots(s *index.Snapshot, t table) (roots []index.ID) {
	var segments words
	for segment := range t.bySegment {
		if parts := strings.FieldsFunc(segment, func(r rune) bool { return r == '-' || r == '.' }); len(parts) > 0 {
			segments = append(segments, wordsOf(parts[0])...)
		}
	}
	for id, f := range s.Files {
		if !readable(f) || !requestingWords.in(f) {
			continue
		}
		// The path may be a constant of another file.
		isRoot := f.Language != "Go" && mentions(f, "fetch") || importsAny(f, "axios", "supertest", "@angular/common/http", "fastapi.testclient", "org.springframework.cloud.openfeign")
		if !isRoot && segments.in(f) {
			found, _ := cluesOf(s, f)
			isRoot = found.path
		}
		if isRoot {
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
	// path is set if some string starts as a path or a URL does, and passed if one may be an argument.
	path, passed bool
}

var cluesOf = index.PerContent(func(_, source string) (found clues, _ error) {
	for i := 0; i < len(source) && !found.passed; i++ {
		if c := source[i]; c != '"' && c != '\'' && c != '`' {
			continue
		}
		rest := source[i+1 : min(len(source), i+maxText)]
		end := strings.IndexAny(rest, source[i:i+1]+" \n")
		if end < 0 || !strings.Contains(rest[:end], "/") || rest[0] == '.' || rest[0] == '@' {
			i += max(end, 0)
			continue
		}
		before := strings.TrimRight(source[max(0, i-maxText):i], "fr \t\n")
		loads := strings.HasSuffix(before, "require(") || strings.HasSuffix(before, "import(")
		passed := strings.HasSuffix(before, "(") && !loads || strings.HasSuffix(before, ",") && rest[0] == '/'
		found.passed = passed
		found.path = found.path || passed || strings.ContainsRune("/${%", rune(rest[0])) || strings.HasPrefix(rest, "http")
		i += end + 1
	}
	return found, nil
})
