package impact

import (
	"iter"
	"path"
	"slices"

	"corbel/engine/index"
	"corbel/engine/lang"
)

// Whole returns the top of a file and all of its symbols.
func (g *Graph) Whole(file index.ID) []Symbol {
	all := make([]Symbol, len(g.Files[file].Facts.Symbols)+1)
	for i := range all {
		all[i] = Symbol{File: int(file), ID: lang.SymbolID(i)}
	}
	return all
}

// Members returns what a type or a module declares, in its body or beside it:
// methods with a receiver, and extensions in the same file.
func (g *Graph) Members(owner Symbol) (members []Symbol) {
	d := g.Declaration(owner)
	for s, other := range g.neighbours(owner, d.Kind.IsType()) {
		inFile := s.File == owner.File && other.Parent != 0
		if inFile && other.Parent == owner.ID || d.Kind.IsType() && other.Receiver == d.Name {
			members = append(members, s)
		} else if inFile && d.Kind.IsType() {
			if parent := g.Files[s.File].Facts.Symbol(other.Parent); parent.Kind == lang.Extension && parent.Name == d.Name {
				members = append(members, s)
			}
		}
	}
	return members
}

// WithMembers returns symbols followed by their members, at any depth.
func (g *Graph) WithMembers(symbols ...Symbol) []Symbol {
	for i := 0; i < len(symbols); i++ {
		for _, member := range g.Members(symbols[i]) {
			if !slices.Contains(symbols, member) {
				symbols = append(symbols, member)
			}
		}
	}
	return symbols
}

// Owner returns the type that a method belongs to.
func (g *Graph) Owner(method Symbol) (Symbol, bool) {
	d := g.Declaration(method)
	name := d.Receiver
	if parent := (Symbol{File: method.File, ID: d.Parent}); name == "" && d.Parent != 0 {
		if g.Declaration(parent).Kind != lang.Extension {
			return parent, true
		}
		name = g.Declaration(parent).Name
	}
	for s, other := range g.neighbours(method, true) {
		if other.Name == name && other.Kind.IsType() {
			return s, true
		}
	}
	return Symbol{}, false
}

// neighbours yields the symbols of s's file and, if wide is set, those of the files of its package beside it.
func (g *Graph) neighbours(s Symbol, wide bool) iter.Seq2[Symbol, *lang.Symbol] {
	home := g.Files[s.File]
	files := []int{s.File}
	if dir := path.Dir(home.Path); wide {
		for id, file := range g.Under(dir) {
			if file != home && file.Facts.Package == home.Facts.Package && file.Parser() == home.Parser() && path.Dir(file.Path) == dir {
				files = append(files, int(id))
			}
		}
	}
	return func(yield func(Symbol, *lang.Symbol) bool) {
		for _, file := range files {
			symbols := g.Files[file].Facts.Symbols
			for i := range symbols {
				if !yield(Symbol{File: file, ID: lang.SymbolID(i + 1)}, &symbols[i]) {
					return
				}
			}
		}
	}
}

// Standins returns the links from the methods that override any of symbols, and
// from the types that implement one of them without saying so.
func (g *Graph) Standins(symbols []Symbol) (links []Link) {
	methods, named := map[Symbol]bool{}, map[string]bool{}
	for _, s := range symbols {
		if s.ID == 0 {
			continue
		}
		switch d := g.Declaration(s); {
		case d.Kind == lang.Method && d.Parent != 0:
			methods[s], named[d.Name] = true, true
		case d.Kind == lang.Interface && isStructural(g.Files[s.File]):
			for _, edge := range g.linker.Subtypes(s) {
				links = append(links, LinkOf(edge))
			}
		}
	}
	for file := 0; file < len(g.Files) && len(named) > 0; file++ {
		declared := g.Files[file].Facts.Symbols
		for i := range declared {
			if declared[i].Kind != lang.Method || !named[declared[i].Name] {
				continue
			}
			s := Symbol{File: file, ID: lang.SymbolID(i + 1)}
			for _, super := range g.linker.Overridden(s) {
				if methods[super] {
					links = append(links, Link{s, super, Overrides, declared[i].Line, false})
				}
			}
		}
	}
	return links
}

func isStructural(file *index.File) bool {
	scoped, ok := file.Parser().(lang.Scoped)
	return ok && scoped.Scoping().Structural
}
