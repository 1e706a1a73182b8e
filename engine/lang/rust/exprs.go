package rust

import (
	"cmp"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// expr walks an expression or a statement, records what it refers to, and returns what it stands for.
func (e *extractor) expr(n syntax.Node) (result lang.ExprID) {
	switch n.Kind() {
	case "", "label", "attribute_item":
	case "identifier", "self", "scoped_identifier", "field_expression", "generic_function":
		return e.named(lang.Uses, n)
	case "call_expression":
		return e.call(n)
	case "macro_invocation":
		return e.invocation(n)
	case "block":
		return e.block(n)
	case "string_literal", "raw_string_literal", "integer_literal", "float_literal", "char_literal", "boolean_literal", "unit_expression":
		return e.Outside()
	case "try_expression":
		return e.Member(e.expr(n.Nth(0)), lang.Element)
	case "index_expression":
		x := e.expr(n.Nth(0))
		if e.expr(n.Nth(1)); n.Nth(1).Kind() == "range_expression" {
			return x
		}
		return e.Member(x, lang.Element)
	case "type_cast_expression":
		e.expr(n.Field("value"))
		return e.typeOf(n.Field("type"))
	case "tuple_expression":
		return e.Tuple(e.exprs(n)...)
	case "array_expression":
		return e.standard("Vec", append(e.exprs(n), lang.Unknown)[0])
	case "struct_expression":
		return e.literal(n)
	case "closure_expression":
		return e.closure(n, lang.Unknown, 0)
	case "let_declaration", "let_condition":
		value := e.expr(n.Field("value"))
		e.expr(n.Field("alternative"))
		if declared := e.typeOf(n.Field("type")); declared != lang.Unknown {
			value = declared
		}
		e.pattern(n.Field("pattern"), value)
	case "if_expression", "while_expression":
		block := e.Open()
		e.expr(n.Field("condition"))
		result = e.Either(e.block(n.Field("consequence")), e.block(n.Field("body")))
		e.Close(block)
		return cmp.Or(result, e.expr(n.Field("alternative")))
	case "for_expression":
		defer e.Close(e.Open())
		e.pattern(n.Field("pattern"), e.Member(e.expr(n.Field("value")), lang.Element))
		e.block(n.Field("body"))
	case "match_expression":
		return e.match(n)
	case "parenthesized_expression", "reference_expression", "unary_expression", "await_expression", "else_clause",
		"unsafe_block", "async_block", "const_block", "expression_statement":
		for child := range n.Named() {
			result = e.expr(child)
		}
	case "binary_expression":
		return cmp.Or(e.expr(n.Field("left")), e.expr(n.Field("right")))
	default:
		for child := range n.Named() {
			e.expr(child)
		}
	}
	return result
}

func (e *extractor) exprs(list syntax.Node) (all []lang.ExprID) {
	for n := range list.Named() {
		all = append(all, e.expr(n))
	}
	return all
}

func (e *extractor) block(n syntax.Node) lang.ExprID {
	defer e.Close(e.Open())
	outer := e.inBlock
	e.inBlock = true
	defer func() { e.inBlock = outer }()
	return e.statements(n)
}

// statements returns the value of the last one. Items are in scope from the start.
func (e *extractor) statements(list syntax.Node) (result lang.ExprID) {
	for n := range list.Named() {
		switch n.Kind() {
		case "use_declaration":
			e.useTree(n.Field("argument"), "", 0)
		case "function_item", "struct_item", "enum_item", "trait_item", "type_item", "const_item", "static_item":
			e.Bind(identifier(n.Field("name")), e.Outside())
		}
	}
	for n := range list.Named() {
		if result = lang.Unknown; !e.item(n) {
			if value := e.expr(n); !strings.HasSuffix(n.Text(), ";") {
				result = value
			}
		}
	}
	return result
}

func (e *extractor) call(n syntax.Node) lang.ExprID {
	function := n.Field("function")
	callee := e.named(lang.Calls, function)
	firstArgument, i := lang.Unknown, 0
	for argument := range n.Field("arguments").Named() {
		switch {
		case argument.Kind() == "closure_expression":
			e.closure(argument, callee, i)
		case i == 0:
			firstArgument = e.expr(argument)
		default:
			e.expr(argument)
		}
		i++
	}
	// The linker is given no arguments to infer type arguments from, so the usual wrappers get theirs here.
	switch name := strings.TrimPrefix(strings.TrimPrefix(function.Text(), "std::"), "sync::"); name {
	case "Some", "Ok":
		return e.standard("Option", firstArgument)
	case "Box::new", "Box::pin", "Arc::new", "Arc::clone", "Rc::new", "Rc::clone", "Pin::new", "mem::take", "mem::replace":
		return firstArgument
	case "Mutex::new", "RwLock::new", "RefCell::new", "Cell::new":
		return e.standard(strings.TrimSuffix(name, "::new"), firstArgument)
	case "Err":
		return lang.Unknown
	}
	return e.Call(callee)
}

// closure walks a closure that is argument i of callee, if that is known.
func (e *extractor) closure(n syntax.Node, callee lang.ExprID, i int) lang.ExprID {
	defer e.Close(e.Open())
	expected, j := e.Param(callee, i), 0
	for param := range n.Field("parameters").Named() {
		if param.Kind() == "parameter" {
			e.pattern(param.Field("pattern"), e.typeOf(param.Field("type")))
		} else {
			e.pattern(param, e.Param(expected, j))
		}
		j++
	}
	return e.Func("", cmp.Or(e.typeOf(n.Field("return_type")), e.expr(n.Field("body"))))
}

func (e *extractor) literal(n syntax.Node) lang.ExprID {
	built := e.named(lang.Uses, n.Field("name"))
	for field := range n.Field("body").Named() {
		switch field.Kind() {
		case "field_initializer":
			e.UseMember(lang.Uses, built, identifier(field.Field("field")), e.line(field))
			e.expr(field.Field("value"))
		case "shorthand_field_initializer":
			e.UseMember(lang.Uses, built, identifier(field.Child("identifier")), e.line(field))
		default:
			e.expr(field)
		}
	}
	return built
}

func (e *extractor) match(n syntax.Node) (result lang.ExprID) {
	value := e.expr(n.Field("value"))
	for arm := range n.Field("body").Named() {
		block, pattern := e.Open(), arm.Field("pattern")
		for part := range pattern.Named() {
			if part.FieldName() == "condition" {
				e.expr(part)
			} else {
				e.pattern(part, value)
			}
		}
		if body := arm.Field("value"); body.Text() != "None" {
			result = cmp.Or(result, e.expr(body))
		}
		e.Close(block)
	}
	return result
}
