package tools

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/plan"
	"corbel/engine/signal"
)

// marks is what the plan says of a node wherever it is listed.
type marks struct {
	// DeclaredKind is the kind in its record, and Stage is empty for a node that has none.
	DeclaredKind string          `json:"declared_kind,omitempty"`
	Group        string          `json:"group,omitempty"`
	Stage        string          `json:"stage,omitempty"`
	Locked       bool            `json:"locked,omitempty"`
	Pinned       bool            `json:"pinned,omitempty"`
	Signals      []signal.Signal `json:"signals,omitempty"`
}

func marksOf(n *plan.Node) marks {
	if n == nil {
		return marks{}
	}
	return marks{oneLine(n.Kind), oneLine(string(n.Group)), cmp.Or(n.Stage, plan.Approved), n.Locked, n.Pinned, nil}
}

func (m *marks) add(local signal.Marks) {
	m.Signals, m.Stage = local.Signals, cmp.Or(local.Stage, m.Stage)
}

// brief leaves out what is usual.
func (m marks) brief() string {
	words := []string{m.DeclaredKind}
	if m.Group != "" {
		words = append(words, "in group "+m.Group)
	}
	if m.Stage != plan.Approved {
		words = append(words, m.Stage)
	}
	if m.Locked {
		words = append(words, "locked")
	}
	if m.Pinned {
		words = append(words, "pinned")
	}
	for _, s := range m.Signals {
		words = append(words, string(s))
	}
	if words = slices.DeleteFunc(words, func(word string) bool { return word == "" }); len(words) == 0 {
		return ""
	}
	return " [" + strings.Join(words, ", ") + "]"
}

func (n *mapNode) signal(board signal.ByNode) {
	n.add(board[n.ID])
	for i := range n.Children {
		n.Children[i].signal(board)
	}
}
