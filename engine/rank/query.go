package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"corbel/engine/index/terms"
	"corbel/engine/lazy"
)

// The most words of each kind that are kept of a long task: those it stresses most.
const (
	maxSingles   = 120
	maxCompounds = 60
)

// query is a task's text, taken apart for ranking.
type query struct {
	words []word
	// sieve holds every form of every word, and meanings has the words of each form.
	sieve    *terms.Sieve
	meanings [][]int32
}

// word is one thing that a query looks for.
type word struct {
	text   string
	kind   kind
	weight float64
}

type kind uint8

const (
	// A single is a word of prose or a part of an identifier.
	single kind = 1 << iota
	// A pair joins two that are adjacent, so that "retry count" finds retryCount.
	pair
	// An identifier is a compound name that the task itself spells.
	identifier
)

// parse takes a task apart. Its first line counts more, as that of a report is its title.
func parse(task string) *query {
	task = strings.TrimSpace(noise().ReplaceAllString(task, " "))
	title, _, hasBody := strings.Cut(task, "\n")
	var singles, pairs, identifiers tally
	var previous terms.Token
	start, afterFiller := 0, true
	for token := range terms.Tokens(task) {
		text, stress := strings.ToLower(task[token.Start:token.End]), 1.0
		if hasBody && token.Start < len(title) {
			stress = titleStress
		}
		if opens := token.Start == 0 || strings.HasSuffix(task[:token.Start], ": "); opens && token.Last && token.Start < len(title) && isOpener(text) {
			stress *= openerStress
		}
		// A report is full of versions, list markers and one-letter names.
		filler := isFiller(text) || hasBody && text[0] <= '9' && token.Place == 0 && len(text) < 3
		if !filler && (len(text) > 1 || !hasBody) {
			singles.add(text, single, stress)
		}
		if token.Place == 0 {
			start = token.Start
		}
		if gap := task[previous.End:token.Start]; token.Place > 0 || !filler && !afterFiller && (gap == " " || gap == "-" || gap == ".") {
			pairs.add(task[previous.Start:token.End], pair, stress)
		}
		if token.Last && token.Place > 0 {
			identifiers.add(task[start:token.End], identifier, stress)
		}
		previous, afterFiller = token, filler
	}
	return newQuery(slices.Concat(singles.top(maxSingles), pairs.top(maxCompounds), identifiers.top(maxCompounds)))
}

func newQuery(words []word) *query {
	q := &query{words: words}
	var forms []terms.Term
	positions := map[terms.Term]int{}
	for i, w := range words {
		spellings := []string{w.text}
		switch w.kind {
		case single:
			spellings = append(spellings, otherForms(w.text)...)
		case pair:
			spellings = append(spellings, otherNumber(strings.ToLower(w.text)))
		}
		for _, spelling := range spellings {
			form := terms.Of(spelling)
			if _, ok := positions[form]; !ok {
				positions[form], forms, q.meanings = len(forms), append(forms, form), append(q.meanings, nil)
			}
			q.meanings[positions[form]] = append(q.meanings[positions[form]], int32(i))
		}
	}
	q.sieve = terms.NewSieve(forms)
	return q
}

// noise matches what a report's template and links add to it.
var noise = lazy.Regexp(`(?s)<!--.*?-->|https?://[^\s)>"']+`)

// tally counts a query's words, in the order that they first come.
type tally struct {
	words     []word
	positions map[terms.Term]int
}

func (t *tally) add(text string, kind kind, stress float64) {
	if t.positions == nil {
		t.positions = map[terms.Term]int{}
	}
	term := terms.Of(text)
	if _, ok := t.positions[term]; !ok {
		t.positions[term], t.words = len(t.words), append(t.words, word{text: text, kind: kind})
	}
	t.words[t.positions[term]].weight += stress
}

// top returns the n most stressed words. Each repeat adds less than the one before.
func (t *tally) top(n int) []word {
	slices.SortStableFunc(t.words, func(a, b word) int { return cmp.Compare(b.weight, a.weight) })
	words := t.words[:min(n, len(t.words))]
	for i := range words {
		words[i].weight = math.Sqrt(words[i].weight)
	}
	return words
}

// worthOf sums the worths of the parts of a name that the query has, and reports whether it has them all.
func (q *query) worthOf(name string, worths []float64) (worth float64, whole bool) {
	whole = true
	for token := range terms.Tokens(name) {
		if position, ok := q.sieve.Position(token.Part); ok {
			worth += worths[q.meanings[position][0]]
		} else {
			whole = false
		}
	}
	return worth, whole && worth > 0
}

// find calls found for each occurrence of one of the query's words in text.
func (q *query) find(text string, found func(word int32)) {
	look := func(term terms.Term) {
		if position, ok := q.sieve.Position(term); ok {
			for _, word := range q.meanings[position] {
				found(word)
			}
		}
	}
	for token := range terms.Tokens(text) {
		look(token.Part)
		if token.Place > 0 {
			look(token.Pair)
		}
		if token.Place > 1 && token.Last {
			look(token.Whole)
		}
	}
}
