package python

import (
	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

func (w *walker) call(n syntax.Node) lang.ExprID {
	if i, ok := w.firstImport[n]; ok {
		return w.Import(i, "")
	}
	function := n.Field("function")
	if result, ok := w.typingCall(n); ok {
		return result
	}
	callee := w.use(lang.Calls, function)
	args := w.arguments(n, callee)
	if callee == w.class.self && function.Text() != "self" {
		return callee
	}
	first := lang.Unknown
	if len(args) > 0 {
		first = args[0]
	}
	if name := function.Text(); function.Kind() == "identifier" && !w.isGlobal(name) && callee == w.NameIn(0, name) {
		switch name {
		case "super":
			return w.Either(w.class.bases, w.Outside())
		case "type":
			return first
		case "list", "set", "frozenset", "tuple":
			return w.listOf(w.Member(first, lang.Element))
		case "dict":
			return w.Either(callee, first)
		}
	}
	if lastName(function.Text()) == "defaultdict" {
		return w.dictOf(lang.Unknown, w.Call(first))
	}
	return w.Call(w.Given(callee, args...))
}

// typingCall walks a call whose result is one of its arguments, read as a type.
func (w *walker) typingCall(n syntax.Node) (result lang.ExprID, ok bool) {
	var given syntax.Node
	switch function := n.Field("function").Text(); function {
	case "cast", "typing.cast", "t.cast":
		given = argument(n, 0, "typ")
	case "NewType", "typing.NewType", "t.NewType":
		given = argument(n, 1, "tp")
	case "TypeVar", "typing.TypeVar", "t.TypeVar":
		given = argument(n, -1, "bound")
	default:
		return lang.Unknown, false
	}
	w.use(lang.Calls, n.Field("function")) // the project may have a function of this name
	for arg := range n.Field("arguments").Named() {
		if arg == given || given.OK() && arg.Field("value") == given {
			result = w.typeOf(given)
		} else {
			w.expr(arg)
		}
	}
	return result, true
}

// maxArguments is how many arguments of a call can tell its type arguments.
const maxArguments = 3

// arguments walks those of a call, and returns the first few that are given by position.
func (w *walker) arguments(call syntax.Node, callee lang.ExprID) (args []lang.ExprID) {
	list := call.Field("arguments")
	if list.Kind() == "generator_expression" {
		return []lang.ExprID{w.expr(list)}
	}
	position := 0
	for n := range list.Named() {
		var arg lang.ExprID
		switch {
		case n.Kind() == "lambda":
			arg = w.lambda(n, w.Param(callee, position))
		case n.Kind() != "keyword_argument":
			arg = w.expr(n)
		case n.Field("name").Text() == "key" && n.Field("value").Kind() == "lambda" && len(args) == 1: // as in sorted
			w.lambda(n.Field("value"), w.Func("", lang.Unknown, w.Member(args[0], lang.Element)))
			continue
		default:
			w.expr(n)
			continue
		}
		if position++; position <= maxArguments {
			args = append(args, arg)
		}
	}
	return args
}
