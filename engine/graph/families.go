package graph

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// minGroup is the fewest units that make a group.
const minGroup = 3

// families gathers the units whose names start with the same word, and then
// those whose names end with one. It passes over the words in spent.
func families(units []*unit, dir string, spent []string, ofFiles bool) (found []cluster, rest []*unit) {
	parts := significantWords(units, dir, spent)
	if !ofFiles {
		splitCompounds(parts)
	}
	members := map[string][]*unit{}
	rest = slices.Clone(units)
	for _, pick := range []func([]string) string{
		func(words []string) string { return words[0] },
		func(words []string) string { return words[len(words)-1] },
	} {
		uses := map[string]int{}
		for _, u := range rest {
			if len(parts[u]) > 0 {
				uses[pick(parts[u])]++
			}
		}
		rest = slices.DeleteFunc(rest, func(u *unit) bool {
			if len(parts[u]) == 0 {
				return false
			}
			word := pick(parts[u])
			joins := uses[word] >= minGroup || members[word] != nil
			if joins {
				members[word] = append(members[word], u)
			}
			return joins
		})
	}
	for _, word := range slices.Sorted(maps.Keys(members)) {
		found = append(found, cluster{word, strings.Join(append(slices.Clip(spent), word), " "), basisFamily + word, members[word]})
	}
	return found, rest
}

// significantWords returns the words of each unit's name that can tell it from
// the others: not those of the folder's own name, nor any that nearly all have.
func significantWords(units []*unit, dir string, spent []string) map[*unit][]string {
	parts, uses := map[*unit][]string{}, map[string]int{}
	for _, u := range units {
		for _, word := range words(u.name) {
			if word = singular(word); !isFiller(word) && !slices.Contains(spent, word) && !slices.Contains(parts[u], word) {
				parts[u] = append(parts[u], word)
				uses[word]++
			}
		}
	}
	own := singular(strings.ToLower(path.Base(dir)))
	for u := range parts {
		parts[u] = slices.DeleteFunc(parts[u], func(word string) bool { return word == own || 5*uses[word] > 4*len(units) })
	}
	return parts
}

// splitCompounds finds the word in names that are run together, as packages'
// are: providercache and getproviders, where some other name has "provider" alone.
func splitCompounds(parts map[*unit][]string) {
	const minWord = 5
	known := map[string]bool{}
	for _, words := range parts {
		for _, word := range words {
			known[word] = true
		}
	}
	for u, words := range parts {
		if len(words) != 1 {
			continue
		}
		for word, size := words[0], minWord; size < len(word)-1; size++ {
			if head, tail := word[:size], word[len(word)-size:]; known[head] {
				parts[u] = []string{head, word[size:]}
				break
			} else if known[tail] {
				parts[u] = []string{word[:len(word)-size], tail}
				break
			}
		}
	}
}
