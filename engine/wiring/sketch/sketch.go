// Package sketch reduces a file of Go, JavaScript, TypeScript, Python, Java or Kotlin to one
// small language, which keeps only how names, texts and calls fit together.
package sketch

import (
	"path"
	"strings"

	"corbel/engine/lang/syntax"
)

// Op is the form of a Node.
type Op uint8

// The forms. A nil Node, like Other, has an unknown value.
const (
	// Other runs its Parts.
	Other Op = iota
	// Block runs its Parts in a scope of their own.
	Block
	// Literal is the string Text.
	Literal
	// Join puts strings or lists end to end.
	Join
	// Either is one of its Parts.
	Either
	// Name is the variable Text. It is Self for a method's receiver.
	Name
	// Member is the member Text of its one part.
	Member
	// Call calls its first part with the others. An argument given by name has a Key.
	Call
	// List has its Parts as items.
	List
	// Table has its Parts under their Keys. A part with no Key is spread into it.
	Table
	// Fill sets the fields of its first part, a type, from the others by their Keys.
	Fill
	// Typed is some value of the type that is its one part.
	Typed
	// Load is the module whose specifier is Text.
	Load
	// Func is a function named Text, whose Parts are its body.
	Func
	// Class is a class named Text, whose Parts declare its members.
	Class
	// Declare binds its first part, a Name or a Table of them, to its second, in the current scope.
	Declare
	// Assign is Declare for a variable that exists, or for a Member.
	Assign
	// Each binds its first part to each item of its second, and runs its third.
	Each
	// Return gives its one part as the function's result.
	Return
)

// Names that no program can declare.
const (
	// Self is a method's receiver.
	Self = "<self>"
	// Default is what a JavaScript module exports by default or assigns to module.exports.
	Default = "<default>"
)

// Node is an expression or a statement.
type Node struct {
	Op        Op
	Line      int32
	Text, Key string
	Parts     []*Node
	// Head is set for a Func and a Class.
	*Head
}

// Head is what stands before the body of a function or a class.
type Head struct {
	// Params are a function's parameters, each a Declare of its default or its type, or a class's bases.
	Params     []*Node
	Decorators []*Node
	// Receiver names the type of a Go method.
	Receiver string
}

// Part returns a part of n, or nil.
func (n *Node) Part(i int) *Node {
	if n == nil || i < 0 || i >= len(n.Parts) {
		return nil
	}
	return n.Parts[i]
}

// Is reports whether n is a node of a form.
func (n *Node) Is(op Op) bool { return n != nil && n.Op == op }

// LastName returns c for a.b.c and for a.b.c().
func (n *Node) LastName() string {
	switch {
	case n.Is(Name), n.Is(Member):
		return n.Text
	case n.Is(Call):
		return n.Part(0).LastName()
	}
	return ""
}

// Reads reports whether Read knows the language of the file at a path.
func Reads(file string) bool { return readerOf(path.Ext(file)) != nil }

// Read returns the top-level statements of a file. What cannot be parsed is left out.
func Read(file, source string) []*Node {
	if read := readerOf(path.Ext(file)); read != nil {
		return read(path.Ext(file), source)
	}
	return nil
}

func readerOf(ext string) func(ext, source string) []*Node {
	switch ext {
	case ".go":
		return readGo
	case ".py":
		return readPython
	case ".java":
		return readJava
	case ".kt":
		return readKotlin
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte":
		return readScript
	}
	return nil
}

// maxLiteral is the longest string that could be a path or a channel's name.
const maxLiteral = 500

func node(op Op, parts ...*Node) *Node { return &Node{Op: op, Parts: parts} }

// named copies text, so that a sketch does not keep its file's source alive.
func named(op Op, text string, line int32, parts ...*Node) *Node {
	if len(text) > maxLiteral {
		return nil
	}
	return &Node{Op: op, Text: strings.Clone(text), Line: line, Parts: parts}
}

func headed(op Op, name string, line int32, head Head, body ...*Node) *Node {
	return &Node{Op: op, Text: strings.Clone(name), Line: line, Head: &head, Parts: effects(body)}
}

func declare(name string, value *Node) *Node { return node(Declare, named(Name, name, 0), value) }

func keyed(key string, value *Node) *Node {
	if value == nil {
		value = &Node{}
	}
	value.Key = strings.Clone(key)
	return value
}

func typed(t *Node) *Node {
	if t.Is(Name) || t.Is(Member) {
		return node(Typed, t)
	}
	return nil
}

func either(a, b *Node) *Node {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return node(Either, a, b)
}

// effects keeps of some nodes only what does something.
func effects(nodes []*Node) (kept []*Node) {
	for _, n := range nodes {
		switch {
		case n == nil:
		case n.Op == Block || n.Op == Call || n.Op == Fill || n.Op >= Func:
			kept = append(kept, n)
		default:
			kept = append(kept, effects(n.Parts)...)
		}
	}
	return kept
}

// run makes an Other or a Block, or nothing if the parts do nothing.
func run(op Op, parts ...*Node) *Node {
	if parts = effects(parts); parts == nil {
		return nil
	}
	return node(op, parts...)
}

func all(n syntax.Node, read func(syntax.Node) *Node) (parts []*Node) {
	for child := range n.Named() {
		parts = append(parts, read(child))
	}
	return parts
}

// pieces reads a string whose children are its fragments, escapes and substitutions.
func pieces(n syntax.Node, line int32, read func(syntax.Node) *Node) *Node {
	var parts []*Node
	for piece := range n.Named() {
		switch piece.Kind() {
		case "string_fragment", "string_content", "multiline_string_fragment":
			parts = append(parts, named(Literal, piece.Text(), line))
		case "escape_sequence":
			parts = append(parts, named(Literal, strings.TrimPrefix(piece.Text(), `\`), line))
		case "template_substitution", "interpolation":
			parts = append(parts, read(piece.Nth(0)))
		}
	}
	switch {
	case parts == nil:
		return named(Literal, "", line)
	case len(parts) == 1 && parts[0].Is(Literal):
		return parts[0]
	}
	return node(Join, parts...)
}
