package memory

import (
	"maps"
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"corbel/engine/index/terms"
	"corbel/engine/lazy"
	"corbel/engine/lists"
	"corbel/engine/rank"
)

// stemmer remembers the stem of each word that it has seen.
type stemmer map[string]string

// word is a stem in a text, with one of its spellings there and how often it occurs.
type word struct {
	spelt string
	count int
}

// read returns the telling words of a text by their stems. An identifier gives its parts, and all of them joined.
func (known stemmer) read(text string) map[string]word {
	found, whole := map[string]word{}, ""
	add := func(spelt string) {
		stem, ok := known[spelt]
		if !ok && !rank.IsCommon(spelt) {
			env := snowballstem.NewEnv(spelt)
			english.Stem(env)
			stem = env.Current()
		}
		if known[spelt] = stem; stem != "" {
			found[stem] = word{spelt, found[stem].count + 1}
		}
	}
	for t := range terms.Tokens(text) {
		part := strings.ToLower(text[t.Start:t.End])
		if add(part); t.Place == 0 {
			whole = ""
		}
		if whole += part; t.Last && t.Place > 0 {
			add(whole)
		}
	}
	return found
}

func (known stemmer) stems(text string) []string { return slices.Sorted(maps.Keys(known.read(text))) }

// wording is the stems of one memory, each list in order.
type wording struct {
	// all includes the names in its scope. key is what it is about: the words of a short one, or those that a long one repeats.
	all, key []string
	// subject is the term that it defines, or its title.
	subject []string
}

const (
	// A text with more than longText different words is about those that it has at least often times.
	longText, often = 80, 3
	// Once there are manyMemories, a word that half of them have says nothing.
	manyMemories = 20
)

// definition finds the term at the start of a text that has no title.
var definition = lazy.Regexp(`^(.{1,60}?)(:| [-–—=] | is | are | means )`)

func (known stemmer) wording(m *Memory) *wording {
	subject := m.Title
	if subject == "" && m.Kind == Term {
		if match := definition().FindStringSubmatch(m.Text); match != nil {
			subject = match[1]
		}
	}
	w, words := &wording{subject: known.stems(subject)}, known.read(m.Words())
	for _, stem := range slices.Sorted(maps.Keys(words)) {
		if len(words) <= longText || words[stem].count >= often || lists.InSorted(w.subject, stem) {
			w.key = append(w.key, stem)
		}
	}
	maps.Copy(words, known.read(labels(m)))
	w.all = slices.Sorted(maps.Keys(words))
	return w
}

// labels returns the paths of a memory's scope and its workstream, as one text.
func labels(m *Memory) string {
	return strings.Join(append(lists.Strings(m.patterns()), m.Workstream), " ")
}

// starting returns the stems that start with a prefix. One of under three letters is a whole word.
func starting(stems []string, prefix string) []string {
	first, _ := slices.BinarySearch(stems, prefix)
	end := first
	for end < len(stems) && (stems[end] == prefix || len(prefix) >= 3 && strings.HasPrefix(stems[end], prefix)) {
		end++
	}
	return stems[first:end]
}
