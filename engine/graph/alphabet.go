package graph

import "strings"

// ranges are fixed, so that a new name moves no other.
var ranges = [...]string{"0-9", "a-b", "c-d", "e-h", "i-l", "m-o", "p-r", "s-t", "u-z"}

// byAlphabet is the last resort for units that have nothing in common. If there
// are too many to list, it divides them by the letter that follows start in their names.
func (g grouper) byAlphabet(n *Node, units []*unit, start string) {
	if len(units) <= 2*g.capacity(maxLevel*2/3) {
		g.attach(n, units)
		return
	}
	byRange := map[string][]*unit{}
	for _, u := range units {
		if letter := letterAfter(u, start); letter == "" {
			byRange[""] = append(byRange[""], u)
		} else {
			byRange[rangeOf(letter)] = append(byRange[rangeOf(letter)], u)
		}
	}
	g.attach(n, byRange[""])
	for _, r := range ranges {
		switch members := byRange[r]; {
		case len(members) == len(units):
			g.byLetter(n, members, start)
		case len(members) > 0:
			child := g.alphabetGroup(n, start+r[:1]+" to "+start+r[2:])
			g.byLetter(child, members, start)
		}
	}
}

// byLetter divides the units of one range.
func (g grouper) byLetter(n *Node, units []*unit, start string) {
	if len(units) <= 2*g.capacity(maxLevel*2/3) {
		g.attach(n, units)
		return
	}
	byLetter := map[string][]*unit{}
	for _, u := range units {
		byLetter[letterAfter(u, start)] = append(byLetter[letterAfter(u, start)], u)
	}
	for letter, members := range byLetter {
		if len(byLetter) == 1 {
			g.byAlphabet(n, members, start+letter)
		} else {
			g.byAlphabet(g.alphabetGroup(n, start+letter), members, start+letter)
		}
	}
}

func (g grouper) alphabetGroup(parent *Node, span string) *Node {
	n := g.newGroup(cluster{label: "names " + span, name: "names " + span, basis: "By first letters"})
	parent.adopt(n)
	return n
}

// letterAfter returns the ASCII letter or digit that follows start in a unit's name, or "".
func letterAfter(u *unit, start string) string {
	rest := strings.TrimPrefix(strings.ReplaceAll(strings.ReplaceAll(slug(u.name), "-", ""), "_", ""), start)
	return rest[:min(1, len(rest))]
}

func rangeOf(letter string) string {
	for _, r := range ranges {
		if letter <= r[2:] {
			return r
		}
	}
	return ranges[0]
}
