package python

import (
	"cmp"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// generic is a class, function or alias, with the number of type parameters met so far.
type generic struct {
	owner lang.SymbolID
	count int
}

func (w *walker) bindTypeParam(name string, bound lang.ExprID) lang.ExprID {
	param := w.TypeParam(w.Symbol(w.generic.owner), w.generic.count, bound)
	w.generic.count++
	w.Bind(name, param)
	return param
}

// typeParameters binds those of a list such as [K, V: Bound].
func (w *walker) typeParameters(list syntax.Node) {
	for n := range list.Named() {
		if n = n.Nth(0); n.Kind() == "constrained_type" {
			w.bindTypeParam(n.Nth(0).Text(), w.typeOf(n.Nth(1)))
		} else {
			w.bindTypeParam(n.Text(), lang.Unknown)
		}
	}
}

func (w *walker) typeAlias(n syntax.Node) {
	left := n.Field("left").Nth(0)
	name := cmp.Or(left.Nth(0), left)
	id, block := w.symbolFor(name), w.Open()
	var aliased lang.ExprID
	w.within(id, func() {
		w.generic = generic{owner: id}
		w.typeParameters(left.Child("type_parameter"))
		w.generic = generic{}
		aliased = w.typeOf(n.Field("right"))
	})
	w.Close(block)
	w.bind(name, aliased)
}

// typeOf walks an annotation. A class stands for its instances too.
func (w *walker) typeOf(n syntax.Node) lang.ExprID {
	switch n.Kind() {
	case "", "none", "ellipsis":
		return lang.Unknown
	case "type", "parenthesized_expression", "splat_type":
		return w.typeOf(n.Nth(0))
	case "union_type", "binary_operator":
		return w.Union(w.typeOf(n.Nth(0)), w.typeOf(n.Nth(1)))
	case "generic_type", "subscript":
		return w.applied(n)
	case "member_type":
		return w.UseMember(lang.Uses, w.typeOf(n.Nth(0)), n.Nth(1).Text(), w.line(n))
	case "string":
		return w.quotedType(n)
	case "identifier", "attribute":
		switch lastName(n.Text()) {
		case "Any", "object", "Final", "ClassVar", "TypeAlias":
			return lang.Unknown
		case "Self":
			return w.OwnClass(w.class.self)
		}
		if _, bound := w.Local(n.Text()); !bound && w.generic.owner != 0 && w.typeVars[n.Text()] {
			return w.bindTypeParam(n.Text(), w.expr(n))
		}
	}
	return w.expr(n)
}

func (w *walker) typesOf(nodes []syntax.Node) []lang.ExprID {
	types := make([]lang.ExprID, len(nodes))
	for i, n := range nodes {
		types[i] = w.typeOf(n)
	}
	return types
}

// quotedType walks a forward reference such as "list[Item]".
func (w *walker) quotedType(n syntax.Node) lang.ExprID {
	text, _ := literal(n)
	if w.quoted != 0 {
		return lang.Unknown
	}
	tree, err := parser.Parse("(" + text + ")")
	if err != nil || tree.Gap != "" {
		return lang.Unknown
	}
	w.quoted = n.Line()
	defer func() { w.quoted = 0 }()
	return w.typeOf(tree.Root().Nth(0).Nth(0))
}

// typeArguments returns what stands in the brackets of a generic type.
func typeArguments(n syntax.Node) (args []syntax.Node) {
	for arg := range n.Child("type_parameter").Named() {
		args = append(args, arg.Nth(0))
	}
	for arg := range n.Named() {
		if arg.FieldName() == "subscript" {
			args = append(args, arg)
		}
	}
	return args
}

// applied walks a type with arguments.
func (w *walker) applied(n syntax.Node) (result lang.ExprID) {
	base, args := n.Nth(0), typeArguments(n)
	if len(args) == 0 {
		return w.expr(base)
	}
	first, last := args[0], args[len(args)-1]
	name := lastName(base.Text())
	if w.named[qualified{0, base.Text()}] != 0 {
		name = ""
	}
	switch name {
	case "Optional", "Union", "type", "Type", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "InitVar", "Awaitable", "Mapped":
		for _, arg := range args {
			result = w.Union(result, w.typeOf(arg))
		}
		return result
	case "Annotated":
		for _, arg := range args[1:] {
			w.expr(arg)
		}
		return w.typeOf(first)
	case "Literal":
		for _, arg := range args {
			w.expr(arg)
		}
		return w.Outside()
	case "Coroutine":
		return w.typesOf(args)[len(args)-1]
	case "Callable":
		var params []lang.ExprID
		for param := range first.Named() {
			params = append(params, w.typeOf(param))
		}
		return w.Func("", w.typeOf(last), params...)
	case "tuple", "Tuple":
		if last.Kind() == "ellipsis" {
			return w.listOf(w.typeOf(first))
		}
		return w.tupleOf(w.typesOf(args))
	}
	return w.Apply(w.expr(base), w.typesOf(args)...)
}

func (w *walker) listOf(item lang.ExprID) lang.ExprID { return w.Apply(w.NameIn(0, listType), item) }

func (w *walker) dictOf(key, value lang.ExprID) lang.ExprID {
	return w.Apply(w.NameIn(0, "dict"), key, value)
}

// tupleOf returns a tuple that can be iterated too.
func (w *walker) tupleOf(items []lang.ExprID) lang.ExprID {
	var element few
	for _, item := range items {
		element = w.among(element, item)
	}
	items = items[:min(len(items), maxTuple)]
	for i := range items {
		items[i] = w.orAnything(items[i]) // or the position would stand for any element
	}
	return w.Field(lang.Element, element.union, w.Tuple(items...))
}

// maxTuple is how many items of a tuple are told apart.
const maxTuple = 8
