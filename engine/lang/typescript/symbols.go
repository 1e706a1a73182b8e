package typescript

import (
	"cmp"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// scope is where a declaration stands.
type scope struct {
	parent   lang.SymbolID
	exported bool
	// ambient is set under "declare", where a namespace exports all that it holds.
	ambient bool
	// outer is the whole statement, with its "export" or "const": the signature
	// starts there, and the doc comment lies above it.
	outer syntax.Node
}

// declaration is what overloads, accessors and merged declarations have in common.
type declaration struct {
	parent lang.SymbolID
	name   string
	kind   lang.Kind
}

// add records a symbol whose signature ends where body begins. An overload that
// directly follows its like extends that symbol.
func (x *extractor) add(in scope, name string, kind lang.Kind, body syntax.Node) lang.SymbolID {
	if name == "" {
		return 0
	}
	key, end := declaration{in.parent, name, kind}, x.above+in.outer.EndLine()
	id := x.declared[key]
	if id != 0 && int(id) == len(x.facts.Symbols) && (kind == lang.Function || kind == lang.Method) {
		s := x.facts.Symbol(id)
		s.EndLine, s.Doc = max(s.EndLine, end), cmp.Or(s.Doc, docAbove(in.outer))
	} else {
		id = x.facts.Add(lang.Symbol{
			Name: name, Kind: kind, Parent: in.parent, Exported: in.exported,
			Line: x.line(in.outer), EndLine: end,
			Signature: x.signature(in.outer, body), Doc: docAbove(in.outer),
		})
	}
	x.declared[key] = id
	from, to := in.outer.Span()
	x.places[member{in.parent, name}] = append(x.places[member{in.parent, name}], place{id, from, to})
	return id
}

// signature is n's text up to body, less the decorators in front.
func (p part) signature(n, body syntax.Node) string {
	head := p.written(n, body)
	start, _ := n.Span()
	for child := range n.Children() {
		if child.Kind() != "decorator" && !child.IsComment() {
			from, _ := child.Span()
			head = head[min(from-start, len(head)):]
			break
		}
	}
	return lang.Signature(strings.TrimRight(head, " \t\n=:;,"))
}

// statements records the declarations of a file or of a namespace's body.
func (x *extractor) statements(block syntax.Node, in scope) {
	for n := range block.Named() {
		in.outer = n
		x.statement(n, in)
	}
}

func (x *extractor) statement(n syntax.Node, in scope) {
	name, body := n.Field("name").Text(), n.Field("body")
	switch n.Kind() {
	case "export_statement":
		x.export(n, in)
	case "ambient_declaration":
		in.ambient = true
		if global := n.Child("statement_block"); global.OK() {
			in.exported = true
			x.namespace("global", global, in)
		} else {
			x.statement(n.Nth(0), in)
		}
	case "function_declaration", "generator_function_declaration", "function_signature":
		x.add(in, name, lang.Function, body)
	case "class_declaration", "abstract_class_declaration":
		x.members(body, x.add(in, name, lang.Class, body))
	case "interface_declaration":
		x.members(body, x.add(in, name, lang.Interface, body))
	case "enum_declaration":
		x.enumMembers(body, x.add(in, name, lang.Enum, body))
	case "type_alias_declaration":
		if body = n.Field("value"); body.Kind() != "object_type" {
			body = syntax.Node{}
		}
		x.members(body, x.add(in, name, lang.Type, body))
	case "internal_module", "module":
		in.exported = in.exported || n.Field("name").Kind() == "string"
		x.namespace(unquote(name), body, in)
	case "lexical_declaration", "variable_declaration":
		x.variables(n, in)
	case "expression_statement":
		x.statement(n.Nth(0), in)
	case "assignment_expression":
		if in.parent == 0 {
			x.assignment(n, in)
		}
	case "ERROR":
		x.unfinished(n, in)
		x.statements(n, in)
	}
}

// unfinished records the function or class that a stretch of broken code starts with.
func (x *extractor) unfinished(broken syntax.Node, in scope) {
	for token := range broken.Children() {
		kind := lang.Function
		switch token.Kind() {
		case "export":
			in.exported = true
			continue
		case "default", "async", "abstract":
			continue
		case "class":
			kind = lang.Class
		case "function":
		default:
			return
		}
		if name := token.Next(); strings.HasSuffix(name.Kind(), "identifier") {
			x.add(in, name.Text(), kind, broken.Child("{"))
		}
		return
	}
}

func (x *extractor) namespace(name string, body syntax.Node, in scope) {
	if id := x.add(in, name, lang.Module, body); id != 0 {
		x.statements(body, scope{parent: id, ambient: in.ambient, exported: in.ambient})
	}
}

func (x *extractor) variables(n syntax.Node, in scope) {
	kind := lang.Variable
	if n.Child("const").OK() {
		kind = lang.Constant
	}
	for d := range n.Named() {
		if d != n.Nth(0) {
			in.outer = d
		}
		target, value := d.Field("name"), d.Field("value")
		switch {
		case isModule(value) && !in.exported:
			// The names are an import's bindings.
		case target.Kind() == "identifier":
			x.value(in, target.Text(), kind, value)
		default:
			for name := range boundNames(target) {
				x.add(in, name.Text(), kind, value)
			}
		}
	}
}

// value records a name that is given a value. It is of the kind plain unless
// the value is a function or a class.
func (x *extractor) value(in scope, name string, plain lang.Kind, value syntax.Node) {
	inner := unwrap(value)
	body := inner.Field("body")
	switch {
	case isFunction(inner) && plain == lang.Field:
		x.add(in, name, lang.Method, body)
	case isFunction(inner):
		x.add(in, name, lang.Function, body)
	case inner.Kind() == "class":
		x.members(body, x.add(in, name, lang.Class, body))
	default:
		// A short value says more than the name alone.
		if text := value.Text(); len(text) <= maxShownValue && !strings.Contains(text, "\n") {
			value = nextDeclarator(value.Parent())
		}
		if id := x.add(in, name, plain, value); inner.Kind() == "object" && plain != lang.Field && id != 0 {
			x.objectMethods(inner, id)
		}
	}
}

const maxShownValue = 60

// nextDeclarator returns what follows the first name of "let a = 1, b", whose signature starts at "let".
func nextDeclarator(d syntax.Node) syntax.Node {
	if d.Kind() != "variable_declarator" || d != d.Parent().Nth(0) {
		return syntax.Node{}
	}
	return d.Parent().Nth(1)
}

// unwrap looks through parentheses and type assertions.
func unwrap(n syntax.Node) syntax.Node {
	for {
		switch n.Kind() {
		case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression":
			n = n.Nth(0)
		default:
			return n
		}
	}
}

// isModule reports whether value is require("x"), await import("x") or a member of one.
func isModule(value syntax.Node) bool {
	if value = unwrap(value); value.Kind() == "member_expression" {
		value = unwrap(value.Field("object"))
	}
	loader := "require"
	if value.Kind() == "await_expression" {
		value, loader = value.Nth(0), "import"
	}
	return value.Field("function").Text() == loader && value.Field("arguments").Nth(0).Kind() == "string"
}
