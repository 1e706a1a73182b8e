package search

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/prose"
)

// Symbol is a declaration whose name matches a query.
type Symbol struct {
	File *index.File
	ID   lang.SymbolID
	Fit  Fit
}

// Symbols returns the declarations that match a name, best first. The name may
// come after its owners, as in "Client.Do", "net::Client" or "http.Get".
func (s Scope) Symbols(query string) []Symbol {
	owners, last := splitQualified(strings.TrimSuffix(query, "()"))
	if last == "" {
		return nil
	}
	name, owner := NewName(last), NewName(owners)
	var found []Symbol
	for _, file := range s.Files {
		if prose.IsDocument(file) {
			continue
		}
		hasWords := name.mayBeIn(file.Names)
		for i := range file.Facts.Symbols {
			symbol, id := &file.Facts.Symbols[i], lang.SymbolID(i+1)
			if !hasWords && !name.begins(symbol.Name) {
				continue
			}
			if fit := name.Fit(symbol.Name); fit != NoFit && (owners == "" || owner.within(ownersOf(file, id))) {
				found = append(found, Symbol{file, id, fit})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Symbol) int {
		x, y := a.File.Facts.Symbol(a.ID), b.File.Facts.Symbol(b.ID)
		return cmp.Or(int(a.Fit-b.Fit), roleOrder[a.File.Role]-roleOrder[b.File.Role], minor(x)-minor(y), len(x.Name)-len(y.Name))
	})
	return found
}

// Sections returns the sections of documents whose headings match a query, best
// first, with records of past changes last.
func (s Scope) Sections(query string) []Symbol {
	name := NewName(strings.TrimLeft(query, "# "))
	var current, history []Symbol
	for _, file := range s.Files {
		if !prose.IsDocument(file) || name.text == "" {
			continue
		}
		found, hasWords := &current, name.mayBeIn(file.Words)
		if prose.IsHistory(file) {
			found = &history
		}
		for i := range file.Facts.Symbols {
			if title := file.Facts.Symbols[i].Name; hasWords || name.begins(title) {
				if fit := name.Fit(title); fit != NoFit {
					*found = append(*found, Symbol{file, lang.SymbolID(i + 1), fit})
				}
			}
		}
	}
	for _, found := range [][]Symbol{current, history} {
		slices.SortStableFunc(found, func(a, b Symbol) int {
			return cmp.Or(roleOrder[a.File.Role]-roleOrder[b.File.Role], int(max(a.Fit, Folded)-max(b.Fit, Folded)))
		})
	}
	return append(current, history...)
}

// minor is 1 for the kinds of symbol that are seldom what is looked for.
func minor(s *lang.Symbol) int {
	if s.Kind == lang.Field || s.Kind == lang.Variable {
		return 1
	}
	return 0
}

// splitQualified parts a name from its owners. Words with spaces between have no owners.
func splitQualified(query string) (owners, name string) {
	i := strings.LastIndexAny(query, ".:#")
	if i <= 0 || strings.Contains(query, " ") {
		return "", query
	}
	return query[:i], query[i+1:]
}

// ownersOf gives all that can qualify a symbol's name: its path, its package and its types.
func ownersOf(file *index.File, id lang.SymbolID) string {
	types := strings.TrimSuffix(file.Facts.QualifiedName(id), file.Facts.Symbol(id).Name)
	return file.Path + " " + file.Facts.Package + " " + types
}
