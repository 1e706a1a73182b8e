package proposal

import (
	"errors"
	"fmt"
	"slices"

	"corbel/engine/drift"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/names"
	"corbel/engine/note"
	"corbel/engine/plan"
	"corbel/engine/target"
)

// checkCited makes sure that what a node newly cites exists, unless it is code that is still planned.
func checkCited(s *index.Snapshot, was, n *plan.Node) error {
	for _, p := range lists.Without(evidenceOf(n), evidenceOf(was)) {
		if !found(s, p) {
			return fmt.Errorf("the evidence %s does not exist%s; cite a file, path:line or path:Symbol, or leave it out and give a confidence", p, hint(s, p))
		}
	}
	for _, attachment := range lists.Without(n.Attachments, was.Attachments) {
		if err := note.CheckAttachment(s, attachment); err != nil {
			return err
		}
	}
	if n.Stage == plan.PlanApproved {
		return nil
	}
	planned := unbuilt(s, n.Scope)
	for _, p := range lists.Without(pathsOf(n), pathsOf(was)) {
		if !found(s, p) && !plan.Match(planned, p.Path()) {
			return fmt.Errorf("%s does not exist%s; correct it, or add it to scope if it is planned", p, hint(s, p))
		}
	}
	return nil
}

func evidenceOf(n *plan.Node) (all []plan.Pattern) {
	for _, e := range n.Edges {
		all = append(all, e.Evidence...)
	}
	return all
}

func pathsOf(n *plan.Node) []plan.Pattern {
	return slices.Concat(n.Shares, n.Entry, n.Roles.Core, n.Roles.Support, n.Roles.Test, n.Roles.Config)
}

// found reports whether a pattern names a file and, if it gives one, a line or a symbol of it.
func found(s *index.Snapshot, p plan.Pattern) bool {
	_, _, ok := drift.Locate(s, p)
	return ok
}

func unbuilt(s *index.Snapshot, scope []plan.Pattern) []plan.Pattern {
	return slices.DeleteFunc(slices.Clone(scope), func(p plan.Pattern) bool { return found(s, p) })
}

func hint(s *index.Snapshot, p plan.Pattern) string {
	_, err := target.Find(s, string(p), "")
	if miss, ok := errors.AsType[target.NearMiss](err); ok {
		return " (" + names.Closest(miss.Closest) + ")"
	}
	return ""
}
