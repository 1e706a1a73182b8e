// Package wiring finds the edges that exist only at run time: HTTP routes with the
// requests that reach them, and IPC channels with their senders and handlers.
//
// Nothing here is part of the index. The first question reads the few files that can
// matter, and what is read from a file is kept while its content stays the same.
package wiring

import (
	"cmp"
	"strings"

	"corbel/engine/index"
	"corbel/engine/wiring/sketch"
	"corbel/engine/xref"
)

// Site is a line of a file.
type Site struct {
	File index.ID
	Line int32
}

func (s Site) compare(other Site) int {
	return cmp.Or(cmp.Compare(s.File, other.File), cmp.Compare(s.Line, other.Line))
}

// Handler is the code that a route or a channel runs.
type Handler struct {
	// Site is its declaration or, if that was not found, the place that registers it.
	Site
	// Name is what the registration calls it. It is empty for a function written in place.
	Name string
	// Found says that Site is the declaration.
	Found bool
}

// Caller is a place that reaches a handler at run time.
type Caller struct {
	Site
	// Guess is set if the call may go elsewhere.
	Guess bool
}

// handler describes the value v, which a call that registers it has written as n.
func (m *machine) handler(v value, n *sketch.Node, c *call) Handler {
	h := Handler{Site: c.site()}
	if at, ok := m.declaration(v); ok {
		h.Site, h.Found = at, true
	}
	for n.Is(sketch.Call) && h.Found {
		if last := n.Parts[len(n.Parts)-1]; isBinder(n) {
			n = n.Part(0).Part(0)
		} else if len(n.Parts) > 1 && !last.Is(sketch.Literal) {
			n = last
		} else {
			break
		}
	}
	if n.Is(sketch.Call) {
		n = n.Part(0)
	}
	if h.Name = strings.TrimPrefix(cmp.Or(spelled(n), n.LastName()), sketch.Self+"."); n.Is(sketch.Func) {
		h.Name = n.Text
	}
	if _, foreign := m.force(v).(outside); !h.Found && !foreign && n.Is(sketch.Member) {
		if at, ok := m.linked(Site{h.File, n.Line}, n.Text); ok {
			h.Site, h.Found = at, true
		}
	}
	return h
}

// linked asks the linker, which knows more of types, what a name on a line stands for.
func (m *machine) linked(at Site, name string) (Site, bool) {
	if _, ok := m.references[at.File]; !ok {
		m.references[at.File] = xref.Of(m.Snapshot).From(int(at.File))
	}
	for _, edge := range m.references[at.File] {
		if edge.Line != at.Line || edge.Guess || edge.To.ID == 0 {
			continue
		}
		if symbol := m.Files[edge.To.File].Facts.Symbol(edge.To.ID); symbol.Name == name {
			return Site{index.ID(edge.To.File), symbol.Line}, true
		}
	}
	return Site{}, false
}

// visible spells a string for a reader.
func visible(s string) string { return strings.ReplaceAll(s, hole, Unknown) }

// Unknown stands in a path for a part that only running the program can tell.
const Unknown = "…"
