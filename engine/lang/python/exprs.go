package python

import (
	"strconv"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// expr walks a value, records what it refers to, and returns what it stands for.
func (w *walker) expr(n syntax.Node) lang.ExprID {
	switch n.Kind() {
	case "", "none", "ellipsis":
		return lang.Unknown
	case "integer", "float", "true", "false", "string_start", "string_content", "string_end":
	case "identifier", "attribute":
		return w.use(lang.Uses, n)
	case "call":
		return w.call(n)
	case "subscript":
		return w.subscript(n)
	case "assignment":
		return w.assignment(n)
	case "parenthesized_expression", "await":
		return w.expr(n.Nth(0))
	case "keyword_argument":
		return w.expr(n.Field("value"))
	case "list_splat", "parenthesized_list_splat":
		return w.Member(w.expr(n.Nth(0)), lang.Element)
	case "named_expression":
		value := w.expr(n.Field("value"))
		w.bind(n.Field("name"), value)
		return value
	case "boolean_operator":
		left := n.Field("left")
		first, isAnd := w.expr(left), n.Child("and").OK()
		if isAnd {
			first = lang.Unknown
		}
		return w.Union(first, w.where(left, isAnd, n.Field("right")))
	case "conditional_expression":
		w.expr(n.Nth(1))
		return w.Union(w.where(n.Nth(1), true, n.Nth(0)), w.where(n.Nth(1), false, n.Nth(2)))
	case "binary_operator": // most operators give the type of their left side
		left, right := w.expr(n.Field("left")), w.expr(n.Field("right"))
		if n.Child("|").OK() {
			return w.Union(left, right)
		}
		return left
	case "lambda":
		return w.lambda(n, lang.Unknown)
	case "yield":
		w.yield(n)
		return lang.Unknown
	case "list", "set", "dictionary", "tuple", "expression_list":
		return w.display(n)
	case "list_comprehension", "set_comprehension", "generator_expression", "dictionary_comprehension":
		return w.comprehension(n)
	default:
		w.statements(n)
	}
	return w.Outside()
}

// use is expr for a place where the outermost name is used in a certain way.
func (w *walker) use(kind lang.RefKind, n syntax.Node) lang.ExprID {
	switch n.Kind() {
	case "identifier":
		return w.name(kind, n)
	case "attribute":
		if module, ok := w.module(n.Text()); ok {
			return module
		}
		object, name := w.expr(n.Field("object")), n.Field("attribute")
		if name.Text() == "__class__" {
			if kind == lang.Calls && object == w.class.self {
				w.Ref(kind, object, w.line(name))
			}
			return object
		}
		member := w.UseMember(kind, object, name.Text(), w.line(name))
		if name.Text() == "objects" && object != lang.Unknown { // a Django model's manager
			return w.Either(member, w.Apply(w.NameIn(0, queryType), object))
		}
		return member
	case "subscript": // Box[int]()
		if kind == lang.Calls && looksGeneric(n) {
			return w.Apply(w.use(kind, n.Field("value")), w.typesOf(typeArguments(n))...)
		}
	}
	return w.expr(n)
}

func (w *walker) yield(n syntax.Node) {
	item := w.expr(n.Nth(0))
	if n.Child("from").OK() {
		item = w.Member(item, lang.Element)
	}
	w.frame.yields, w.frame.isGenerator = w.among(w.frame.yields, item), true
}

func (w *walker) subscript(n syntax.Node) lang.ExprID {
	if looksGeneric(n) {
		return w.applied(n)
	}
	x, index := w.expr(n.Field("value")), n.Field("subscript")
	for part := range n.Named() {
		if part.FieldName() == "subscript" {
			w.expr(part)
		}
	}
	if index.Kind() == "slice" {
		return x
	}
	item := w.Call(w.Member(x, "__getitem__"))
	if position, err := strconv.Atoi(index.Text()); err == nil && 0 <= position && position < maxTuple {
		return w.Either(item, w.Nth(x, position))
	}
	return item
}

// looksGeneric tells List[Item] from items[key] by the way that its names are written.
func looksGeneric(subscript syntax.Node) bool {
	value, index := subscript.Field("value"), subscript.Field("subscript").Kind()
	if value.Kind() != "identifier" && value.Kind() != "attribute" {
		return false
	}
	switch name := strings.TrimLeft(value.Text()[strings.LastIndexByte(value.Text(), '.')+1:], "_"); name {
	case "list", "dict", "set", "frozenset", "tuple", "type", "deque", "defaultdict":
		return value.Text() == name && index != "integer" && index != "slice"
	case "Optional", "Union", "List", "Dict", "Sequence", "Type":
		return true
	default:
		return name != "" && 'A' <= name[0] && name[0] <= 'Z' && name != strings.ToUpper(name) && index != "string" && index != "integer"
	}
}

// display walks a list, set, tuple or dictionary that is written out.
func (w *walker) display(n syntax.Node) lang.ExprID {
	var keys, values few
	var items []lang.ExprID
	isTuple := n.Kind() == "tuple" || n.Kind() == "expression_list"
	for item := range n.Named() {
		switch {
		case item.Kind() == "pair":
			keys, values = w.among(keys, w.expr(item.Field("key"))), w.among(values, w.expr(item.Field("value")))
		case item.Kind() == "dictionary_splat":
			w.expr(item)
		case isTuple:
			items = append(items, w.expr(item))
		default:
			values = w.among(values, w.expr(item))
		}
	}
	switch {
	case isTuple:
		return w.tupleOf(items)
	case n.Kind() == "dictionary":
		return w.dictOf(keys.union, values.union)
	}
	return w.listOf(values.union)
}

func (w *walker) comprehension(n syntax.Node) lang.ExprID {
	defer w.Close(w.Open())
	outer := w.frame
	defer func() { w.frame = outer }()
	for clause := range n.Named() {
		switch clause.Kind() {
		case "for_in_clause":
			item := w.Member(w.expr(clause.Field("right")), lang.Element)
			w.frame = &frame{inFunction: true} // its variables are its own, even at the top of a module
			w.bind(clause.Field("left"), item)
		case "if_clause":
			w.expr(clause.Nth(0))
			w.narrow(clause.Nth(0), true)
		}
	}
	body := n.Field("body")
	if body.Kind() == "pair" {
		return w.dictOf(w.expr(body.Field("key")), w.expr(body.Field("value")))
	}
	return w.listOf(w.expr(body))
}
