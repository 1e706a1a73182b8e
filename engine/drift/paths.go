package drift

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/plan"
)

// Path is a path in a record that matches nothing, or whose files have moved.
type Path struct {
	// One of Node and Rule is set.
	Node string       `json:"node,omitempty"`
	Rule string       `json:"rule,omitempty"`
	Key  string       `json:"key"`
	Path plan.Pattern `json:"path"`
	// MovedTo names the files where they are now. With Partly set, Path still matches others.
	MovedTo []plan.Pattern `json:"moved_to,omitempty"`
	Partly  bool           `json:"partly,omitempty"`
}

func (p Path) String() string {
	to := phrase.Some(p.MovedTo, 3)
	switch {
	case len(p.MovedTo) == 0:
		return fmt.Sprintf("%s in %s matches nothing", p.Path, p.Key)
	case p.Partly:
		return fmt.Sprintf("part of %s moved to %s", p.Path, to)
	}
	return fmt.Sprintf("%s moved to %s", p.Path, to)
}

func (c Checker) paths(h *history) (paths []Path) {
	s, p := c.Snapshot, plan.Of(c.Snapshot)
	for _, n := range p.Nodes.Sound {
		planned := n.Stage == plan.PlanApproved
		eachPath(n, func(key string, pattern plan.Pattern) {
			found := Path{Node: n.ID, Key: key, Path: pattern}
			switch _, _, matches := Locate(s, pattern); {
			case matches && key == "scope":
				found.MovedTo, found.Partly = c.departed(h, n, pattern), true
			case matches || key == "attachments" && onDisk(s, pattern):
				return
			case len(pattern.Files(s)) == 0:
				found.MovedTo = h.follow(pattern, h.since(n), !planned)
			}
			if found.MovedTo != nil || !found.Partly && !planned {
				paths = append(paths, found)
			}
		})
		// A record with no scope stands for the derived node of its id, which has gone if its folder was renamed.
		if node := graph.Of(s).Node(n.ID); node != nil && node.Record == n && len(n.Scope) == 0 && node.Kind == graph.Declared && node.Size == (graph.Size{}) {
			if to := h.follow(folderOf(n.ID), h.since(n), false); to != nil {
				paths = append(paths, Path{Node: n.ID, Key: "scope", Path: folderOf(n.ID), MovedTo: to})
			}
		}
	}
	for _, rule := range p.Rules.Sound {
		eachPath(rule, func(key string, pattern plan.Pattern) {
			if rule.Status != "superseded" && !strings.HasPrefix(string(pattern), nodePrefix) && len(pattern.Files(s)) == 0 {
				if to := h.follow(pattern, h.since(rule), false); to != nil {
					paths = append(paths, Path{Rule: rule.ID, Key: key, Path: pattern, MovedTo: to})
				}
			}
		})
	}
	return paths
}

// departed names the files that have left a folder of a node's scope. In the structure, one that went into another scope has a new owner.
func (c Checker) departed(h *history, n *plan.Node, pattern plan.Pattern) []plan.Pattern {
	s, p, m := c.Snapshot, plan.Of(c.Snapshot), graph.Of(c.Snapshot)
	structure := p.FlowOf(n) == plan.Structure
	if flow := p.Flows.Get(plan.Structure); s.File(pattern.Path()) != nil || structure && flow != nil && flow.Complete && m.Unowned == nil {
		return nil
	}
	st := h.allSteps(pattern, h.since(n))
	base, _ := pattern.Base()
	maps.DeleteFunc(st.to, func(from, to string) bool {
		if role := s.File(to).Role; role != index.Source || plan.Match(n.Scope, to) {
			return true
		}
		return structure && slices.ContainsFunc(m.Nodes(), func(other *graph.Node) bool {
			return other.Record != nil && slices.ContainsFunc(other.Record.Scope, func(rival plan.Pattern) bool {
				rivalBase, _ := rival.Base()
				return rival.Symbol() == "" && (rival.Match(to) || rival.Match(from) && len(rivalBase) > len(base))
			})
		})
	})
	if len(st.to) == 0 {
		return nil
	}
	return h.patternsFor(pattern, st)
}

// onDisk finds an attachment that the index leaves out.
func onDisk(s *index.Snapshot, p plan.Pattern) bool {
	_, err := os.Lstat(filepath.Join(s.Repo.Root, p.Path()))
	return err == nil && filepath.IsLocal(p.Path())
}

// movedFromScope reports whether a file is among those that have moved out of the scope of a node of the structure.
func (c Checker) movedFromScope(paths []Path, file string) bool {
	return slices.ContainsFunc(paths, func(p Path) bool {
		return p.Key == "scope" && graph.Of(c.Snapshot).Node(p.Node) != nil && plan.Match(p.MovedTo, file)
	})
}
