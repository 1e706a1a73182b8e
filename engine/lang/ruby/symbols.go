package ruby

import (
	"cmp"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/lang/syntax"
	"corbel/engine/phrase"
)

// section is the body that declarations are in.
type section struct {
	owner lang.SymbolID
	// private is set after a bare "private".
	private bool
}

// declareAll adds the symbols under a node, in blocks and conditions too, but not in methods.
func (r *extractor) declareAll(body syntax.Node, in *section) {
	for node := range body.Named() {
		switch node.Kind() {
		case "class":
			r.declareConstant(node, node.Field("name"), node.Field("body"), lang.Class, in)
		case "module":
			r.declareConstant(node, node.Field("name"), node.Field("body"), lang.Module, in)
		case "singleton_class":
			r.declareAll(node, &section{owner: in.owner})
		case "method", "singleton_method":
			head := cmp.Or(node.Field("parameters"), node.Field("name")).Next()
			private := node.Kind() == "method" && in.private
			r.declareMethod(node, node.Field("name").Text(), node.TextBefore(head), lang.Method, in.owner, private)
		case "alias":
			r.declareMethod(node, strings.TrimPrefix(node.Field("name").Text(), ":"), node.Text(), lang.Method, in.owner, in.private)
		case "assignment", "operator_assignment":
			if kind, block := madeBy(node.Field("right")); constantPath(node.Field("left")) != "" {
				r.declareConstant(node, node.Field("left"), block, kind, in)
			}
		case "identifier":
			if name := node.Text(); body.Kind() == "body_statement" && (name == "private" || name == "public" || name == "protected") {
				in.private = name == "private"
			}
		case "call":
			r.declareCall(node, in)
		default:
			r.declareAll(node, in)
		}
	}
}

// madeBy says what a constant with a value is, and returns the block that is its body if it is a class or module.
func madeBy(value syntax.Node) (lang.Kind, syntax.Node) {
	if value.Kind() == "call" {
		switch strings.TrimPrefix(constantPath(value.Field("receiver")), "::") + "." + value.Field("method").Text() {
		case "Class.new", "Struct.new", "Data.define":
			return lang.Class, value.Field("block")
		case "Module.new":
			return lang.Module, value.Field("block")
		}
	}
	return lang.Constant, syntax.Node{}
}

// declareConstant adds a class, a module or a value. In "class A::B", A is the Receiver.
func (r *extractor) declareConstant(node, name, body syntax.Node, kind lang.Kind, in *section) {
	path, fromTop := strings.CutPrefix(constantPath(name), "::")
	head, _, _ := strings.Cut(node.TextBefore(body), "\n")
	if node.Field("name").OK() {
		head = node.TextBefore(cmp.Or(node.Field("superclass"), name).Next())
	}
	s := lang.Symbol{Kind: kind, Line: node.Line(), EndLine: node.EndLine(), Signature: lang.Signature(phrase.Cut(head, 120)), Doc: doc(node), Exported: true}
	if s.Receiver, s.Name = nominal.Split(dotted(path)); !fromTop {
		s.Parent = in.owner
	}
	if id := r.Declare(node, s, ""); id != 0 {
		r.Publish(id, s.Parent, "", dotted(path))
		r.declareAll(body, &section{owner: id})
	}
}

func (r *extractor) declareMethod(node syntax.Node, name, head string, kind lang.Kind, owner lang.SymbolID, private bool) lang.SymbolID {
	if owner == 0 {
		kind, private = lang.Function, true
		r.Facts.Exports = append(r.Facts.Exports, lang.Binding{Name: name, As: name})
	}
	id := r.Declare(node, lang.Symbol{
		Name: name, Kind: kind, Parent: owner, Line: node.Line(), EndLine: node.EndLine(),
		Signature: lang.Signature(head), Doc: doc(node), Exported: !private,
	}, "")
	if id != 0 {
		r.methods[member{owner, name}] = append(r.methods[member{owner, name}], id)
	}
	return id
}

// declareCall adds the methods that a call in a class's body defines, or makes them private.
func (r *extractor) declareCall(node syntax.Node, in *section) {
	before, macro := len(r.Facts.Symbols), node.Field("method").Text()
	var names []string
	for argument := range node.Field("arguments").Named() {
		if name, ok := literal(argument); ok {
			names = append(names, name)
		}
	}
	if in.owner == 0 || node.Field("receiver").OK() {
		macro = ""
	}
	kind := lang.Field
	switch macro {
	case "attr_reader", "attr_writer", "attr_accessor", "class_attribute", "mattr_accessor", "cattr_accessor", "delegate":
	case "belongs_to", "has_one", "has_many", "has_and_belongs_to_many":
		names = names[:min(1, len(names))]
	case "define_method", "alias_method", "scope":
		if _, ok := literal(node.Field("arguments").Nth(0)); !ok {
			return
		}
		names, kind = names[:1], lang.Method
	case "private", "private_class_method":
		r.declareAll(node, in)
		for _, s := range r.Facts.Symbols[before:] {
			names = append(names, s.Name)
		}
		for _, name := range names {
			for _, id := range r.methods[member{in.owner, name}] {
				r.Facts.Symbol(id).Exported = false
			}
		}
		return
	default:
		r.declareAll(node, &section{owner: in.owner})
		return
	}
	for _, name := range names {
		if id := r.declareMethod(node, name, macro+" :"+name, kind, in.owner, in.private); id != 0 {
			r.made[node] = append(r.made[node], id)
		}
	}
}

// doc returns the comment above a declaration, which the grammar may have left outside the body.
func doc(node syntax.Node) string {
	if node.Parent().Kind() == "argument_list" { // private def
		node = node.Parent().Parent()
	}
	if !node.Previous().OK() {
		node = node.Parent()
	}
	lines := ""
	for line := range strings.Lines(node.CommentAbove()) {
		if word := strings.TrimLeft(line, "# \t"); !strings.HasPrefix(word, "frozen_string_literal:") && !strings.HasPrefix(word, "rubocop:") && !strings.HasPrefix(word, "typed:") {
			lines += line
		}
		if len(lines) > 4*lang.MaxDoc {
			break
		}
	}
	return lang.FileDoc(lines)
}

// constantPath spells a constant such as A::B or ::C. It is empty for anything else.
func constantPath(node syntax.Node) string {
	switch node.Kind() {
	case "constant":
		return node.Text()
	case "scope_resolution":
		if outer := constantPath(node.Field("scope")); outer != "" || !node.Field("scope").OK() {
			return outer + "::" + node.Field("name").Text()
		}
	}
	return ""
}

func dotted(path string) string { return strings.ReplaceAll(path, "::", ".") }

// literal returns the text of a symbol, or of a string with nothing computed in it.
func literal(node syntax.Node) (string, bool) {
	switch node.Kind() {
	case "simple_symbol", "hash_key_symbol":
		return strings.TrimPrefix(node.Text(), ":"), true
	case "string", "bare_string":
		if node.Nth(0).Kind() == "string_content" && !node.Nth(1).OK() {
			return node.Nth(0).Text(), true
		}
	case "call":
		if node.Field("method").Text() == "freeze" {
			return literal(node.Field("receiver"))
		}
	}
	return "", false
}

// option returns the value of a keyword argument of a call.
func option(call syntax.Node, key string) syntax.Node {
	for pair := range call.Field("arguments").Named() {
		if name, _ := literal(pair.Field("key")); name == key {
			return pair.Field("value")
		}
	}
	return syntax.Node{}
}
