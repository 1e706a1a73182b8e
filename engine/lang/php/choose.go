package php

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
)

// choose picks among the files that declare a name, for a user in project p.
func (r *resolver) choose(p *project, key string, all []declaration) lang.Resolution {
	prefer := func(keep func(d declaration, home *project) bool) bool {
		var kept []declaration
		for _, d := range all {
			if keep(d, r.projectOf(path.Dir(d.file))) {
				kept = append(kept, d)
			}
		}
		if kept != nil {
			all = kept
		}
		return kept != nil
	}
	loaded := false
	for around := p; around != nil && !loaded; around = around.parent {
		loaded = prefer(func(d declaration, _ *project) bool { return around.mapsTo(key, d.file) }) ||
			prefer(func(d declaration, _ *project) bool { return around.loads(key, d.file) }) ||
			prefer(func(d declaration, home *project) bool {
				return slices.Contains(around.requires, home.Name) && home.loads(key, d.file)
			})
	}
	if !loaded {
		if name, _ := r.supplier(p, key); name != "" { // what the repository has is a stub or a fixture
			return lang.Resolution{Status: lang.External, Target: name}
		}
		prefer(func(_ declaration, home *project) bool { return home == p })
		prefer(func(d declaration, home *project) bool { return home.loads(key, d.file) })
	}
	if len(all) > 1 {
		return lang.Resolution{Reason: fmt.Sprintf("declared in %d files, such as %s and %s", len(all), all[0].file, all[1].file)}
	}
	return all[0].resolution()
}

// supplier names the dependency that a name in lower case comes from, if
// one does, and reports whether the name has one of the project's own prefixes.
func (r *resolver) supplier(p *project, name string) (dependency string, ours bool) {
	for ; p != nil; p = p.parent {
		_, own := longest(p.prefixes, name)
		locked, length := longest(r.lockOf(p), name)
		if length >= own && locked != "" {
			return locked, ours
		}
		if dependency, ours = cmp.Or(dependency, p.required(name)), ours || own > 0; dependency != "" && r.namespaces[namespaceOf(name)] {
			dependency = ""
		}
	}
	return dependency, ours
}

// elsewhere places a name that no file declares.
func (r *resolver) elsewhere(p *project, sort, name string) lang.Resolution {
	lower := strings.ToLower(name)
	_, isNamespace := r.namespaces[strings.TrimSuffix(lower, `\`)]
	// A global function or constant may be PHP's, an extension's or a library's.
	if isNamespace && sort == aClass || sort != aClass && !strings.Contains(name, `\`) {
		return lang.Resolution{Status: lang.Nowhere}
	}
	dependency, ours := r.supplier(p, lower)
	if dependency == "" && (ours || r.namespaces[namespaceOf(lower)]) {
		return lang.Resolution{Reason: "no file declares it"}
	}
	parts := strings.Split(name, `\`)
	return lang.Resolution{Status: lang.External, Target: cmp.Or(dependency, strings.Join(parts[:max(1, min(2, len(parts)-1))], `\`))}
}
