package rule

import (
	"cmp"
	"fmt"
	"slices"

	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// weakened says how the declared files of after let pass what those of before do not. Both must be of the same code.
func weakened(before, after *index.Snapshot, moved map[string]string) (all []plan.Problem) {
	was, now := sceneOf(before), sceneOf(after)
	inForce := false
	for _, r := range was.plan.Rules.Sound {
		if !r.Active() || checkNamed(r.Check) == nil || r.Warnings != nil || Validate(r) != nil {
			continue
		}
		inForce = true
		renamed := slices.ContainsFunc(now.plan.Rules.Sound, func(other *plan.Rule) bool {
			return was.plan.Rules.Get(other.ID) == nil && weakenedRule(was, now, r, other) == nil
		})
		if !renamed {
			all = append(all, weakenedRule(was, now, r, now.plan.Rules.Get(r.ID))...)
		}
	}
	if !inForce {
		return nil
	}
	known := map[Key]bool{}
	for _, key := range baselineOf(before).keys {
		known[key], known[key.moved(moved)] = true, true
	}
	// Entries for a new rule take nothing away.
	added := slices.DeleteFunc(slices.Clone(baselineOf(after).keys), func(key Key) bool { return known[key] || was.plan.Rules.Get(key.Rule) == nil })
	if len(added) > 0 {
		all = append(all, plan.Problem{Path: BaselinePath, Line: 1, Reason: fmt.Sprintf("the baseline accepts %d more, such as %s in %s", len(added), added[0].Rule, added[0].From)})
	}
	return append(all, weakenedSettings(before, after)...)
}

var severities = []string{plan.Info, plan.Warning, plan.Error}

// weakenedRule says what r, which may be nil, lets pass and old does not.
func weakenedRule(was, now scene, old, r *plan.Rule) (all []plan.Problem) {
	say := func(key, format string, args ...any) {
		all = append(all, cmp.Or(r, old).At(key, old.ID+" "+fmt.Sprintf(format, args...)))
	}
	switch {
	case r == nil:
		say("", "is removed or broken")
		return all
	case !r.Active():
		say("status", "is now %s", r.Status)
		return all
	case r.Check != old.Check:
		say("check", "no longer checks %s", old.Check)
		return all
	}
	if old.Enforced() && !r.Enforced() {
		say("enforcement", "is no longer enforced")
	}
	if slices.Index(severities, r.EffectiveSeverity()) < slices.Index(severities, old.EffectiveSeverity()) {
		say("severity", "is lowered from %s to %s", old.EffectiveSeverity(), r.EffectiveSeverity())
	}
	if old.Transitive && !r.Transitive {
		say("transitive", "is no longer transitive")
	}
	if cmp.Or(old.Per, "file") != cmp.Or(r.Per, "file") {
		say("per", "has another value for per")
	}
	c := checkNamed(r.Check)
	if old.Label != r.Label && (c.forbids && r.Label != "" || !c.forbids && old.Label != "") {
		say("label", "has another label")
	}
	for _, list := range []struct {
		key, says  string
		more, less []string
	}{
		{"exempt", "now exempts", r.Exempt, old.Exempt},
		{"names", "now also takes", r.Names, old.Names},
		{"companions", "now also takes", r.Companions, old.Companions},
		{"imports", "no longer forbids", old.Imports, r.Imports},
		{"fields", "no longer requires", old.Fields, r.Fields},
	} {
		if extra := lists.Without(list.more, list.less); len(extra) > 0 {
			say(list.key, "%s %s", list.says, phrase.List(extra))
		}
	}
	// What patterns name is compared, and not their text, so that a change of a node's scope shows too.
	lost := func(key, says string, more, less []string) {
		if extra := lists.Without(more, less); len(extra) > 0 {
			say(key, "%s %s", says, phrase.Some(extra, 1))
		}
	}
	lost("from", "no longer judges", was.judgedNames(old), now.judgedNames(r))
	if c.forbids {
		lost("to", "no longer forbids", was.targetNames(old), now.targetNames(r))
	} else {
		lost("to", "now also takes", now.targetNames(r), was.targetNames(old))
	}
	if from, to := unlayered(was.depths(old), now.depths(r)); from >= 0 {
		say("layers", "now lets %s import %s", now.Files[from].Path, now.Files[to].Path)
	}
	if c.name == "only-declared-edges" {
		lost("check", "now lets pass the edge", now.edgeNames(), was.edgeNames())
	}
	return all
}

func (s scene) judgedNames(r *plan.Rule) (names []string) {
	c := checkNamed(r.Check)
	if c.reads == onNodes {
		for _, n := range s.subjects(r) {
			names = append(names, byNode+":"+n.ID)
		}
		return names
	}
	whole := *r
	whole.Exempt = nil // that is reported by itself
	for id, in := range s.judged(&whole) {
		if in && (c.reads == onFiles || isCode(s.Files[id])) {
			names = append(names, s.Files[id].Path)
		}
	}
	return names
}

func (s scene) targetNames(r *plan.Rule) (names []string) {
	c := checkNamed(r.Check)
	if c.reads == onNodes {
		isTarget := s.covers(r.To)
		for _, n := range s.plan.Nodes.Sound {
			if isTarget(n.ID) {
				names = append(names, byNode+":"+n.ID)
			}
		}
		return names
	}
	allowed := s.set(r.Allow...)
	for id, in := range s.set(r.To...) {
		if in && !allowed[id] {
			names = append(names, s.Files[id].Path)
		}
	}
	return names
}

func (s scene) edgeNames() (names []string) {
	for _, n := range s.plan.Nodes.Sound {
		for _, e := range n.Edges {
			if cmp.Or(e.Kind, plan.Code) == plan.Code && s.mapped(n.ID) != nil {
				names = append(names, n.ID+" -> "+string(e.To))
			}
		}
	}
	return names
}

// unlayered finds a file that was below another and no longer is, or returns -1.
func unlayered(was, now []int) (from, to int) {
	var samples []int
	seen := map[[2]int]bool{}
	for id := range was {
		if pair := [2]int{was[id], now[id]}; was[id] >= 0 && now[id] >= 0 && !seen[pair] {
			seen[pair], samples = true, append(samples, id)
		}
	}
	for _, from := range samples {
		for _, to := range samples {
			if was[from] > was[to] && now[from] <= now[to] {
				return from, to
			}
		}
	}
	return -1, -1
}

// weakenedSettings reports the settings that keep more files from being read.
func weakenedSettings(before, after *index.Snapshot) (all []plan.Problem) {
	was, _ := store.ParseSettings(before.Declared.Files[store.SettingsPath]) // what cannot be read hides nothing
	now, _ := store.ParseSettings(after.Declared.Files[store.SettingsPath])
	say := func(what string, patterns []string) {
		if len(patterns) > 0 {
			all = append(all, plan.Problem{Path: store.SettingsPath, Line: 1, Reason: what + " " + phrase.List(patterns) + ", and no rule sees files that are not read"})
		}
	}
	say("index.exclude now has", lists.Without(now.Index.Exclude, was.Index.Exclude))
	say("privacy.neverSend now has", lists.Without(now.Privacy.NeverSend, was.Privacy.NeverSend))
	if len(was.Index.Include) == 0 {
		say("index.include now takes only", now.Index.Include)
	} else if len(now.Index.Include) > 0 {
		say("index.include no longer has", lists.Without(was.Index.Include, now.Index.Include))
	}
	return all
}
