package rank

import (
	"strings"

	"corbel/engine/index/terms"
)

// Query is a task's text, taken apart for ranking.
type Query struct {
	words []word
}

// word is a term of a query, with the text that it came from.
type word struct {
	term   terms.Term
	text   string
	weight float64
}

// Parse takes a task apart.
func Parse(text string) *Query {
	q := &Query{}
	seen := map[terms.Term]bool{}
	for token := range terms.Tokens(text) {
		if !seen[token.Part] {
			seen[token.Part] = true
			q.words = append(q.words, word{token.Part, strings.ToLower(text[token.Start:token.End]), 1})
		}
	}
	return q
}
