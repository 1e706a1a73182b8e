package rule

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// renames has, by their paths in base, the files that head has elsewhere.
type renames struct {
	base, head *index.Snapshot
	moved      map[string]string
}

// formerPlan returns head's code with base's declared files, in which the paths that have wholly gone lead to where their files went.
func (r renames) formerPlan() *index.Snapshot {
	former := r.head.Declaring(r.base.Declared)
	var writes []store.Write
	save := func(record plan.Record, keys ...*[]plan.Pattern) {
		changed := false
		for _, list := range keys {
			var now []plan.Pattern
			for _, p := range *list {
				now = append(now, r.follow(p)...)
			}
			*list, changed = now, changed || !slices.Equal(*list, now)
		}
		if !changed {
			return
		}
		if w, err := plan.Save(former, record); err == nil { // what cannot be rewritten is judged as it is
			writes = append(writes, w)
		}
	}
	for _, old := range plan.Of(former).Nodes.Sound {
		n := *old
		save(&n, &n.Scope, &n.Shares)
	}
	for _, old := range plan.Of(former).Rules.Sound {
		rule := *old
		rule.Layers = slices.Clone(rule.Layers)
		keys := []*[]plan.Pattern{&rule.From, &rule.Except, &rule.To, &rule.Allow}
		for i := range rule.Layers {
			keys = append(keys, &rule.Layers[i].Paths)
		}
		save(&rule, keys...)
	}
	if writes == nil {
		return former
	}
	return former.With(writes)
}

// follow keeps a pattern that still matches: a file that has left its folder is no longer under that folder's rules.
func (r renames) follow(p plan.Pattern) (now []plan.Pattern) {
	if by, _ := selector(p); len(r.moved) == 0 || by != "" || p.Symbol() != "" || len(p.Files(r.head)) > 0 {
		return []plan.Pattern{p}
	}
	dir, _ := p.Base()
	for _, id := range p.Files(r.base) {
		was := r.base.Files[id].Path
		next, ok := r.moved[was]
		if !ok {
			continue
		}
		// A folder that is new takes the old one's place, with the files that have been added to it.
		if folder, ok := strings.CutSuffix(next, strings.TrimPrefix(was, dir)); ok && dir != "." && dir != was && !r.base.IsDir(path.Clean(folder)) {
			next = strings.Replace(p.Path(), dir, folder, 1)
		}
		now = lists.AppendNew(now, plan.Pattern(next))
	}
	if now == nil {
		return []plan.Pattern{p}
	}
	return now
}
