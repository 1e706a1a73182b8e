package dangling

import (
	"iter"
	"slices"
	"strings"

	"corbel/engine/names"
)

// nearest sets the Nearest of a reference, and reports whether the two are a slip of the hand apart.
func (c *candidate) nearest(name string, actual iter.Seq[string]) (slip bool) {
	others := func(yield func(string) bool) {
		for other := range actual {
			if other != name && !yield(other) {
				return
			}
		}
	}
	near := names.Nearest(name, others, 5)
	if len(near) == 0 {
		return false
	}
	i := slices.IndexFunc(near, func(other string) bool { return names.Slip(name, other) })
	c.Nearest = near[max(i, 0)]
	return i >= 0
}

// misspells is a stricter names.Slip. Two real names often differ in an end, in case or in punctuation, as json and ujson do.
func misspells(name, actual string) bool {
	letters := func(name string) string { return strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", "") }
	return actual != "" && actual[0] == name[0] && actual[len(actual)-1] == name[len(name)-1] && names.Slip(name, actual) && !strings.EqualFold(letters(name), letters(actual))
}

// slipAmong sets the Nearest of a reference to a real name that it misspells, and reports whether there is one.
func (c *candidate) slipAmong(name string, actual iter.Seq[string]) bool {
	for other := range actual {
		if misspells(name, other) {
			c.Nearest = other
			return true
		}
	}
	return false
}
