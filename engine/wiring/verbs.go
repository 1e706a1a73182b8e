package wiring

import (
	"slices"
	"strings"
)

var verbs = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

// verbOf returns the HTTP method that a name such as get, Get or MethodGet stands for, or "".
func verbOf(name string) string {
	name = strings.TrimPrefix(name[strings.LastIndexByte(name, '.')+1:], "Method")
	if i := slices.IndexFunc(verbs, func(verb string) bool { return strings.EqualFold(verb, name) }); i >= 0 {
		return verbs[i]
	}
	return ""
}

// methods returns the HTTP methods that a value names, or else usual.
func (m *machine) methods(v value, usual string) (found []string) {
	for _, item := range m.items(v) {
		name, _ := item.(outside)
		if t, ok := item.(text); ok && !strings.Contains(string(t), ".") {
			name = outside(t)
		}
		if verb := verbOf(string(name)); verb != "" {
			found = append(found, verb)
		}
	}
	if found == nil {
		return []string{usual}
	}
	return found
}
