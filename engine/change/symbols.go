package change

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"corbel/engine/impact"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lazy"
)

// Symbol is a declaration that differs, with its overloads.
type Symbol struct {
	Name string
	How  How
	// Old is in Base, and New in Head. The one that does not exist has ID 0.
	Old, New impact.Symbol
}

// ShortName is a symbol's Name or, for a section of a doc, its heading without those above it.
func (s *Set) ShortName(symbol Symbol) string {
	in, at := s.Head, symbol.New
	if at.ID == 0 {
		in, at = s.Base, symbol.Old
	}
	if at.ID != 0 {
		if declared := in.Files[at.File].Facts.Symbol(at.ID); declared.Kind == lang.Section {
			return declared.Name
		}
	}
	return symbol.Name
}

// declaration is all that a file declares under one name.
type declaration struct {
	symbol impact.Symbol
	// text is its lines, less those of its members and their comments.
	text       []string
	signatures []string
	hasMembers bool
}

// declarations returns a file's declarations by name. Under "" is the code outside them.
func declarations(s *index.Snapshot, file *index.File, lines []string) map[string]*declaration {
	all := map[string]*declaration{"": {}}
	if file == nil {
		return all
	}
	id, _ := s.ID(file.Path)
	owners, firsts := make([]*declaration, len(lines)+1), map[int]bool{}
	for i, symbol := range file.Facts.Symbols {
		name := file.Facts.QualifiedName(lang.SymbolID(i + 1))
		if all[name] == nil {
			all[name] = &declaration{symbol: impact.Symbol{File: int(id), ID: lang.SymbolID(i + 1)}}
		}
		d := all[name]
		firsts[int(symbol.Line)] = true
		if symbol.Parent != 0 && symbol.Kind != lang.Section {
			all[file.Facts.QualifiedName(symbol.Parent)].hasMembers = true
		}
		d.signatures = append(d.signatures, contract(&symbol))
		// A first line may be shared with a parent or a neighbour, so it counts for each.
		for line := int(symbol.Line); line <= min(int(symbol.EndLine), len(lines)); line++ {
			if owners[line] = d; line == int(symbol.Line) {
				d.text = append(d.text, unaligned(lines[line-1]))
			}
		}
	}
	imports := importText(file.Facts)
	for i, line := range lines {
		switch bare, d := strings.TrimSpace(line), owners[i+1]; {
		case bare == "" || (d == nil || d.hasMembers) && isComment(bare):
		case d != nil && firsts[i+1]:
		case d != nil:
			d.text = append(d.text, line)
		case !imports(int32(i+1), bare):
			all[""].text = append(all[""].text, line)
		}
	}
	return all
}

var padding = lazy.Regexp("(\"(?:[^\"\\\\]|\\\\.)*\"|'[^']*'|`[^`]*`)|[ \t]+([ \t])")

// unaligned drops the padding with which a formatter lines up neighbouring declarations.
func unaligned(line string) string {
	return padding().ReplaceAllString(strings.TrimSpace(line), "$1$2")
}

// contract is what users of a symbol are written against. A variable's value is no part of it.
func contract(symbol *lang.Symbol) string {
	signature := symbol.Signature
	switch symbol.Kind {
	case lang.Field, lang.Variable, lang.Constant:
		signature, _, _ = strings.Cut(signature, " = ")
	case lang.Function, lang.Method, lang.Type:
	default:
		return ""
	}
	return strings.Join(strings.Fields(signature), "")
}

func isComment(line string) bool {
	return slices.ContainsFunc([]string{"// ", "///", "/*", "*/", "* ", "# "}, func(mark string) bool { return strings.HasPrefix(line+" ", mark) })
}

func notWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }

// importText returns a test for the lines that belong to a file's imports.
func importText(facts *lang.Facts) func(number int32, line string) bool {
	starts, words := map[int32]bool{}, map[string]bool{"import": true, "from": true, "type": true, "as": true, "use": true}
	for _, imp := range facts.Imports {
		if imp.Flags&(lang.Implicit|lang.Reexport|lang.Dynamic) != 0 {
			continue
		}
		starts[imp.Line] = true
		spelt := imp.Spec
		for _, b := range imp.Names {
			spelt += " " + b.Name + " " + b.As
		}
		for word := range strings.FieldsFuncSeq(spelt, notWord) {
			words[word] = true
		}
	}
	return func(number int32, line string) bool {
		call := strings.Contains(line, "(") && !strings.Contains(line, "import")
		return starts[number] || !call && !slices.ContainsFunc(strings.FieldsFunc(line, notWord), func(word string) bool { return !words[word] })
	}
}

// compareSymbols fills in each file's Symbols, Outside and rebound.
func (s *Set) compareSymbols() {
	olds, news := make([]map[string]*declaration, len(s.Files)), make([]map[string]*declaration, len(s.Files))
	came, went := map[string]int{}, map[string][]*declaration{}
	for i, f := range s.Files {
		olds[i], news[i] = declarations(s.Base, f.Old, f.oldLines), declarations(s.Head, f.New, f.newLines)
		f.Outside = !slices.Equal(olds[i][""].text, news[i][""].text)
		for name, d := range olds[i] {
			if news[i][name] == nil {
				went[name] = append(went[name], d)
			}
		}
		for name := range news[i] {
			if olds[i][name] == nil {
				came[name]++
			}
		}
	}
	moved := func(name string) bool { return came[name] == 1 && len(went[name]) == 1 }
	for i, f := range s.Files {
		for _, name := range inOrder(news[i]) {
			old, now := olds[i][name], news[i][name]
			if old == nil && !moved(name) {
				f.Symbols = append(f.Symbols, Symbol{Name: name, How: Added, New: now.symbol})
				continue
			}
			how := How("")
			if old == nil {
				old, how = went[name][0], Moved
			}
			if slices.ContainsFunc(old.signatures, func(signature string) bool { return !slices.Contains(now.signatures, signature) }) {
				how = Signature
			} else if !slices.Equal(old.text, now.text) {
				how = Edited
			}
			if how != "" {
				f.Symbols = append(f.Symbols, Symbol{name, how, old.symbol, now.symbol})
			}
		}
		for _, name := range inOrder(olds[i]) {
			if news[i][name] == nil && !moved(name) {
				f.Symbols = append(f.Symbols, Symbol{Name: name, How: Removed, Old: olds[i][name].symbol})
			}
		}
		f.rebound = s.rebound(f, news[i])
	}
}

func inOrder(declared map[string]*declaration) []string {
	return slices.SortedFunc(maps.Keys(declared), func(a, b string) int { return int(declared[a].symbol.ID - declared[b].symbol.ID) })[1:]
}
