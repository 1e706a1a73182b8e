package ruby

import (
	"cmp"
	"strconv"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/lang/syntax"
)

// children walks a node's children, and returns what the last stands for.
func (r *extractor) children(node syntax.Node) (last lang.ExprID) {
	for child := range node.Named() {
		value := r.walk(child)
		if kind := child.Kind(); kind != "rescue" && kind != "ensure" {
			last = value
		}
	}
	return last
}

// walk records what a node refers to, and returns what it stands for.
func (r *extractor) walk(node syntax.Node) lang.ExprID {
	switch node.Kind() {
	case "", "alias", "undef":
	case "identifier":
		if local, ok := r.Local(r.frame + node.Text()); ok {
			return local
		}
		return r.Call(r.bare(node.Text(), node.Line()))
	case "constant", "scope_resolution":
		return r.constant(lang.Uses, node)
	case "self":
		return r.Self
	case "super":
		return r.Call(r.super(node))
	case "instance_variable", "class_variable":
		return r.fields[member{r.Owner, node.Text()}]
	case "class", "module":
		r.module(node, node.Field("superclass").Nth(0), node.Field("body"))
	case "method", "singleton_method":
		r.function(node)
	case "call":
		return r.call(node)
	case "lambda":
		r.block(node, lang.Unknown)
	case "block", "do_block":
		return r.block(node, lang.Unknown)
	case "assignment", "operator_assignment":
		return r.assignment(node)
	case "element_reference":
		x := r.walk(node.Field("object"))
		for index := node.Nth(1); index.OK(); index = index.Next() {
			r.walk(index)
		}
		return r.Member(x, lang.Element)
	case "binary":
		if node.Field("operator").Text() == "<<" {
			r.extendLoadPath(node.Field("left"), node.Field("right"))
		}
		left, right := r.walk(node.Field("left")), r.walk(node.Field("right"))
		if operator := node.Field("operator").Text(); operator == "||" || operator == "or" {
			return r.Either(left, right)
		}
	case "body_statement", "block_body", "parenthesized_statements", "begin", "argument_list", "return":
		return r.children(node)
	case "array":
		return r.Array(r.children(node))
	case "string", "simple_symbol", "integer", "float", "regex", "true", "false", "string_array", "symbol_array":
		r.children(node)
		return r.Outside()
	default:
		r.statement(node)
	}
	return lang.Unknown
}

// statement walks a node that stands for nothing.
func (r *extractor) statement(node syntax.Node) {
	switch node.Kind() {
	case "for":
		r.assign(node.Field("pattern"), r.Member(r.walk(node.Field("value").Nth(0)), lang.Element))
		r.walk(node.Field("body"))
	case "rescue":
		r.assign(node.Field("variable").Nth(0), r.children(node.Field("exceptions")))
		r.walk(node.Field("body"))
	case "in_clause", "match_pattern", "test_pattern":
		for part := range node.Field("pattern").Descendants() {
			if part.Kind() == "identifier" || part.Kind() == "hash_key_symbol" && !part.Parent().Field("value").OK() {
				r.assign(part, lang.Unknown)
			}
		}
		if pattern := node.Field("pattern"); pattern.Kind() == "identifier" {
			r.assign(pattern, lang.Unknown)
		}
		r.children(node)
	default:
		r.children(node)
	}
}

func (r *extractor) constant(kind lang.RefKind, node syntax.Node) lang.ExprID {
	path := constantPath(node)
	if path == "" { // self.class::NAME
		return r.UseMember(kind, r.walk(node.Field("scope")), node.Field("name").Text(), node.Line())
	}
	expr := r.named(path, node.Line())
	r.Ref(kind, expr, node.Line())
	return expr
}

// named returns what the resolver makes of a constant.
func (r *extractor) named(path string, line int32) lang.ExprID {
	_, name := nominal.Split(dotted(path))
	return r.Mention(path, name, line)
}

// enter moves the walk into a declaration, which sees no local variable from outside.
func (r *extractor) enter(node syntax.Node) (lang.SymbolID, func()) {
	frame, method, scope := r.frame, r.method, r.Scope
	id, leave := r.Enter(node)
	start, _ := node.Span()
	r.frame = strconv.Itoa(start) + " "
	return id, func() {
		r.frame, r.method, r.Scope = frame, method, scope
		leave()
	}
}

// module walks a class or a module.
func (r *extractor) module(node, superclass, body syntax.Node) {
	id, leave := r.enter(node)
	defer leave()
	if id == 0 {
		r.walk(superclass)
		r.walk(body)
		return
	}
	scope, super := r.Scope, lang.Unknown
	if constantPath(superclass) == r.Facts.Symbol(id).Name && r.Facts.Symbol(id).Receiver == "" { // it is not yet defined
		r.Scope = scope[:max(0, strings.LastIndexByte(scope, ' '))]
	}
	if constantPath(superclass) != "" {
		super = r.constant(lang.Extends, superclass)
	} else {
		r.walk(superclass)
	}
	r.Inherit(id, super)
	r.SetType(id, super)
	r.Place = nominal.Place{Owner: id, Self: r.Symbol(id)}
	if r.Scope = scope; node.Field("name").OK() { // a block does not nest constants
		r.Scope = strings.TrimSpace(scope + " " + r.Facts.QualifiedName(id))
	}
	r.walk(body)
	// A concern gives these to the class that includes it.
	if s := r.Facts.Symbol(id); s.Kind == lang.Module {
		for inner := range body.Named() {
			if inner.Kind() == "module" && inner.Field("name").Text() == "ClassMethods" {
				s.Type = r.Either(s.Type, r.Field("", lang.Unknown, r.Symbol(r.SymbolAt(inner))))
			}
		}
	}
}

func (r *extractor) function(node syntax.Node) {
	id, leave := r.enter(node)
	defer leave()
	r.method = node.Field("name").Text()
	r.parameters(node.Field("parameters"), lang.Unknown)
	r.SetType(id, r.Func("", r.walk(node.Field("body"))))
}

// block walks a block or a lambda whose first parameter is first.
func (r *extractor) block(node syntax.Node, first lang.ExprID) lang.ExprID {
	defer r.Close(r.Open())
	if !node.Field("parameters").OK() {
		r.Bind(r.frame+"it", first)
		r.Bind(r.frame+"_1", first)
	}
	r.parameters(node.Field("parameters"), first)
	return r.walk(node.Field("body"))
}

func (r *extractor) parameters(list syntax.Node, first lang.ExprID) {
	for parameter := range list.Named() {
		if parameter.Kind() == "destructured_parameter" {
			r.parameters(parameter, lang.Unknown)
		} else {
			r.Bind(r.frame+cmp.Or(parameter.Field("name"), parameter).Text(), cmp.Or(r.walk(parameter.Field("value")), first))
		}
		first = lang.Unknown
	}
}

func (r *extractor) assignment(node syntax.Node) lang.ExprID {
	left, right := node.Field("left"), node.Field("right")
	if id := r.SymbolAt(node); id != 0 {
		if kind, block := madeBy(right); kind != lang.Constant {
			r.module(node, right.Field("arguments").Nth(0), block)
			return r.Symbol(id)
		}
		_, leave := r.Enter(node)
		defer leave()
		r.SetType(id, r.walk(right))
		return r.Symbol(id)
	}
	value := r.walk(right)
	if operator := node.Field("operator"); operator.OK() && operator.Text() != "||=" {
		r.walk(left)
		return lang.Unknown
	}
	if left.Kind() == "identifier" {
		if known, ok := r.path(right); ok && strings.HasPrefix(known, anchor) {
			r.paths[r.frame+left.Text()] = known
		} else {
			delete(r.paths, r.frame+left.Text())
		}
	}
	r.assign(left, value)
	return value
}

func (r *extractor) assign(target syntax.Node, value lang.ExprID) {
	switch name := target.Text(); target.Kind() {
	case "identifier", "hash_key_symbol":
		if _, bound := r.Local(r.frame + name); !bound {
			r.Bind(r.frame+name, value)
		} else if value != lang.Unknown {
			r.Assign(r.frame+name, value)
		}
	case "instance_variable", "class_variable":
		r.fields[member{r.Owner, name}] = cmp.Or(r.fields[member{r.Owner, name}], value)
	case "left_assignment_list", "destructured_left_assignment", "rest_assignment":
		for part := range target.Named() {
			r.assign(part, lang.Unknown)
		}
	case "call": // a setter, or else an attribute
		x, method := r.walk(target.Field("receiver")), target.Field("method")
		r.Ref(lang.Calls, r.First("", r.Member(x, method.Text()+"="), r.Member(x, method.Text())), method.Line())
	default:
		r.walk(target)
	}
}
