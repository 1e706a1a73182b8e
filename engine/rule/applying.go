package rule

import (
	"slices"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/plan"
)

// For returns the rules in force that bear on some files, or on some nodes of any flow, which
// may have no files yet. Those of the whole project come last, and within each enforced policies lead.
func For(s *index.Snapshot, files []index.ID, nodes []string) []*plan.Rule {
	scene := sceneOf(s)
	if len(scene.plan.Rules.Sound) == 0 {
		return nil
	}
	files = slices.Clip(files)
	for _, id := range nodes {
		files = append(files, scene.filesOfNode(id)...)
	}
	return scene.applying(files, nodes)
}

// projectWide reports whether a rule is about no part in particular.
func projectWide(r *plan.Rule) bool {
	return entriesOf(r) == nil && r.Layers == nil && (r.Flow == "" || r.Flow == plan.Structure)
}

func (s scene) applying(files []index.ID, nodes []string) (rules []*plan.Rule) {
	for _, r := range s.plan.Rules.Sound {
		if r.Active() && (s.bearsOnFiles(r, files) || slices.ContainsFunc(nodes, func(id string) bool { return s.bearsOnNode(r, id) })) {
			rules = append(rules, r)
		}
	}
	rank := func(r *plan.Rule) (n int) {
		if projectWide(r) {
			n += 2
		}
		if r.EffectiveKind() != plan.Policy || !r.Enforced() {
			n++
		}
		return n
	}
	slices.SortStableFunc(rules, func(a, b *plan.Rule) int { return rank(a) - rank(b) })
	return rules
}

func (s scene) bearsOnFiles(r *plan.Rule, files []index.ID) bool {
	c := checkNamed(r.Check)
	if c != nil && c.reads == onNodes {
		return false
	}
	judged := s.judged(r)
	return slices.ContainsFunc(files, func(id index.ID) bool { return judged[id] && (c == nil || c.reads == onFiles || isCode(s.Files[id])) }) ||
		slices.ContainsFunc(r.Nodes, func(id plan.Ref) bool { return s.set(plan.Pattern(byNode + ":" + id)).hasAny(files) })
}

func (s scene) bearsOnNode(r *plan.Rule, node string) bool {
	if slices.ContainsFunc(Nodes(r), func(id string) bool { return s.under(node, id) }) {
		return true
	}
	record := s.plan.Nodes.Get(node)
	if c := checkNamed(r.Check); c != nil && c.reads == onNodes {
		return slices.Contains(s.subjects(r), record)
	}
	if node == graph.RootID || record == nil || len(s.filesOfNode(node)) > 0 {
		return r.Check == "" && projectWide(r)
	}
	// The node is still to be built, so its scope stands for its files.
	about := s.about(r)
	return about == nil || slices.ContainsFunc(about, func(p plan.Pattern) bool {
		if by, _ := selector(p); by != "" {
			return s.covers([]plan.Pattern{p})(node)
		}
		return mayOverlap(record.Scope, p)
	})
}

// Blocks reports whether code that breaks a rule makes a check fail.
func Blocks(r *plan.Rule) bool {
	return r.Active() && r.EffectiveKind() == plan.Policy && r.Enforced() && r.EffectiveSeverity() == plan.Error
}
