package target

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/names"
	"corbel/engine/prose"
)

// candidate is a symbol with its overloads.
type candidate struct {
	Target
	// doubt is lower for a likelier meaning of the name.
	doubt int
}

func (f finder) symbol(name string) (Target, error) {
	var found []candidate
	parts := splitName(name)
	for id, file := range f.Files {
		if !prose.IsDocument(file) {
			found = f.appendMatches(found, index.ID(id), parts)
		}
	}
	return f.choose(name, found)
}

func (f finder) section(heading string) (Target, error) {
	var found []candidate
	for id, file := range f.Files {
		for i := range file.Facts.Symbols {
			if s := &file.Facts.Symbols[i]; s.Kind == lang.Section && strings.EqualFold(s.Name, heading) {
				found = append(found, candidate{Target: Target{Kind: Symbol, File: index.ID(id), Symbols: []lang.SymbolID{lang.SymbolID(i + 1)}}})
			}
		}
	}
	return f.choose(heading, found)
}

func (f finder) symbolIn(id index.ID, name string) (Target, error) {
	found := f.appendMatches(nil, id, splitName(name))
	facts := f.Files[id].Facts
	var known []string
	for i, symbol := range facts.Symbols {
		known = append(known, facts.QualifiedName(lang.SymbolID(i+1)))
		if len(found) == 0 && (known[i] == name || symbol.Kind == lang.Section && sameWords(symbol.Name, name)) {
			return Target{Kind: Symbol, File: id, Symbols: []lang.SymbolID{lang.SymbolID(i + 1)}}, nil
		}
	}
	if len(found) > 0 {
		return f.choose(name, found)
	}
	problem := fmt.Sprintf("%s declares no %q", f.Files[id].Path, name)
	if near := names.Nearest(name, slices.Values(known), maxNearest); len(near) > 0 {
		return Target{}, NearMiss{problem, near}
	}
	return Target{}, fmt.Errorf("%s; inspect the file for its outline", problem)
}

// sameWords compares a heading with its text or its anchor.
func sameWords(heading, name string) bool {
	return strings.EqualFold(heading, name) || strings.EqualFold(strings.ReplaceAll(heading, " ", "-"), name)
}

// splitName parts a name as any language qualifies it: a.B, a::B, B#c, B->c, (*B).c or a/b.C.
func splitName(name string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(name, "->", "."), func(r rune) bool { return strings.ContainsRune(`.:#\/()*`, r) })
}

func (f finder) appendMatches(found []candidate, id index.ID, parts []string) []candidate {
	if len(parts) == 0 {
		return found
	}
	file, start := f.Files[id], len(found)
	last := parts[len(parts)-1]
	for i := range file.Facts.Symbols {
		symbol, sid := &file.Facts.Symbols[i], lang.SymbolID(i+1)
		if strings.TrimPrefix(symbol.Name, "#") != last && !strings.HasSuffix(symbol.Name, ")") { // as TEST(Queue, Drains) does
			continue
		}
		qualified := file.Facts.QualifiedName(sid)
		own := splitName(qualified)
		if !qualifies(parts, own, file) {
			continue
		}
		c := candidate{Target{Kind: Symbol, File: id, Symbols: []lang.SymbolID{sid}}, doubtOf(file, symbol, len(own) > len(parts))}
		twin := slices.IndexFunc(found[start:], func(other candidate) bool {
			return other.doubt == c.doubt && file.Facts.QualifiedName(other.Symbols[0]) == qualified
		})
		if twin >= 0 {
			found[start+twin].Symbols = append(found[start+twin].Symbols, sid)
		} else {
			found = append(found, c)
		}
	}
	return found
}

// qualifies reports whether parts end the name own, after its file's package, folder or module.
func qualifies(parts, own []string, file *index.File) bool {
	if len(parts) <= len(own) {
		return slices.Equal(parts, own[len(own)-len(parts):])
	}
	outer := parts[:len(parts)-len(own)]
	if !slices.Equal(parts[len(outer):], own) {
		return false
	}
	module := strings.TrimSuffix(file.Path, path.Ext(file.Path))
	return slices.ContainsFunc([]string{file.Facts.Package, module, path.Dir(module)}, func(place string) bool {
		words := splitName(place)
		return len(words) >= len(outer) && slices.Equal(outer, words[len(words)-len(outer):])
	})
}

// doubtOf puts the project's own code first, then definitions, then what is named in full.
func doubtOf(file *index.File, symbol *lang.Symbol, partly bool) (doubt int) {
	for _, against := range []bool{
		file.Role != index.Source && file.Role != index.Generated,
		symbol.Forward || symbol.Kind == lang.Extension,
		symbol.Kind == lang.Field,
		partly,
	} {
		if doubt *= 2; against {
			doubt++
		}
	}
	return doubt
}

func (f finder) choose(name string, found []candidate) (Target, error) {
	if len(found) == 0 {
		return Target{}, ErrUnknown
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return a.doubt - b.doubt })
	if len(found) == 1 || found[0].doubt < found[1].doubt {
		for _, other := range found[1:] {
			if !f.Files[other.File].Facts.Symbol(other.Symbols[0]).Forward {
				found[0].Namesakes++
			}
		}
		return found[0].Target, nil
	}
	var choices []string
	for _, c := range found {
		choices = append(choices, fmt.Sprintf("%s (%s)", c.Name(f.Snapshot), f.Files[c.File].Facts.Symbol(c.Symbols[0]).Kind))
	}
	return Target{}, ambiguous(name, "symbols", choices)
}
