package rule

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"corbel/engine/lists"
	"corbel/engine/phrase"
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
		fail("kind", "a policy needs a check; choose from %s", phrase.List(lists.Map(checks, func(c check) string { return c.name })))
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
