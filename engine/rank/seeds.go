package rank

import (
	"slices"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lang/link"
	"corbel/engine/xref"
)

const (
	// References are followed from the first maxLinked seeds, and to maxSought of their symbols.
	maxLinked = 10
	maxSought = 24
	// A user of a seed may break with it, while what it uses only explains it.
	userWeight, usedWeight = 0.6, 0.3
)

// seedMentions finds the code that uses the seeds, and the code that they use.
func (r *Ranking) seedMentions() (found []mention) {
	if len(r.seeds) == 0 {
		return nil
	}
	linker := xref.Of(r.snapshot)
	nameOf := func(s link.Symbol) string { return r.snapshot.Files[s.File].Facts.QualifiedName(s.ID) }
	var sought []link.Symbol
	for _, seed := range r.seeds[:min(len(r.seeds), maxLinked)] {
		file := r.snapshot.Files[seed.ID]
		for _, edge := range linker.From(int(seed.ID)) {
			if edge.To.File != int(seed.ID) && edge.To.ID != 0 && !edge.Guess && seed.touches(int(edge.Line), int(edge.Line)) {
				line := r.snapshot.Files[edge.To.File].Facts.Symbol(edge.To.ID).Line
				reason := "declares " + nameOf(edge.To) + ", used by " + r.shortName(seed.ID)
				found = append(found, mention{id: index.ID(edge.To.File), line: int(line), strength: weigh(edge, usedWeight), reason: reason})
			}
		}
		for _, id := range seed.symbols(file.Facts) {
			sought = append(sought, link.Symbol{File: int(seed.ID), ID: id})
		}
	}
	for _, edge := range linker.To(sought[:min(len(sought), maxSought)]...) {
		if edge.From.File != edge.To.File && !edge.Guess {
			verb := map[lang.RefKind]string{lang.Uses: "uses", lang.Calls: "calls", lang.Extends: "extends", lang.Implements: "implements"}[edge.Kind]
			found = append(found, mention{id: index.ID(edge.From.File), line: int(edge.Line), strength: weigh(edge, userWeight), reason: verb + " " + nameOf(edge.To)})
		}
	}
	// A seed's own lines say what to read of it.
	return slices.DeleteFunc(found, func(m mention) bool { _, seeded := r.seeded[m.id]; return seeded })
}

// weigh counts a mere use of a name, such as a type in a signature, at half.
func weigh(edge link.Edge, weight float64) float64 {
	if edge.Kind == lang.Uses {
		return weight / 2
	}
	return weight
}

func (s Seed) touches(first, last int) bool {
	return len(s.Lines) == 0 || slices.ContainsFunc(s.Lines, Lines{first, last}.overlaps)
}

// symbols returns the symbols that a seed stands for, the exported ones first.
// A change inside a method is not one to its whole class.
func (s Seed) symbols(facts *lang.Facts) []lang.SymbolID {
	var exported, others []lang.SymbolID
	for i, symbol := range facts.Symbols {
		last := symbol.EndLine
		if i+1 < len(facts.Symbols) && facts.Symbols[i+1].Parent == lang.SymbolID(i+1) && facts.Symbols[i+1].Kind != lang.Field {
			last = max(symbol.Line, facts.Symbols[i+1].Line-1)
		}
		switch {
		case symbol.Kind == lang.Field || symbol.Kind == lang.Section || !s.touches(int(symbol.Line), int(last)):
		case symbol.Exported:
			exported = append(exported, lang.SymbolID(i+1))
		default:
			others = append(others, lang.SymbolID(i+1))
		}
	}
	return append(exported, others...)
}
