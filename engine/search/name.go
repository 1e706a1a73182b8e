package search

import (
	"slices"
	"strings"

	"corbel/engine/index/terms"
)

// Fit says how well a name matches a query. A lower one is better.
type Fit int

// The fits. All but Exact disregard letter case.
const (
	Exact Fit = iota
	// Folded names are the query in another spelling, as parse_url is of parseURL.
	Folded
	// Prefix names start with the query, and a word ends where it does.
	Prefix
	// AllWords names hold every word of the query, in any order.
	AllWords
	// Begun names start with the query, which ends inside a word.
	Begun
	// InPath is for a file that only the rest of its path matches.
	InPath
	NoFit
)

// Name is a query for a name.
type Name struct {
	text  string
	whole terms.Term
	parts []terms.Term
}

// NewName prepares a query for comparing with many names.
func NewName(text string) Name {
	n := Name{text: text, whole: terms.Of(text)}
	for token := range terms.Tokens(text) {
		n.parts = append(n.parts, token.Part)
	}
	return n
}

// Fit compares a name with the query.
func (n Name) Fit(name string) Fit {
	switch {
	case name == n.text:
		return Exact
	case len(n.parts) > 0 && terms.Of(name) == n.whole:
		return Folded
	case n.within(name):
		if n.begins(name) {
			return Prefix
		}
		return AllWords
	case n.begins(name):
		return Begun
	}
	return NoFit
}

func (n Name) begins(name string) bool {
	return len(name) >= len(n.text) && strings.EqualFold(name[:len(n.text)], n.text)
}

func (n Name) within(name string) bool {
	for _, part := range n.parts {
		found := false
		for token := range terms.Tokens(name) {
			found = found || token.Part == part || token.Place > 0 && token.Pair == part
		}
		if !found {
			return false
		}
	}
	return len(n.parts) > 0
}

// mayBeIn reports whether a bag has every word of the query.
func (n Name) mayBeIn(bag terms.Bag) bool {
	return bag.Count(n.whole) > 0 || !slices.ContainsFunc(n.parts, func(part terms.Term) bool { return bag.Count(part) == 0 })
}
