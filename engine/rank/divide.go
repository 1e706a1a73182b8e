package rank

import (
	"slices"
	"strings"

	"corbel/engine/lang"
)

// divide splits a file into places, in order. It leaves out imports, and lines with nothing to read.
func divide(facts *lang.Facts, lines []string) (places []Place) {
	owners := ownersOf(facts, lines)
	imports := map[int]bool{}
	for _, imp := range facts.Imports {
		imports[int(imp.Line)] = imp.Flags&lang.Implicit == 0
	}
	for first := 1; first <= len(lines); {
		id, last := owners[first], first
		if blank(lines[first-1]) || id == 0 && imports[first] {
			first++
			continue
		}
		for last < len(lines) && owners[last+1] == id && (id != 0 || !imports[last+1] && !endsBlock(last-first+1, lines[last])) {
			last++
		}
		p := Place{Lines: Lines{first, last}, id: id}
		for blank(lines[p.Last-1]) {
			p.Last--
		}
		if id != 0 {
			p.Symbol = facts.QualifiedName(id)
			if head := int(facts.Symbol(id).Line); p.overlaps(Lines{head, head}) {
				p.head, p.named = head, namedAt(facts.Symbol(id).Name, lines[:p.Last], head)
			}
		}
		if p.Len() > 1 || strings.Trim(lines[first-1], " \t\r});,") != "" && !strings.HasPrefix(lines[first-1], "package ") {
			places = append(places, p)
		}
		first = last + 1
	}
	return places
}

// namedAt returns the line below a declaration's decorators that has its name, or 0 if it starts with no decorator.
func namedAt(name string, lines []string, head int) int {
	for line := head; line <= len(lines); line++ {
		text := strings.TrimSpace(lines[line-1])
		decorates := strings.HasPrefix(text, "@") || strings.HasPrefix(text, "#[") || strings.HasPrefix(text, "[")
		if line == head && (!decorates || hasWord(text, name)) {
			break
		}
		if !decorates && hasWord(text, name) {
			return line
		}
	}
	return 0
}

// hasWord reports whether a line has a name as a declaration would: by itself, and not in a string or as a member.
func hasWord(line, name string) bool {
	return slices.Contains(strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t(<:{;", r) }), name)
}

func blank(line string) bool { return strings.TrimSpace(line) == "" }

func endsBlock(length int, next string) bool {
	return length >= blockSize && blank(next) || length >= 4*blockSize
}

// ownersOf returns the innermost symbol of each line, by its number. A field belongs to its type.
func ownersOf(facts *lang.Facts, lines []string) []lang.SymbolID {
	owners := make([]lang.SymbolID, len(lines)+1)
	for i, s := range facts.Symbols {
		first, last := int(s.Line), min(int(s.EndLine), len(lines))
		if first < 1 || first > last || s.Parent != 0 && (s.Kind == lang.Field || first == last && facts.Symbol(s.Parent).Kind.IsType()) {
			continue
		}
		for s.Kind != lang.Section && first > 1 && owners[first-1] == s.Parent && lang.LeadsIn(lines[first-2]) {
			first--
		}
		for line := first; line <= last; line++ {
			owners[line] = lang.SymbolID(i + 1)
		}
	}
	return owners
}
