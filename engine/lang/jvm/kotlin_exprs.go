package jvm

import (
	"cmp"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/lang/syntax"
)

// children walks a node's children, and returns what the last stands for.
func (k kotlin) children(node syntax.Node) (last lang.ExprID) {
	for child := range node.Named() {
		last = k.walk(child)
	}
	return last
}

// walk records what a node refers to and, for a value or a type, returns what it stands for.
func (k kotlin) walk(node syntax.Node) lang.ExprID {
	switch node.Kind() {
	case "":
	case "identifier":
		return k.name(lang.Uses, identifier(node), node.Line())
	case "user_type", "nullable_type", "non_nullable_type", "parenthesized_type", "function_type":
		return k.typeOf(lang.Uses, node)
	case "this_expression":
		return k.this(identifier(node.Nth(0)))
	case "super_expression":
		return cmp.Or(k.walk(node.Child("user_type")), k.Super)
	case "navigation_expression":
		return k.navigation(node)
	case "callable_reference":
		if name := node.Child("identifier"); name.OK() && node.Nth(0) == name {
			k.name(lang.Calls, identifier(name), name.Line())
		} else if t := k.walk(node.Nth(0)); name.OK() {
			k.member(lang.Calls, t, name)
		}
	case "call_expression":
		return k.call(node)
	case "infix_expression":
		callee := k.member(lang.Calls, k.walk(node.Nth(0)), node.Nth(1))
		k.walk(node.Nth(2))
		return k.Call(callee)
	case "index_expression":
		x := k.walk(node.Nth(0))
		for index := node.Nth(1); index.OK(); index = index.Next() {
			k.walk(index)
		}
		return k.Either(k.Call(k.Member(x, "get")), k.Member(x, lang.Element))
	case "binary_expression":
		left, right := k.walk(node.Field("left")), k.walk(node.Field("right"))
		if node.Child("?:").OK() {
			return k.Either(left, right)
		}
	case "value_argument":
		return k.walk(argumentValue(node))
	// The grammar reads !a.b() as (!a).b(), so an operator changes nothing.
	case "unary_expression", "parenthesized_expression", "as_expression", "labeled_expression":
		return k.children(node)
	case "block":
		defer k.Close(k.Open())
		return k.children(node)
	case "if_expression":
		return k.conditional(node)
	case "when_expression":
		return k.when(node)
	case "try_expression":
		t := k.walk(node.Nth(0))
		for clause := node.Nth(1); clause.OK(); clause = clause.Next() {
			k.walk(clause)
		}
		return t
	case "is_expression":
		k.walk(node.Field("left"))
		k.narrow(node.Field("left"), k.walk(node.Field("right")))
	case "lambda_literal":
		return k.expect(node, lang.Unknown)
	case "anonymous_function":
		return k.function(node)
	case "object_literal":
		return k.class(node)
	case "string_literal", "multiline_string_literal", "number_literal", "float_literal", "character_literal":
		k.children(node)
		return k.Outside()
	default:
		k.statement(node)
	}
	return lang.Unknown
}

// statement walks a node that stands for nothing.
func (k kotlin) statement(node syntax.Node) {
	switch node.Kind() {
	case "import", "package_header", "modifiers":
	case "class_declaration", "object_declaration", "companion_object":
		k.class(node)
	case "function_declaration", "secondary_constructor":
		k.function(node)
	case "property_declaration":
		k.property(node)
	case "enum_entry":
		k.enumEntry(node)
	case "type_alias":
		k.typeAlias(node)
	case "for_statement":
		defer k.Close(k.Open())
		variables := cmp.Or(node.Child("variable_declaration"), node.Child("multi_variable_declaration"))
		k.bind(variables, k.Member(k.walk(after(node, "in")), lang.Element))
		k.walk(after(node, ")"))
	case "catch_block":
		defer k.Close(k.Open())
		k.Bind(identifier(node.Child("identifier")), k.walk(after(node, ":")))
		k.walk(node.Child("block"))
	case "assignment":
		k.expect(node.Field("right"), k.walk(node.Field("left")))
	case "return_expression":
		for child := range node.Named() {
			if child.FieldName() != "label" {
				k.walk(child)
			}
		}
	default:
		k.children(node)
	}
}

// name records and returns a name that stands alone.
func (k kotlin) name(kind lang.RefKind, name string, line int32) lang.ExprID {
	switch name {
	case "", "null", "break", "continue":
		return lang.Unknown
	case "true", "false":
		return k.Outside()
	}
	spec := name
	if kind == lang.Calls {
		spec += callMark
	}
	for _, key := range []string{spec, name} {
		if local, ok := k.Local(key); ok {
			return local
		}
	}
	if local, ok := k.LocalType(name); ok {
		return local
	}
	elsewhere := k.ownExtension(name)
	if _, imported := k.Imported(name); imported {
		if elsewhere == lang.Unknown && !nominal.Capitalised(name) { // it may be an extension, imported from an object
			elsewhere = k.Mention(extensionMark+spec, name, line)
		}
		expr := k.First(name, k.NameIn(k.Owner, name), elsewhere)
		k.Ref(kind, expr, line)
		return expr
	}
	if elsewhere == lang.Unknown && k.foreign(name) {
		elsewhere = k.Mention(spec, name, line)
	}
	return k.Bare(kind, name, elsewhere, line)
}

// ownExtension returns the extension of this file that has a name here, or Unknown.
func (k kotlin) ownExtension(name string) lang.ExprID {
	for owner := k.Owner; ; owner = k.Facts.Symbol(owner).Parent {
		if id := k.extensions[extensionKey{owner, name}]; id != 0 || owner == 0 {
			return k.Symbol(id)
		}
	}
}

func (k kotlin) this(label string) lang.ExprID {
	if label == "" {
		return k.Self
	}
	if receiver, ok := k.Local("this@" + label); ok {
		return receiver
	}
	return k.Symbol(k.OwnType(label))
}

func (k kotlin) navigation(node syntax.Node) lang.ExprID {
	kind := lang.Uses
	if node.Child("::").OK() {
		if kind = lang.Calls; node.Nth(1).Text() == "class" {
			k.walk(node.Nth(0))
			return k.Outside()
		}
	}
	return k.selection(kind, node)
}

// selection records and returns x.name, where x may be a package.
func (k kotlin) selection(kind lang.RefKind, node syntax.Node) lang.ExprID {
	x, name := k.walk(node.Nth(0)), node.Nth(1)
	if t := k.qualified(node, identifier(name), name.Line()); t != lang.Unknown {
		return k.MemberOr(kind, x, identifier(name), t, name.Line())
	}
	return k.member(kind, x, name)
}

// member records and returns a member of x, or else an extension.
func (k kotlin) member(kind lang.RefKind, x lang.ExprID, node syntax.Node) lang.ExprID {
	name := identifier(node)
	extension := k.ownExtension(name)
	if _, imported := k.Imported(name); extension == lang.Unknown && (imported || !standardNames()[name]) {
		spec := extensionMark + name
		if kind == lang.Calls {
			spec += callMark
		}
		extension = k.Mention(spec, name, node.Line())
	}
	return k.MemberOr(kind, x, name, extension, node.Line())
}

// narrow gives a local variable the members of the type that it was tested for.
func (k kotlin) narrow(variable syntax.Node, t lang.ExprID) {
	if known, ok := k.Local(identifier(variable)); ok && variable.Kind() == "identifier" {
		k.Bind(identifier(variable), k.Either(t, known))
	}
}

func (k kotlin) conditional(node syntax.Node) lang.ExprID {
	block, condition := k.Open(), node.Field("condition")
	k.walk(condition)
	narrowed := k.Bound(block)
	then := k.walk(after(node, ")"))
	k.Close(block)
	if condition.Child("!is").OK() { // the type holds from the other branch on
		for _, local := range narrowed {
			k.Bind(local.Name, local.Expr)
		}
	}
	return k.Either(then, k.walk(after(node, "else")))
}

func (k kotlin) when(node syntax.Node) (result lang.ExprID) {
	defer k.Close(k.Open())
	subject := node.Child("when_subject")
	tested := subject.Nth(0)
	if tested.Kind() == "variable_declaration" {
		k.bind(tested, k.walk(subject.Nth(1)))
		tested = tested.Nth(0)
	} else {
		k.walk(tested)
	}
	for entry := range node.Named() {
		if entry == subject {
			continue
		}
		block, value := k.Open(), lang.Unknown
		for child := range entry.Named() {
			if child.Kind() == "type_test" {
				k.narrow(tested, k.walk(child.Nth(0)))
			} else {
				value = k.walk(child)
			}
		}
		k.Close(block)
		result = cmp.Or(result, value)
	}
	return result
}
