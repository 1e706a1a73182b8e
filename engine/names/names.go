// Package names reads the names that a person or an agent types, and finds what an unknown one probably meant.
package names

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxLength is the longest name, in bytes, that is worth comparing.
const maxLength = 300

// Nearest returns up to limit of candidates, the closest to name first, and none
// that is far from it. A path or a dotted name is also compared by its last parts.
func Nearest(name string, candidates iter.Seq[string], limit int) []string {
	if name = strings.ToLower(name); name == "" || len(name) > maxLength {
		return nil
	}
	costs := map[string]int{}
	for candidate := range candidates {
		if cost, ok := distance(name, strings.ToLower(candidate)); ok {
			costs[candidate] = cost
		}
	}
	near := slices.SortedFunc(maps.Keys(costs), func(a, b string) int {
		return cmp.Or(costs[a]-costs[b], len(a)-len(b), cmp.Compare(a, b))
	})
	// Beside a name with one mistake, one with more is noise.
	if far := slices.IndexFunc(near, func(name string) bool { return costs[name] > costs[near[0]]|1 }); far > 0 && costs[near[0]] <= 3 {
		near = near[:far]
	}
	return near[:min(limit, len(near))]
}

// Closest words what Nearest found: "the closest is billing", or "the closest are billing, bills".
func Closest(near []string) string {
	if len(near) == 1 {
		return "the closest is " + near[0]
	}
	return "the closest are " + strings.Join(near, ", ")
}

// Hint ends a message about an unknown name: "; the closest is billing", or "" if no other is near.
func Hint(name string, candidates iter.Seq[string]) string {
	if near := Nearest(name, candidates, 1); len(near) > 0 && near[0] != name {
		return "; " + Closest(near)
	}
	return ""
}

// distance is the number of typing mistakes between two names, doubled so that a
// match of only a part can rank between whole numbers.
func distance(name, candidate string) (cost int, near bool) {
	allowed := min(1+len(name)/4, 4)
	cost = 2*allowed + 2
	for tail, extra := candidate, 0; ; extra = 1 {
		if diff := len(tail) - len(name); -allowed <= diff && diff <= allowed {
			cost = min(cost, 2*mistakes(name, tail)+extra)
		}
		i := strings.IndexAny(tail, "/.")
		if i < 0 {
			break
		}
		tail = tail[i+1:]
	}
	base := name[strings.LastIndexByte(name, '/')+1:]
	if len(name) > 3 && strings.Contains(candidate, name) || base != name && strings.HasSuffix("/"+candidate, "/"+base) {
		cost = min(cost, 2*allowed+1)
	}
	return cost, cost <= 2*allowed+1
}

// Slip reports whether two names differ by one typing mistake, or only in case. Names of under
// four letters do not, nor those that differ in a number, since such pairs are often both real.
func Slip(a, b string) bool {
	digits := func(name string) string {
		return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r < '0' || r > '9' }), "")
	}
	long, short := max(len(a), len(b)), min(len(a), len(b))
	return a != b && long >= 4 && long-short <= 1 && (strings.EqualFold(a, b) || mistakes(a, b) <= 1) && digits(a) == digits(b)
}

// mistakes is the edit distance, except that one pair of swapped letters counts once.
func mistakes(a, b string) int {
	n := levenshtein.ComputeDistance(a, b)
	if n != 2 || len(a) != len(b) {
		return n
	}
	i := 0
	for a[i] == b[i] {
		i++
	}
	if i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
		return 1
	}
	return n
}
