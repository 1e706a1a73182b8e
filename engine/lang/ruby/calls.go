package ruby

import (
	"cmp"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/lang/syntax"
)

// bare records and returns a method that is called without a receiver.
func (r *extractor) bare(name string, line int32) lang.ExprID {
	if name == "new" && r.Self != lang.Unknown {
		r.Ref(lang.Calls, r.Self, line)
		return r.Func("", r.Self)
	}
	callee := r.NameIn(0, name)
	if r.Self != lang.Unknown {
		callee = r.First(name, r.Member(r.Self, name), callee)
	}
	r.Ref(lang.Calls, callee, line)
	return callee
}

// super records and returns the method that "super" calls.
func (r *extractor) super(node syntax.Node) lang.ExprID {
	if r.Owner == 0 || r.method == "" || r.Facts.Symbol(r.Owner).Type == lang.Unknown {
		return lang.Unknown
	}
	return r.UseMember(lang.Calls, r.Facts.Symbol(r.Owner).Type, r.method, node.Line())
}

func (r *extractor) call(node syntax.Node) (result lang.ExprID) {
	receiver, method := node.Field("receiver"), node.Field("method")
	name, first := method.Text(), lang.Unknown
	r.require(node)
	switch {
	case r.made[node] != nil:
		_, leave := r.Enter(node)
		defer leave()
		r.macro(node, name)
	case method.Kind() == "super":
		result = r.Call(r.super(method))
	case !receiver.OK() && r.mixIn(node, name):
		return lang.Unknown
	case !receiver.OK():
		result = r.Call(r.bare(name, method.Line()))
	case name == "new" && constantPath(receiver) != "":
		result = r.constant(lang.Calls, receiver)
	default:
		result, first = r.send(receiver, name, method.Line())
	}
	r.walk(node.Field("arguments"))
	if node.Field("block").OK() {
		r.callBlock(node, name, first)
	}
	return result
}

// callBlock walks the block of a call. What RSpec's describe, subject and let define is taken for local variables.
func (r *extractor) callBlock(call syntax.Node, name string, first lang.ExprID) {
	scope, argument := r.Open(), call.Field("arguments").Nth(0)
	if described := constantPath(argument); name == "describe" && described != "" {
		r.Bind(r.frame+"described_class", r.named(described, call.Line()))
		r.Bind(r.frame+"subject", r.named(described, call.Line()))
	}
	value := r.block(call.Field("block"), first)
	r.Close(scope)
	if defined, _ := literal(argument); name == "subject" || defined != "" && (name == "let" || name == "let!") {
		r.Bind(r.frame+cmp.Or(defined, name), value)
	}
}

// send records a call on a receiver. It returns the result, and what the call gives to a block.
func (r *extractor) send(receiver syntax.Node, name string, line int32) (result, yielded lang.ExprID) {
	x := r.walk(receiver)
	if name == "" { // x.()
		name = "call"
	}
	switch name {
	case "new", "class", "dup", "clone", "freeze", "tap":
		return x, x
	}
	result = r.Call(r.UseMember(lang.Calls, x, name, line))
	// What a collection or a model gives is used only where the receiver does not define the method.
	switch name {
	case "each", "each_with_index", "each_with_object", "find_each", "map", "flat_map", "filter_map", "any?", "all?", "none?", "sum", "group_by":
		return result, r.Member(x, lang.Element)
	case "select", "reject", "sort_by", "where", "order", "all", "includes", "joins", "limit", "to_a":
		if constantPath(receiver) != "" {
			x = r.Field(lang.Element, x, x)
		}
		return r.First("", result, x), r.Member(x, lang.Element)
	case "find", "find_by", "find_by!", "find_or_create_by", "first", "last", "create", "create!", "build", "instance":
		if constantPath(receiver) == "" {
			x = r.Member(x, lang.Element)
		}
		return r.First("", result, x), x
	}
	return result, lang.Unknown
}

// mixIn walks include, prepend or extend in the body of a class, and reports whether the call is one.
func (r *extractor) mixIn(call syntax.Node, name string) bool {
	if r.Owner == 0 || r.From != r.Owner || name != "include" && name != "prepend" && name != "extend" {
		return false
	}
	for argument := range call.Field("arguments").Named() {
		if constantPath(argument) == "" {
			r.walk(argument)
			continue
		}
		mixin := r.constant(lang.Implements, argument)
		if r.SetType(r.Owner, r.Either(mixin, r.Facts.Symbol(r.Owner).Type)); name != "extend" {
			r.Inherit(r.Owner, mixin)
		}
	}
	return true
}

// macro types the method that a call declares. An association depends on its model, which it names only by custom.
func (r *extractor) macro(call syntax.Node, name string) {
	id := r.made[call][0]
	many := name == "has_many" || name == "has_and_belongs_to_many"
	switch {
	case name == "scope":
		r.SetType(id, r.Func("", r.Field(lang.Element, r.Self, r.Self)))
	case option(call, "polymorphic").OK() || option(call, "source").OK() && !option(call, "class_name").OK():
	case many || name == "belongs_to" || name == "has_one":
		model, given := literal(option(call, "class_name"))
		if !given {
			model = modelName(r.Facts.Symbol(id).Name, many)
		}
		t := r.named(model, call.Line())
		if many {
			t = r.Field(lang.Element, t, t)
		}
		r.SetType(id, r.Func("", t))
	}
}

// modelName turns line_items into LineItem. It knows only the regular plurals.
func modelName(association string, plural bool) (name string) {
	if plural {
		for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"ches", "ch"}, {"shes", "sh"}, {"s", ""}} {
			if stem, ok := strings.CutSuffix(association, ending[0]); ok {
				association = stem + ending[1]
				break
			}
		}
	}
	for word := range strings.SplitSeq(association, "_") {
		name += nominal.Capitalise(word)
	}
	return name
}
