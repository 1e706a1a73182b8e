package typescript

import (
	"maps"
	"slices"
	"strings"
)

// patternMap is an object whose keys may hold one "*": paths, exports or imports.
type patternMap map[string]jsonValue

func newPatternMap(object jsonValue) patternMap { return maps.Collect(object.members()) }

// newExportMap reads "exports", where a value with no subpaths stands for ".". It is nil without one.
func newExportMap(exports jsonValue) patternMap {
	if !exports.present() || exports.is('n') {
		return nil
	}
	for key := range exports.members() {
		if strings.HasPrefix(key, ".") {
			return newPatternMap(exports)
		}
	}
	return patternMap{".": exports}
}

// match returns the entry for name and what its "*" stands for. An exact key
// wins, then the longest prefix, then the longest key.
func (m patternMap) match(name string) (key string, value jsonValue, star string) {
	if value, ok := m[name]; ok {
		return name, value, ""
	}
	longest := -1
	for k, v := range m {
		prefix, suffix, wild := strings.Cut(k, "*")
		rest, starts := strings.CutPrefix(name, prefix)
		middle, ends := strings.CutSuffix(rest, suffix)
		if wild && starts && ends && (len(prefix) > longest || len(prefix) == longest && len(k) > len(key)) {
			key, value, star, longest = k, v, middle, len(prefix)
		}
	}
	return key, value, star
}

// targets lists in order what an exports or imports map gives for name: under
// the active conditions, and under the others.
func (m patternMap) targets(name string, conditions []string) (active, others []string) {
	_, value, star := m.match(name)
	blocked := false
	var walk func(v jsonValue, applies bool)
	walk = func(v jsonValue, applies bool) {
		switch target := strings.ReplaceAll(v.String(), "*", star); {
		case blocked:
		case v.is('n'):
			blocked = applies
		case v.is('['):
			for _, element := range v.list() {
				walk(element, applies)
			}
		case v.is('{'):
			for condition, inner := range v.members() {
				walk(inner, applies && (condition == "default" || slices.Contains(conditions, condition)))
			}
		case target != "" && applies:
			active = append(active, target)
		case target != "":
			others = append(others, target)
		}
	}
	walk(value, true)
	if blocked {
		return active, nil
	}
	return active, others
}
