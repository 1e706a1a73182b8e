package jvm

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/slash"
)

type resolver struct {
	*nominal.Modules
	table *nominal.Table
	// packages holds the packages that have a file.
	packages map[string]bool
	scopes   map[string]*scope
}

func newResolver(tree lang.Tree) *resolver {
	r := &resolver{Modules: nominal.NewModules(), table: nominal.NewTable(), packages: map[string]bool{}, scopes: map[string]*scope{}}
	r.table.Rank, r.table.Supertype = r.rank, r.supertype
	readMaven(tree, r.Modules)
	readGradle(tree, r.Modules)
	for _, name := range tree.Paths() {
		if !strings.HasSuffix(name, ".java") && !strings.HasSuffix(name, ".kt") {
			continue
		}
		if facts := tree.Facts(name); facts != nil {
			r.table.AddFile(name, facts)
			r.packages[facts.Package] = true
			if strings.HasSuffix(name, ".kt") { // the class by which Java reaches the file's functions
				facade := nominal.Capitalise(slash.Stem(name)) + "Kt"
				r.table.Add(nominal.Entry{Path: name, Facts: facts, Declaration: &lang.Declaration{Name: nominal.Join(facts.Package, facade)}})
			}
		}
	}
	return r
}

// How near two files are.
const (
	sameFile = iota
	sameFolder
	sameSourceSet
	sameModule
	dependency
	unrelated
)

// rank orders declarations by nearness, and those equally near by whether every source set sees them.
func (r *resolver) rank(from string, to nominal.Entry) int {
	if from == to.Path {
		return sameFile
	}
	if to.Symbol != 0 && strings.HasSuffix(to.Path, ".kt") && !to.Facts.Symbol(to.Symbol).Exported {
		return nominal.Hidden
	}
	here, there := r.Of(from), r.Of(to.Path)
	root, set := sourceSet(from)
	otherRoot, otherSet := sourceSet(to.Path)
	nearness := unrelated
	switch {
	case path.Dir(from) == path.Dir(to.Path):
		nearness = sameFolder
	case isTestSet(otherSet) && isMainSet(set):
		return nominal.Hidden
	case here == there && set != "" && root == otherRoot && set == otherSet:
		nearness = sameSourceSet
	case here == there && (root == otherRoot && set != "" || here != nil):
		nearness = sameModule
	case r.Reaches(here, there):
		nearness = dependency
	case to.Facts.Package == "": // such names are chosen with no thought of other modules
		return nominal.Hidden
	}
	if isMainSet(otherSet) || to.Symbol != 0 && to.Facts.Symbol(to.Symbol).Forward { // "expect" stands for every "actual"
		return 2 * nearness
	}
	return 2*nearness + 1
}

// sourceSet cuts a path such as app/src/main/java/A.java into "app/" and "main".
func sourceSet(file string) (root, set string) {
	start := 0
	if !strings.HasPrefix(file, "src/") {
		if start = strings.Index(file, "/src/") + 1; start == 0 {
			return "", ""
		}
	}
	set, _, _ = strings.Cut(file[start+len("src/"):], "/")
	return file[:start], set
}

func isMainSet(set string) bool { return set == "main" || set == "commonMain" }
func isTestSet(set string) bool { return set == "test" || strings.HasSuffix(set, "Test") }

// Resolve implements lang.Resolver.
func (r *resolver) Resolve(file string, facts *lang.Facts) []lang.Resolution {
	s := r.newScope(file, facts)
	s.inherited = r.table.Inherited(file, facts)
	resolved := make([]lang.Resolution, len(facts.Imports))
	for i, imp := range facts.Imports {
		if imp.Flags&lang.Implicit != 0 {
			resolved[i] = s.mention(imp.Spec)
		} else {
			resolved[i] = r.statement(file, imp)
		}
	}
	return resolved
}

func (r *resolver) supertype(file string, facts *lang.Facts, imp lang.Import) []nominal.Entry {
	if imp.Flags&lang.Implicit == 0 {
		found, _ := r.qualified(file, imp.Spec)
		return found
	}
	if r.scopes[file] == nil {
		r.scopes[file] = r.newScope(file, facts)
	}
	found, _ := r.scopes[file].find(imp.Spec, isValue)
	return found
}

// qualified finds the longest start of a full name that is declared, and returns the rest too.
func (r *resolver) qualified(from, name string) (found []nominal.Entry, rest string) {
	for prefix := name; prefix != ""; prefix, _ = nominal.Split(prefix) {
		found = r.table.Find(from, prefix)
		if types := ofKind(found, lang.Kind.IsType); types != nil {
			return types, strings.TrimPrefix(name[len(prefix):], ".")
		}
		if found != nil && prefix == name {
			return found, ""
		}
	}
	return nil, ""
}

// statement resolves an import that is written as one.
func (r *resolver) statement(from string, imp lang.Import) lang.Resolution {
	wildcard := imp.Names[0].Name == "*"
	if wildcard && r.packages[imp.Spec] {
		return lang.Resolution{Status: lang.Nowhere}
	}
	found, rest := r.qualified(from, imp.Spec)
	owner, name := nominal.Split(imp.Spec)
	if found == nil {
		found = r.table.Find(from, nominal.Join(owner, extensionMark+name))
	}
	if found != nil {
		return nominal.Only(r.table.Descend(found, rest))
	}
	pkg := packageOf(imp.Spec, wildcard)
	if isStandard(pkg) {
		return lang.Resolution{Status: lang.Standard, Target: pkg}
	}
	if r.table.All(imp.Spec) != nil {
		return lang.Resolution{Reason: "declared only where this file cannot see it"}
	}
	for own := pkg; own == pkg && pkg != "" || strings.Count(own, ".") >= 2; own, _ = nominal.Split(own) {
		if r.packages[own] {
			return lang.Resolution{Reason: "no file declares it under " + own + "; it may be generated"}
		}
	}
	return lang.Resolution{Status: lang.External, Target: pkg}
}

// packageOf returns the package in an imported name, taking its first capital to start a type.
func packageOf(spec string, wildcard bool) string {
	parts := strings.Split(spec, ".")
	end := slices.IndexFunc(parts, nominal.Capitalised)
	if end < 0 {
		if end = len(parts); !wildcard {
			end--
		}
	}
	return strings.Join(parts[:max(end, 1)], ".")
}

// isStandard reports whether a package is the JDK's or Kotlin's. Much of javax is neither.
func isStandard(pkg string) bool {
	first, rest, _ := strings.Cut(pkg, ".")
	second, _, _ := strings.Cut(rest, ".")
	switch first {
	case "java", "jdk", "sun", "kotlin":
		return true
	case "javax":
		switch second {
		case "accessibility", "crypto", "imageio", "lang", "management", "naming", "net", "print", "rmi", "script", "security", "smartcardio", "sound", "sql", "swing", "tools":
			return true
		}
		return rest == "annotation.processing" || second == "xml" && !strings.HasPrefix(rest, "xml.bind")
	}
	return slices.ContainsFunc([]string{"org.w3c.dom.", "org.xml.sax.", "org.ietf.jgss.", "com.sun.net.httpserver.", "com.sun.source.", "com.sun.management."},
		func(prefix string) bool { return strings.HasPrefix(pkg+".", prefix) })
}

// ofKind returns the entries whose kind is one to keep, or nil.
func ofKind(entries []nominal.Entry, keep func(lang.Kind) bool) (kept []nominal.Entry) {
	for _, e := range entries {
		if keep(e.Kind()) {
			kept = append(kept, e)
		}
	}
	return kept
}
