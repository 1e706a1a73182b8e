package rule

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"corbel/engine/plan"
)

// Validate returns the mistakes that a rule has in itself: keys that are missing or
// misplaced, and values that cannot be meant. It leaves out the record's own
// Faults and Warnings, and does not ask whether the Nodes that it names exist.
func Validate(r *plan.Rule) (problems []plan.Problem) {
	fail := func(key, format string, args ...any) {
		problems = append(problems, r.At(key, fmt.Sprintf(format, args...)))
	}
	if r.SupersededBy != "" && r.Status != "superseded" {
		fail("supersededBy", "supersededBy needs status: superseded")
	}
	given, c := policyKeys(r), checkNamed(r.Check)
	switch {
	case r.EffectiveKind() != plan.Policy && r.Check != "":
		fail("check", "only a policy has a check; set kind: policy")
		return problems
	case c == nil && r.EffectiveKind() == plan.Policy:
		var names []string
		for _, c := range checks {
			names = append(names, c.name)
		}
		fail("kind", "a policy needs a check; choose from %s", strings.Join(names, ", "))
		return problems
	case c == nil:
		for _, key := range given {
			fail(key, "%s is for a policy, and this rule has no check; add one, or attach the rule with nodes", key)
		}
		return problems
	}
	own := slices.Concat(c.needs, c.takes)
	for _, key := range given {
		if !slices.Contains(own, key) && !slices.Contains(commonKeys, key) {
			fail(key, "%s does not take %s; it takes %s", c.name, key, strings.Join(slices.Concat([]string{"from", "except"}, own), ", "))
		}
	}
	for _, key := range c.needs {
		if !slices.Contains(given, key) {
			fail("check", "%s needs %s", c.name, key)
		}
	}
	if c.name == "allowed-dependency" && r.From == nil && r.Nodes == nil {
		fail("check", "allowed-dependency needs from")
	}
	if len(r.Layers) == 1 {
		fail("layers", "one layer forbids nothing; list two or more, from the top down")
	}
	if c.name == "no-cycles" && r.Per == perEntry && len(entriesOf(r)) < 2 {
		fail("per", "per: entry needs two or more entries in from")
	}
	for _, list := range patternsOf(r) {
		for _, p := range list.patterns {
			if by, name := selector(p); by == "" && strings.Contains(string(p), ":") || by != "" && name == "" {
				fail(list.key, "%q is not a glob, node:NAME, kind:KIND or tag:TAG", p)
			}
		}
	}
	for _, name := range r.Names {
		if err := validName(name); err != nil {
			fail("names", "%v", err)
		}
	}
	for _, template := range r.Companions {
		if err := validCompanion(template); err != nil {
			fail("companions", "%v", err)
		}
	}
	return problems
}

// policyKeys returns the keys that are set, from check on.
func policyKeys(r *plan.Rule) (keys []string) {
	reached := false
	for field, value := range reflect.ValueOf(r).Elem().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if reached = reached || key == "check"; reached && !value.IsZero() {
			keys = append(keys, key)
		}
	}
	return keys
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
