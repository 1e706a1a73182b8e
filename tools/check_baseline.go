package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/phrase"
	"corbel/engine/rule"
	"corbel/engine/store"
)

var baselineAct = Act{
	Name:    "baseline",
	Words:   "accept|prune [TARGETS...]",
	Summary: "Accept the present violations as old, or drop those that are gone",
	prepare: prepareBaseline,
}

func prepareBaseline(_ context.Context, c *call, _ *store.Tx, words []string) (string, approval.Effect, error) {
	accept := func(rule.Violation) bool { return false }
	switch {
	case len(words) > 0 && strings.EqualFold(words[0], "accept"):
		var err error
		if accept, err = c.violationFilter(words[1:]); err != nil {
			return "", approval.Effect{}, err
		}
	case len(words) != 1 || !strings.EqualFold(words[0], "prune"):
		return "", approval.Effect{}, errors.New("baseline takes accept, with any paths, nodes, rule:ID or violation ids; or prune alone")
	}
	w, added, err := rule.Rebaseline(c.Snapshot, accept)
	var does []string
	if added != nil {
		does = append(does, fmt.Sprintf("accept %s as old", phrase.Count(len(added), "violation")))
	}
	if stale := len(rule.Check(c.Snapshot).Stale); stale > 0 {
		does = append(does, fmt.Sprintf("drop %d from the baseline that no longer occur", stale))
	}
	if does == nil {
		does = []string{"put the baseline in order"}
	}
	return strings.Join(does, ", and "), approval.Effect{Writes: []store.Write{w}}, err
}
