package rank

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
)

// mention is a file that a task points at.
type mention struct {
	id index.ID
	// line is the line that it points at, or 0.
	line int
	// symbol is the name of the declaration that it points at, or empty.
	symbol string
	// code is what a trace says that the line holds, or empty.
	code     string
	strength float64
	reason   string
	// spelt is set if the task has the file's whole path, and not in a stack trace.
	spelt bool
}

func (m mention) repeats(other mention) bool { return m.line == other.line && m.symbol == other.symbol }

const (
	// maxPerFile is the most mentions that are kept of one file.
	maxPerFile = 6
	// vague is the most files that a name may stand for and still point at them.
	vague = 4
	// A task with over fewPaths paths holds a listing or a trace, and does not ask for each.
	fewPaths = 5
	// maxMentions is the most paths, and the most names, that are looked up.
	maxMentions = 100
)

// note adds mentions to the scores. Each further mention of a file counts half as much.
func (r *Ranking) note(mentions []mention) {
	slices.SortStableFunc(mentions, func(a, b mention) int { return cmp.Compare(b.strength, a.strength) })
	for _, m := range mentions {
		if earlier := r.mentions[m.id]; len(earlier) < maxPerFile && !slices.ContainsFunc(earlier, m.repeats) {
			r.scores[m.id] += m.strength / float64(int(1)<<len(earlier))
			r.mentions[m.id] = append(earlier, m)
		}
	}
}

// lineIn returns the line that a mention stands for. A trace from another version of the code has
// the wrong line, and then the code that it quotes wins or, failing that, the function that it names.
func (m mention) lineIn(facts *lang.Facts, source string) int {
	line, lines := m.line, []string(nil)
	if m.code != "" {
		lines = strings.Split(source, "\n")
	}
	quoted, inside := 0, false
	for i := len(facts.Symbols) - 1; i >= 0; i-- {
		s := facts.Symbols[i]
		if s.Name != m.symbol {
			continue
		}
		line, inside = int(s.Line), inside || int(s.Line) <= m.line && m.line <= int(s.EndLine)
		for at := int(s.Line); at <= min(int(s.EndLine), len(lines)); at++ {
			if strings.TrimSpace(lines[at-1]) == m.code && (quoted == 0 || max(at-m.line, m.line-at) < max(quoted-m.line, m.line-quoted)) {
				quoted = at
			}
		}
	}
	switch {
	case quoted > 0:
		return quoted
	case inside:
		return m.line
	}
	return line
}
