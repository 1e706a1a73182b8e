package rank

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/phrase"
)

// A reason has at most maxClauses clauses, each with at most maxNamed of the task's words.
const maxClauses, maxNamed = 2, 3

// Reason says in a few words why a file is ranked. It holds names and the
// task's own words, and no prose from the repository.
func (r *Ranking) Reason(id index.ID) string {
	var clauses []string
	if i, ok := r.seeded[id]; ok {
		clauses = append(clauses, r.seeds[i].Reason)
	}
	if mentions := r.mentions[id]; len(mentions) > 0 {
		clauses = append(clauses, mentions[0].reason)
	}
	matched, strengths := r.matchClauses(id)
	if v, ok := r.backing[id]; ok {
		if r.isTest(id) { // that it belongs to a file says more than its words do
			v.strength *= 2
		}
		at := slices.IndexFunc(append(strengths, 0), func(strength float64) bool { return strength <= v.strength })
		matched = slices.Insert(matched, at, v.says+" "+r.shortName(v.from))
	}
	clauses = append(clauses, matched...)
	if r.tiers[id] == InArea && len(matched) == len(clauses) && strengths == nil {
		clauses = slices.Insert(clauses, 0, "in "+r.areas[id])
	}
	return strings.Join(clauses[:min(len(clauses), maxClauses)], "; ")
}

// shortName is enough of a file's path to tell it from its neighbours in a list.
func (r *Ranking) shortName(id index.ID) string {
	dir, name := path.Split(r.snapshot.Files[id].Path)
	if dir != "" && len(r.layout.byName[name]) > 1 {
		return path.Base(dir) + "/" + name
	}
	return name
}

// matchClauses names the task's words that a file has, by the signals that gave
// it most, and returns what each gave.
func (r *Ranking) matchClauses(id index.ID) (clauses []string, strengths []float64) {
	m, slot := r.matchesOf(id), r.layout.slots[id]
	if slot < 0 {
		return nil, nil
	}
	order := make([]int, len(signals))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(m.parts[b][slot], m.parts[a][slot]) })
	var said []string
	for _, i := range order {
		if m.parts[i][slot] == 0 || slices.Contains(said, signals[i].says) {
			continue
		}
		said, strengths = append(said, signals[i].says), append(strengths, m.parts[i][slot])
		clauses = append(clauses, signals[i].says+" "+r.bestWords(m, signals[i].aspect, slot))
	}
	if part := r.meaningOf(id); part > 0 {
		at := slices.IndexFunc(append(strengths, 0), func(strength float64) bool { return strength < part })
		clauses, strengths = slices.Insert(clauses, at, "near in meaning"), slices.Insert(strengths, at, part)
	}
	return clauses, strengths
}

// bestWords lists the words that are worth most in one aspect of a file, without those that are part of another.
func (r *Ranking) bestWords(m *matches, aspect aspect, slot int) string {
	worths := m.worthsIn(aspect)
	uses := slices.Clone(m.fields[aspect].of(slot))
	value := func(u use) float64 { return worths[u.word] * float64(u.count/(u.count+saturation)) }
	slices.SortFunc(uses, func(a, b use) int { return cmp.Or(cmp.Compare(value(b), value(a)), cmp.Compare(a.word, b.word)) })
	holds := func(whole, part string) bool { return strings.Contains(strings.ToLower(whole), strings.ToLower(part)) }
	var words []string
	for _, u := range uses {
		text := r.query.words[u.word].text
		if len(words) < maxNamed && value(u) > 0 && !slices.ContainsFunc(words, func(w string) bool { return holds(w, text) }) {
			words = append(slices.DeleteFunc(words, func(w string) bool { return holds(text, w) }), phrase.Cut(text, 60))
		}
	}
	return strings.Join(words, ", ")
}
