package guard

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/rule"
	"corbel/engine/store"
)

// decidedKeys are the keys of a node that only a person changes. A parent and a flow decide what a scope covers.
var decidedKeys = []string{"stage", "locked", "scope", "edges", "criteria", "parent", "flow"}

// Protected returns the changes to .corbel that only a person may make: to a rule, the settings or a
// locked node, to what a node has decided, and additions to the baseline. A change of layout alone is none.
func Protected(before, after *index.Snapshot) (found []Finding) {
	if before.Declared == after.Declared {
		return nil
	}
	say := func(code, file, message string) {
		text, _ := store.Text(after.Declared.Files[file]) // what is not text is reported as broken
		found = append(found, Finding{
			Guard: "boundary", Code: code, Action: Review, Path: file, Message: message,
			Fix: "only a person changes that; an agent undoes its own edit, and uses `propose`",
		}.about(text)) // to let one edit pass is not to let the next
	}
	was, now := plan.Of(before), plan.Of(after)
	compare(before, after, was.Rules, now.Rules, func(file, how string, old, r *plan.Rule) {
		if old == nil || r == nil || len(differing(old, r)) > 0 {
			say("rule-changed", file, "the rule "+how)
		}
	})
	compare(before, after, was.Nodes, now.Nodes, func(file, how string, old, n *plan.Node) {
		whole := old == nil || n == nil
		keys := differing(orEmpty(old), orEmpty(n))
		if orEmpty(old).Locked && len(keys) > 0 {
			say("locked-node", file, "the locked node "+how)
			return
		}
		keys = slices.DeleteFunc(keys, func(key string) bool { return !decided(was, key) })
		switch {
		case len(keys) == 0:
		case whole:
			say("plan-changed", file, "the node "+how+", with its "+strings.Join(keys, ", "))
		default:
			say("plan-changed", file, "the node has another value for "+strings.Join(keys, ", "))
		}
	})
	compare(before, after, was.Flows, now.Flows, func(file, _ string, old, flow *plan.Flow) {
		if orEmpty(old).Complete && !orEmpty(flow).Complete {
			say("plan-changed", file, "the flow no longer has to be complete")
		}
	})
	if keys := changedSettings(before, after); keys != "" {
		say("settings-changed", store.SettingsPath, "the settings "+keys)
	}
	if added := rule.Baselined(before, after); added != nil {
		say("baseline-grown", rule.BaselinePath, "the baseline accepts "+phrase.Count(len(added), "more violation")+", such as of "+added[0].Rule+" in "+added[0].From)
		found[len(found)-1].Fix = "only a person adds to it: undo the edit and fix the code"
	}
	return found
}

// decided also takes the kind and the tags of nodes, once a rule chooses by them.
func decided(p *plan.Plan, key string) bool {
	return slices.Contains(decidedKeys, key) || slices.ContainsFunc(p.Rules.Sound, func(r *plan.Rule) bool { return rule.SelectsBy(r, key) })
}

func orEmpty[R any](record *R) *R {
	if record == nil {
		return new(R)
	}
	return record
}

// compare calls changed for each record whose file differs. A record is nil where it is absent, or newly broken.
func compare[R plan.Record](before, after *index.Snapshot, was, now plan.Set[R], changed func(file, how string, old, record R)) {
	pairs, hows := map[string][2]R{}, map[string]string{}
	for _, old := range slices.Concat(was.Broken, was.Sound) {
		pairs[old.Head().Path], hows[old.Head().Path] = [2]R{old}, "is removed"
	}
	for _, record := range slices.Concat(now.Broken, now.Sound) {
		file := record.Head().Path
		pair, known := pairs[file]
		switch {
		case !known:
			pair[1], hows[file] = record, "is new"
		case record.Head().Faults != nil && pair[0].Head().Faults == nil:
			hows[file] = "is now broken"
		default:
			pair[1], hows[file] = record, "is edited"
		}
		pairs[file] = pair
	}
	for _, file := range slices.Sorted(maps.Keys(pairs)) {
		if !bytes.Equal(before.Declared.Files[file], after.Declared.Files[file]) {
			changed(file, hows[file], pairs[file][0], pairs[file][1])
		}
	}
}

// differing returns the keys in which two records differ, with "text" for their bodies.
func differing(a, b plan.Record) (keys []string) {
	keys = plan.DifferingKeys(plan.Keys(a), plan.Keys(b))
	body := func(r plan.Record) []string { return strings.Fields(r.Head().Title + " " + r.Head().Text) }
	if !slices.Equal(body(a), body(b)) {
		keys = append(keys, "text")
	}
	return keys
}

// changedSettings says how the settings differ, or returns "".
func changedSettings(before, after *index.Snapshot) string {
	if bytes.Equal(before.Declared.Files[store.SettingsPath], after.Declared.Files[store.SettingsPath]) {
		return ""
	}
	was, _ := store.ParseSettings(before.Declared.Files[store.SettingsPath]) // what could not be read set nothing
	now, err := store.ParseSettings(after.Declared.Files[store.SettingsPath])
	if err != nil {
		return "can no longer be read"
	}
	keysOf := func(s store.Settings) (keys map[string]json.RawMessage) {
		s.Schema, s.Format = "", max(s.Format, 1)
		raw, _ := json.Marshal(s) // settings come from JSON
		_ = json.Unmarshal(raw, &keys)
		return keys
	}
	if keys := plan.DifferingKeys(keysOf(was), keysOf(now)); len(keys) > 0 {
		return "have another value for " + strings.Join(keys, ", ")
	}
	return ""
}
