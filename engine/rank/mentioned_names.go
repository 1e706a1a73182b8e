package rank

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/index/terms"
	"corbel/engine/lang"
	"corbel/engine/lazy"
)

var namePattern = lazy.Regexp("`?[A-Za-z_]\\w*(?:(?:\\.|::)[A-Za-z_]\\w*)*[(`]?")

// nameMentions finds the files that declare the identifiers of a task, and
// those that its dotted names are the modules of.
func (r *Ranking) nameMentions(task string) []mention {
	var names [][]string
	var sought []terms.Term
	seen := map[string]bool{}
	for _, written := range namePattern().FindAllString(task, -1) {
		name := strings.Trim(written, "`(")
		if seen[name] || len(seen) == maxMentions || name == written && !looksLikeCode(name) {
			continue
		}
		parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == ':' })
		seen[name], names = true, append(names, parts)
		if term := terms.Of(parts[len(parts)-1]); !slices.Contains(sought, term) {
			sought = append(sought, term)
		}
	}
	if len(names) == 0 {
		return nil
	}
	sieve, holders := terms.NewSieve(sought), make([][]index.ID, len(sought))
	for _, id := range slices.Concat(r.layout.files.ids, r.layout.tests.ids) {
		sieve.Sift(r.snapshot.Files[id].Names, func(position, _ int) { holders[position] = append(holders[position], id) })
	}
	var found []mention
	for _, parts := range names {
		position, _ := sieve.Position(terms.Of(parts[len(parts)-1]))
		found = append(append(found, r.modules(parts)...), r.declarations(parts, holders[position])...)
	}
	return found
}

// looksLikeCode reports whether a name could not be a word of prose.
func looksLikeCode(name string) bool {
	return strings.ContainsAny(name, "_.:") || name[1:] != strings.ToLower(name[1:]) && name != strings.ToUpper(name)
}

// modules finds the file of the longest module that a dotted name starts with.
func (r *Ranking) modules(parts []string) []mention {
	for n := len(parts); n > 1; n-- {
		for _, ending := range []string{".py", "/__init__.py", ".java", ".kt", ".rs", "/mod.rs"} {
			name := strings.Join(parts[:n], "/") + ending
			if ids := r.filesAt(name); len(ids) == 1 && strings.HasSuffix("/"+r.snapshot.Files[ids[0]].Path, "/"+name) {
				return []mention{{id: ids[0], strength: namedModule, reason: "module " + strings.Join(parts[:n], ".")}}
			}
		}
	}
	return nil
}

// declarations finds which of some files, the tests last, declare a name. Its qualifier, if it has one, chooses among several.
func (r *Ranking) declarations(parts []string, candidates []index.ID) []mention {
	name, qualifier := parts[len(parts)-1], ""
	if len(parts) > 1 {
		qualifier = parts[len(parts)-2]
	}
	var owned, others []mention
	inCode := false
	for _, id := range candidates {
		if inCode && r.isTest(id) { // a test's stand-in does not count beside the real thing
			break
		}
		if len(owned) > vague || qualifier == "" && len(others) > vague {
			return nil
		}
		file, m, owner := r.snapshot.Files[id], mention{id: id, symbol: name}, false
		for i := range file.Facts.Symbols {
			if file.Facts.Symbols[i].Name == name && !owner {
				full := file.Facts.QualifiedName(lang.SymbolID(i + 1))
				m.line, m.reason = int(file.Facts.Symbols[i].Line), "declares "+full
				owner = qualifier != "" && (strings.HasSuffix("."+full, "."+qualifier+"."+name) || cmp.Or(file.Facts.Package, stemOf(file.Path)) == qualifier)
			}
		}
		if owner {
			owned = append(owned, m)
		} else if m.line > 0 && (qualifier == "" || looksLikeCode(name)) {
			others = append(others, m)
		}
		inCode = inCode || len(owned)+len(others) > 0 && !r.isTest(id)
	}
	if len(owned) == 0 {
		owned = others
	}
	if len(owned) > vague {
		return nil
	}
	for i := range owned {
		if owned[i].strength = namedSymbol / float64(len(owned)); !looksLikeCode(strings.Join(parts, ".")) {
			owned[i].strength *= plainShare
		}
	}
	return owned
}
