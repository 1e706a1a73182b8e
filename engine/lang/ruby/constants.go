package ruby

import (
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/lists"
	"corbel/engine/slash"
)

// maxAncestors is the most modules that a constant is looked for in.
const maxAncestors = 100

// How near two files are.
const (
	sameProject = iota
	needed
	otherGem
)

func (r *resolver) rank(from string, to nominal.Entry) int {
	here, there := r.places[from], r.places[to.Path]
	switch {
	case from == to.Path:
		return sameProject
	case there.alone || there.tests != "" && here.tests == "":
		return nominal.Hidden
	case here.project == there.project:
		return sameProject
	case there.shipped && r.Reaches(r.Of(from), r.Of(to.Path)):
		return needed
	case there.shipped || there.project == "." || strings.HasPrefix(from, there.project+"/"):
		return otherGem
	}
	return nominal.Hidden
}

// lookup finds constants for one file. Their names are dotted.
type lookup struct {
	*resolver
	file string
	// required holds the files that it requires itself.
	required map[string]bool
}

func (l lookup) sees(e nominal.Entry) bool {
	return l.required[e.Path] || l.rank(l.file, e) != nominal.Hidden
}

func (l lookup) exists(name string) bool {
	return l.namespaces[name] || slices.ContainsFunc(l.table.All(name), l.sees)
}

// find returns the full name of the longest start of a constant that the repository has, and the rest.
// Like Ruby, it tries the modules around the place, the ancestors of the innermost, and the top.
func (l lookup) find(imp lang.Import, inherit bool) (full, rest string) {
	path, fromTop := strings.CutPrefix(imp.Spec, "::")
	head, rest, _ := strings.Cut(dotted(path), ".")
	var owners []string
	if !fromTop && imp.Scope != "" {
		owners = strings.Fields(imp.Scope)
		if slices.Reverse(owners); inherit {
			owners = append(owners, l.ancestors(owners[0])...)
		}
	}
	if full = l.firstIn(append(owners, ""), head); full == "" {
		return "", ""
	}
	for rest != "" {
		name, after, _ := strings.Cut(rest, ".")
		inner := l.firstIn([]string{full}, name)
		if inner == "" && inherit {
			inner = l.firstIn(l.ancestors(full), name)
		}
		if inner == "" {
			break
		}
		full, rest = inner, after
	}
	return full, rest
}

func (l lookup) firstIn(owners []string, name string) string {
	for _, owner := range owners {
		if full := nominal.Join(owner, name); l.exists(full) {
			return full
		}
	}
	return ""
}

// ancestors returns the superclasses and included modules of a class or module, from all the places that open it.
func (r *resolver) ancestors(name string) []string {
	all, known := r.ancestry[name]
	if known {
		return all
	}
	all = []string{name}
	for i := 0; i < len(all) && len(all) < maxAncestors; i++ {
		for _, part := range r.table.All(all[i]) {
			for _, super := range slices.Backward(part.Supertypes) {
				if full, rest := (lookup{r, part.Path, nil}).find(part.Facts.Imports[super], false); full != "" && rest == "" && !slices.Contains(all, full) {
					all = append(all, full)
				}
			}
		}
	}
	r.ancestry[name] = all[1:]
	return all[1:]
}

// constant resolves a constant to the file that is its home.
func (l lookup) constant(imp lang.Import) lang.Resolution {
	full, rest := l.find(imp, true)
	if full == "" || coreConstants()[full] {
		return lang.Resolution{Status: lang.Nowhere}
	}
	found := l.homes(full)
	if len(found) > 0 && found[0].Kind() == lang.Module && rest != "" { // other gems may add to the namespace
		return lang.Resolution{Status: lang.Nowhere}
	}
	return nominal.Only(found, rest)
}

// homes returns the best of the places that define a constant, as against those that reopen it.
func (l lookup) homes(name string) []nominal.Entry {
	all, squashed := l.table.All(name), squash(name)
	keep := func(test func(nominal.Entry) bool) (kept []nominal.Entry) {
		for _, e := range all {
			if test(e) && l.sees(e) {
				kept = append(kept, e)
			}
		}
		return kept
	}
	if found := keep(func(e nominal.Entry) bool { return l.places[e.Path].constant == squashed }); found != nil {
		return l.nearest(found)
	}
	// Only a value, or a class with a superclass, is certainly defined where it is written.
	if found := keep(func(e nominal.Entry) bool { return e.Kind() == lang.Constant || hasSuperclass(e) }); found != nil {
		return l.nearest(found)
	}
	top, _, _ := strings.Cut(name, ".")
	if l.outside[squash(top)] != "" || coreConstants()[top] || isStandard(strings.ToLower(top)) {
		// It is someone else's, and patched here. Tests do depend on what their helpers add to a base class.
		found := l.nearest(keep(func(e nominal.Entry) bool { return l.places[e.Path].tests != "" && hasMethods(e) }))
		if len(found) != 1 || !strings.HasSuffix(name, "Test") && !strings.HasSuffix(name, "TestCase") {
			return nil
		}
		return found
	}
	found := l.nearest(keep(hasMethods))
	if _, last := nominal.Split(name); len(found) != 1 {
		if named := keep(func(e nominal.Entry) bool { return squash(slash.Stem(e.Path)) == squash(last) }); named != nil {
			return l.nearest(named)
		}
	}
	if found == nil && !l.namespaces[name] {
		return l.nearest(keep(func(nominal.Entry) bool { return true }))
	}
	return found
}

// nearest prefers the file itself, and then what it requires.
func (l lookup) nearest(entries []nominal.Entry) []nominal.Entry {
	if i := slices.IndexFunc(entries, func(e nominal.Entry) bool { return e.Path == l.file }); i >= 0 {
		return entries[i : i+1]
	}
	if required := lists.Keep(entries, func(e nominal.Entry) bool { return l.required[e.Path] }); len(required) > 0 {
		return required
	}
	return l.table.Nearest(l.file, entries)
}

// hasSuperclass tells a superclass from a mixin, which is named inside the class.
func hasSuperclass(e nominal.Entry) bool {
	return len(e.Supertypes) > 0 && !strings.HasSuffix(" "+e.Facts.Imports[e.Supertypes[0]].Scope, " "+e.Name)
}

func hasMethods(e nominal.Entry) bool {
	return slices.ContainsFunc(e.Facts.Symbols[e.Symbol:], func(s lang.Symbol) bool {
		return s.Parent == e.Symbol && (s.Kind == lang.Method || s.Kind == lang.Field)
	})
}
