package typescript

import (
	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

func (w *walker) call(n syntax.Node) lang.ExprID {
	function, list := n.Field("function"), n.Field("arguments")
	if i, ok := w.x.importAt[n]; ok {
		return w.Import(i, "")
	}
	if list.Kind() == "template_string" {
		w.expr(list, lang.Unknown)
		list = syntax.Node{}
	}
	switch property := function.Field("property"); property.Text() {
	case "then", "catch", "finally":
		return w.promised(function.Field("object"), property, list)
	case "all", "resolve":
		if function.Field("object").Text() == "Promise" {
			return w.Nth(w.Tuple(w.arguments(list, lang.Unknown)...), 0)
		}
	}
	callee := w.Apply(w.named(lang.Calls, function), w.typeArguments(n)...)
	return w.Call(w.Given(callee, w.arguments(list, callee)...))
}

// promised walks promise.then(...) and its like.
func (w *walker) promised(promise, method, list syntax.Node) lang.ExprID {
	value := w.expr(promise, lang.Unknown)
	w.UseMember(lang.Calls, value, method.Text(), w.x.line(method))
	if method.Text() != "then" {
		w.arguments(list, lang.Unknown)
		return value
	}
	then := w.Func("", lang.Unknown, w.Func("", lang.Unknown, value))
	return w.Call(w.Nth(w.Tuple(w.arguments(list, then)...), 0))
}

// maxArguments is how many arguments of a call can tell its type arguments.
const maxArguments = 4

// arguments walks those of a call, and returns the first few.
func (w *walker) arguments(list syntax.Node, callee lang.ExprID) (args []lang.ExprID) {
	position := 0
	for n := range list.Named() {
		expected := lang.Unknown
		if kind := n.Kind(); kind == "object" || kind == "array" || isFunction(n) {
			expected = w.Param(w.Given(callee, args...), position)
		}
		if arg := w.expr(n, expected); position < maxArguments {
			args = append(args, arg)
		}
		position++
	}
	return args
}

// element walks an opening tag. Rendering a component calls it.
func (w *walker) element(n syntax.Node) {
	props := lang.Unknown
	if name := n.Field("name"); name.Kind() == "member_expression" || isComponentName(name.Text()) {
		component := w.named(lang.Calls, name)
		props = w.Either(w.Param(component, 0), w.Member(component, "props"))
	}
	for attribute := range n.Named() {
		switch attribute.Kind() {
		case "jsx_attribute":
			name := attribute.Nth(0)
			w.expr(attribute.Nth(1), w.UseMember(lang.Uses, props, name.Text(), w.x.line(name)))
		case "jsx_expression":
			w.expr(attribute, lang.Unknown)
		}
	}
}

// isComponentName reports whether a tag's name stands for a variable. Only those that start with a to z are the platform's.
func isComponentName(name string) bool { return name != "" && (name[0] < 'a' || name[0] > 'z') }
