package drift

import (
	"strconv"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/plan"
)

// Locate returns the first file that a pattern names, and the line of its symbol, if it has one.
// A symbol is taken on trust in a file whose declarations are not read.
func Locate(s *index.Snapshot, p plan.Pattern) (file index.ID, line int32, ok bool) {
	symbol := p.Symbol()
	first, _, _ := strings.Cut(strings.TrimPrefix(symbol, "L"), "-")
	number, notNumber := strconv.ParseInt(first, 10, 32)
	for _, id := range p.Files(s) {
		switch f := s.Files[id]; {
		case symbol == "" || f.Skipped != "":
			return id, 0, true
		case notNumber == nil:
			if 0 < number && int32(number) <= f.Lines {
				return id, int32(number), true
			}
		case !f.Parsed() && len(f.Facts.Symbols) == 0 && s.File(p.Path()) != nil:
			return id, 0, true
		default:
			if line := declaration(f, symbol); line > 0 {
				return id, line, true
			}
		}
	}
	return 0, 0, false
}

var memberMarks = strings.NewReplacer("::", ".", "->", ".", "#", ".", "(", "", ")", "", "*", "")

// declaration returns the line of a symbol, named alone or after its owners, or 0.
func declaration(f *index.File, name string) int32 {
	wanted := "." + memberMarks.Replace(name)
	for i, symbol := range f.Facts.Symbols {
		qualified := "." + memberMarks.Replace(f.Facts.QualifiedName(lang.SymbolID(i+1)))
		if strings.HasSuffix(qualified, wanted) || symbol.Kind == lang.Section && strings.EqualFold(strings.ReplaceAll(symbol.Name, " ", "-"), strings.ReplaceAll(name, " ", "-")) {
			return symbol.Line
		}
	}
	return 0
}
