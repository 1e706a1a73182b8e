package rule

import (
	"slices"
	"strings"

	"corbel/engine/plan"
	"corbel/engine/slash"
)

// The ways in which a pattern chooses nodes.
const (
	byNode = "node"
	byKind = "kind"
	byTag  = "tag"
)

// selector splits a pattern that chooses nodes. by is empty for a glob.
func selector(p plan.Pattern) (by, name string) {
	by, name, found := strings.Cut(strings.ToLower(string(p)), ":")
	if !found || by != byNode && by != byKind && by != byTag {
		return "", ""
	}
	return by, strings.TrimSpace(name)
}

// Nodes returns, in order, the ids of the nodes that a rule is attached to or names.
func Nodes(r *plan.Rule) (ids []string) {
	for _, id := range r.Nodes {
		ids = append(ids, string(id))
	}
	for _, list := range patternsOf(r) {
		for _, p := range list.patterns {
			if by, name := selector(p); by == byNode {
				ids = append(ids, name)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Selects reports whether a rule picks nodes by a tag or by a kind, given as in "tag:ui".
func Selects(r *plan.Rule, trait string) bool {
	return hasSelector(r, func(by, name string) bool { return strings.EqualFold(by+":"+name, trait) })
}

// SelectsBy reports whether a rule picks nodes by a key of their records, which only kind and tags can be.
func SelectsBy(r *plan.Rule, key string) bool {
	return hasSelector(r, func(by, _ string) bool { return key == "kind" && by == byKind || key == "tags" && by == byTag })
}

func hasSelector(r *plan.Rule, wanted func(by, name string) bool) bool {
	return slices.ContainsFunc(patternsOf(r), func(list keyed) bool {
		return slices.ContainsFunc(list.patterns, func(p plan.Pattern) bool { return wanted(selector(p)) })
	})
}

type keyed struct {
	key      string
	patterns []plan.Pattern
}

func patternsOf(r *plan.Rule) []keyed {
	lists := []keyed{{"from", r.From}, {"except", r.Except}, {"to", r.To}, {"allow", r.Allow}}
	for _, layer := range r.Layers {
		lists = append(lists, keyed{"layers", layer.Paths})
	}
	return lists
}

// entriesOf returns from, or else the nodes that the rule is attached to.
func entriesOf(r *plan.Rule) []plan.Pattern {
	if r.From != nil {
		return r.From
	}
	var entries []plan.Pattern
	for _, id := range r.Nodes {
		entries = append(entries, plan.Pattern(byNode+":"+id))
	}
	return entries
}

func layerPaths(r *plan.Rule) (paths []plan.Pattern) {
	for _, layer := range r.Layers {
		paths = append(paths, layer.Paths...)
	}
	return paths
}

// mayOverlap reports, without looking at any file, whether a glob and a scope could name the same one.
func mayOverlap(scope []plan.Pattern, glob plan.Pattern) bool {
	base, _ := glob.Base()
	return slices.ContainsFunc(scope, func(p plan.Pattern) bool {
		dir, _ := p.Base()
		return slash.Within(base, dir) || slash.Within(dir, base)
	})
}
