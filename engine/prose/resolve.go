package prose

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"corbel/engine/index"
	"corbel/engine/index/terms"
	"corbel/engine/lang"
)

// candidates holds the project's own files by base name, and its symbols by name.
type candidates struct {
	*index.Snapshot
	files, symbols map[string][]Place
}

// resolve makes a link of each mention that names one thing, with one pass over the snapshot for them all.
func resolve(s *index.Snapshot, mentions []mention) (links []Link) {
	if len(mentions) == 0 {
		return nil
	}
	c := candidatesFor(s, mentions)
	for _, m := range mentions {
		to, ok := c.file(m)
		if !ok {
			to, ok = c.symbol(m)
		}
		if ok && to.File != m.document {
			links = append(links, Link{Place{m.document, sectionAt(s.Files[m.document].Facts, m.Line)}, m.Line, to})
		}
	}
	return links
}

func candidatesFor(s *index.Snapshot, mentions []mention) candidates {
	c := candidates{s, map[string][]Place{}, map[string][]Place{}}
	for _, m := range mentions {
		c.files[path.Base(m.path)], c.symbols[m.name] = nil, nil
	}
	add := func(wanted map[string][]Place, name string, place Place) {
		if places, ok := wanted[name]; ok {
			wanted[name] = append(places, place)
		}
	}
	for id, file := range s.Files {
		if file.Role != index.Fixture && file.Role != index.Vendored {
			add(c.files, path.Base(file.Path), Place{File: index.ID(id)})
		}
		if file.Role != index.Source && file.Role != index.Generated {
			continue
		}
		for i := range file.Facts.Symbols {
			if symbol := &file.Facts.Symbols[i]; !symbol.Forward && symbol.Kind != lang.Extension && symbol.Kind != lang.Section {
				add(c.symbols, symbol.Name, Place{index.ID(id), lang.SymbolID(i + 1)})
			}
		}
	}
	return c
}

// file follows a link as a browser of the repository would. It takes a code span
// from the document's folder, then from the top, then as the end of one file's path.
func (c candidates) file(m mention) (Place, bool) {
	if m.path == "" {
		return Place{}, false
	}
	dir := path.Dir(c.Files[m.document].Path)
	if strings.HasPrefix(m.path, "/") {
		dir = "."
	}
	id, ok := c.ID(path.Join(dir, m.path))
	if !ok && !m.IsLink && strings.Contains(m.path, "/") {
		id, ok = c.ID(path.Clean(m.path))
	}
	if ok || m.IsLink {
		return Place{File: id}, ok
	}
	return only(c.files[path.Base(m.path)], func(p Place) (Place, bool) { return p, strings.HasSuffix("/"+c.Files[p.File].Path, "/"+m.path) })
}

func (c candidates) symbol(m mention) (Place, bool) {
	to, ok := only(c.symbols[m.name], func(p Place) (Place, bool) {
		file := c.Files[p.File]
		if !isOwnedBy(file, p.Symbol, m.owners) || isConstructor(file.Facts, p.Symbol) {
			return p, false
		}
		return Place{p.File, firstOverload(file.Facts, p.Symbol)}, true
	})
	return to, ok && m.isDistinct(c.Files[to.File].Facts.Symbol(to.Symbol))
}

// only returns the one place that the candidates stand for, if they stand for just one.
func only(places []Place, standsFor func(Place) (Place, bool)) (found Place, ok bool) {
	for _, p := range places {
		if p, fits := standsFor(p); fits && ok && p != found {
			return Place{}, false
		} else if fits {
			found, ok = p, true
		}
	}
	return found, ok
}

// isOwnedBy reports whether owners are a symbol's types, after any of its package's and its path's parts, in order.
func isOwnedBy(file *index.File, id lang.SymbolID, owners []string) bool {
	if len(owners) == 0 {
		return true
	}
	types := strings.Split(file.Facts.QualifiedName(id), ".")
	for types = types[:len(types)-1]; len(types) > 0 && len(owners) > 0; types, owners = types[:len(types)-1], owners[:len(owners)-1] {
		if !strings.EqualFold(types[len(types)-1], owners[len(owners)-1]) { // a value is often named after its type
			return false
		}
	}
	module := strings.TrimSuffix(file.Path, path.Ext(file.Path)) + "/" + file.Facts.Package
	parts := strings.FieldsFunc(module, func(r rune) bool { return strings.ContainsRune(`/.:\`, r) })
	for _, owner := range owners {
		i := slices.Index(parts, owner)
		if i < 0 {
			return false
		}
		parts = parts[i+1:]
	}
	return true
}

// isConstructor reports whether a symbol has its class's name, which then means the class.
func isConstructor(facts *lang.Facts, id lang.SymbolID) bool {
	s := facts.Symbol(id)
	return s.Parent != 0 && facts.Symbol(s.Parent).Kind.IsType() && facts.Symbol(s.Parent).Name == s.Name
}

// firstOverload returns the first definition in a file that has a symbol's name and owner.
func firstOverload(facts *lang.Facts, id lang.SymbolID) lang.SymbolID {
	s := facts.Symbol(id)
	for i := range facts.Symbols[:id-1] {
		if other := &facts.Symbols[i]; other.Name == s.Name && other.Parent == s.Parent && other.Receiver == s.Receiver && other.Kind == s.Kind && !other.Forward {
			return lang.SymbolID(i + 1)
		}
	}
	return id
}

// isDistinct reports whether a mention is unlikely to be a plain word, a value
// or a key that only happens to be the name of a symbol.
func (m mention) isDistinct(s *lang.Symbol) bool {
	if len(m.owners) > 0 || m.called || len(slices.Collect(terms.Tokens(m.name))) > 1 {
		return true
	}
	initial, _ := utf8.DecodeRuneInString(m.name)
	return unicode.IsUpper(initial) && (s.Kind.IsType() || s.Kind == lang.Function)
}
