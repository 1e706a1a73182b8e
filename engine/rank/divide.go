package rank

import (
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
				p.head = head
			}
		}
		if p.Len() > 1 || strings.Trim(lines[first-1], " \t\r});,") != "" && !strings.HasPrefix(lines[first-1], "package ") {
			places = append(places, p)
		}
		first = last + 1
	}
	return places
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
		for s.Kind != lang.Section && first > 1 && owners[first-1] == s.Parent && introduces(lines[first-2]) {
			first--
		}
		for line := first; line <= last; line++ {
			owners[line] = lang.SymbolID(i + 1)
		}
	}
	return owners
}

// introduces reports whether a line above a declaration belongs to it, as a comment or an annotation does.
func introduces(line string) bool {
	line = strings.TrimSpace(line)
	for _, start := range []string{"//", "/*", "*", "# ", "#:", "#[", "@"} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return false
}

// lineIn returns the line that a mention stands for. A trace from another version
// of the code has the right function but the wrong line, and then the function wins.
func (m mention) lineIn(facts *lang.Facts) int {
	line := m.line
	for i := len(facts.Symbols) - 1; i >= 0; i-- {
		if s := facts.Symbols[i]; s.Name == m.symbol {
			if int(s.Line) <= m.line && m.line <= int(s.EndLine) {
				return m.line
			}
			line = int(s.Line)
		}
	}
	return line
}
