package syntax

import (
	"iter"
	"strings"
)

// Node is a place in a Tree, or no node at all: a step that finds nothing gives
// a Node whose OK is false, whose kind and text are empty, and on which every
// method can be called. The zero Node is such a one. Nodes compare with ==.
type Node struct {
	tree  *Tree
	index uint32
}

var absent node

func (n Node) data() *node {
	if n.index == 0 {
		return &absent
	}
	return &n.tree.nodes[n.index]
}

func (n Node) at(index uint32) Node {
	if index == 0 {
		return Node{}
	}
	return Node{n.tree, index}
}

// OK reports whether n is a node.
func (n Node) OK() bool { return n.index != 0 }

// Kind is the grammar's name for the node, such as "class_declaration", "{" or "ERROR".
func (n Node) Kind() string {
	if n.index == 0 {
		return ""
	}
	if kind := n.data().kind; int(kind) < len(n.tree.grammar.kinds) {
		return n.tree.grammar.kinds[kind]
	}
	return "ERROR"
}

// IsNamed reports whether n is a rule of the grammar, and not a keyword or punctuation.
func (n Node) IsNamed() bool {
	if n.index == 0 {
		return false
	}
	kind := n.data().kind
	return int(kind) >= len(n.tree.grammar.named) || n.tree.grammar.named[kind]
}

// IsComment reports whether n is a comment of any style.
func (n Node) IsComment() bool { return strings.HasSuffix(n.Kind(), "comment") }

// FieldName is the field of its parent that n fills, or "".
func (n Node) FieldName() string {
	if n.index == 0 {
		return ""
	}
	return n.tree.grammar.fields[n.data().field]
}

// Text is the node's source.
func (n Node) Text() string { return n.TextBefore(Node{}) }

// TextBefore is the node's source up to inner, or all of it if inner is no node.
// With a declaration's body for inner, that is its signature.
func (n Node) TextBefore(inner Node) string {
	if n.index == 0 {
		return ""
	}
	start, end := n.Span()
	if inner.OK() {
		end = max(start, int(inner.data().start))
	}
	return n.tree.src[start:end]
}

// Span gives the node's first byte and the byte after its last.
func (n Node) Span() (start, end int) { return int(n.data().start), int(n.data().end) }

// Line is the line that the node starts on, counted from 1.
func (n Node) Line() int32 { return int32(n.data().row) + 1 }

// EndLine is the line of the node's last character, a final line break aside.
func (n Node) EndLine() int32 {
	if n.index == 0 {
		return 1
	}
	last := &n.tree.nodes[n.data().after-1]
	tail := n.tree.src[last.start:max(last.start, n.data().end)]
	return int32(last.row) + 1 + int32(strings.Count(strings.TrimRight(tail, "\n"), "\n"))
}

// Parent is the node that holds n.
func (n Node) Parent() Node { return n.at(n.data().parent) }

// Previous is the sibling before n, named or not.
func (n Node) Previous() Node { return n.at(n.data().previous) }

// Next is the sibling after n, named or not.
func (n Node) Next() Node {
	if after := n.data().after; after < n.Parent().data().after {
		return n.at(after)
	}
	return Node{}
}

// Children yields every child: keywords, punctuation and comments too.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.index+1, n.data().after; i < end; i = n.tree.nodes[i].after {
			if !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Named yields the children that are rules of the grammar, comments aside.
func (n Node) Named() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := range n.Children() {
			if child.IsNamed() && !child.IsComment() && !yield(child) {
				return
			}
		}
	}
}

// Nth is the child that Named yields at position i, counted from 0.
func (n Node) Nth(i int) Node {
	for child := range n.Named() {
		if i == 0 {
			return child
		}
		i--
	}
	return Node{}
}

// Last is the child that Named yields last.
func (n Node) Last() (last Node) {
	for child := range n.Named() {
		last = child
	}
	return last
}

// Field is the first child that fills the named field.
func (n Node) Field(name string) Node {
	for child := range n.Children() {
		if child.FieldName() == name {
			return child
		}
	}
	return Node{}
}

// Child is the first child of a kind, which may be a keyword such as "static".
func (n Node) Child(kind string) Node {
	for child := range n.Children() {
		if child.Kind() == kind {
			return child
		}
	}
	return Node{}
}

// Descendants yields everything under n in source order.
func (n Node) Descendants() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.index+1, n.data().after; i < end; i++ {
			if !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// CommentAbove returns, with its markers, the block comment or the run of line
// comments that ends directly above n. A comment that trails other code is not one.
func (n Node) CommentAbove() string {
	var first, last Node
	for below, c := n, n.Previous(); c.IsComment() && c.EndLine() >= below.Line()-1; below, c = c, c.Previous() {
		trails := c.Previous().OK() && c.Previous().EndLine() == c.Line()
		block := strings.HasPrefix(c.Text(), "/*")
		if trails || block && last.OK() {
			break
		}
		if first = c; !last.OK() {
			last = c
		}
		if block {
			break
		}
	}
	if !last.OK() {
		return ""
	}
	return n.tree.src[first.data().start:last.data().end]
}

// String shows the named nodes under n as an S-expression, with their fields.
func (n Node) String() string {
	text := "(" + n.Kind()
	for child := range n.Named() {
		text += " "
		if field := child.FieldName(); field != "" {
			text += field + ": "
		}
		text += child.String()
	}
	return text + ")"
}
