package memory

import (
	"slices"
	"strings"
	"unicode"

	"corbel/engine/index"
)

// Search returns the memories that have every word of a query, or a word that starts so. Those with them
// in the title come first and the archived last, and otherwise the last changed lead.
func Search(s *index.Snapshot, set *Set, query string) []*Entry {
	if e := set.Get(ID(query)); e != nil {
		return []*Entry{e}
	} else if len(set.Entries) == 0 {
		return nil
	}
	known, all := stemmer{}, Latest(set)
	wanted, literal := known.stems(query), strings.ToLower(query)
	matches := func(text string) bool { return hasAll(known.stems(text), wanted) }
	var tiers [3][]*Entry
	add := func(e *Entry, titled bool) {
		switch {
		case e.Record.Status == Archived:
			tiers[2] = append(tiers[2], e)
		case titled:
			tiers[0] = append(tiers[0], e)
		default:
			tiers[1] = append(tiers[1], e)
		}
	}
	if len(wanted) == 0 || strings.ContainsFunc(query, isUnspaced) {
		matches = func(text string) bool { return strings.Contains(strings.ToLower(text), literal) }
		for _, e := range all {
			if matches(e.Record.Words()) {
				add(e, matches(e.Record.Title))
			}
		}
	} else {
		l := lexiconOf(set)
		for _, i := range l.rarest(wanted) {
			if w := l.wordings[i]; hasAll(w.all, wanted) {
				add(all[i], hasAll(w.subject, wanted))
			}
		}
	}
	// A hit must not confirm a guess at a secret. Such a query has few hits, and screening is slow.
	const few = 20
	found := slices.Concat(tiers[:]...)
	if len(found) > few {
		return found
	}
	return slices.DeleteFunc(found, func(e *Entry) bool {
		clean, _ := s.Gate.Screen(e.Record.Words())
		return clean != e.Record.Words() && !matches(clean)
	})
}

func hasAll(stems, prefixes []string) bool {
	return !slices.ContainsFunc(prefixes, func(prefix string) bool { return len(starting(stems, prefix)) == 0 })
}

// isUnspaced reports whether a letter is of a script that puts no spaces between its words.
func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
