package typescript

import (
	"cmp"
	"strconv"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

func (w *walker) object(n syntax.Node, expected lang.ExprID) lang.ExprID {
	record, self := w.Outside(), lang.Unknown
	if w.From != 0 && w.x.objects[n] == w.From {
		self = w.Symbol(w.From)
	}
	for property := range n.Named() {
		key, value := property, property
		switch property.Kind() {
		case "spread_element":
			record = w.Either(w.expr(property.Nth(0), expected), record)
			continue
		case "pair":
			key, value = property.Field("key"), property.Field("value")
		case "method_definition":
			key = property.Field("name")
		}
		name := w.key(key)
		want := lang.Unknown
		if expected != lang.Unknown {
			want = w.UseMember(lang.Uses, expected, name, w.x.line(key))
		}
		content, _ := w.declare(name, key, func() lang.ExprID {
			if isFunction(value) {
				return w.function(value, want, cmp.Or(self, expected))
			}
			return w.expr(value, want)
		})
		if content != w.Outside() {
			record = w.Field(name, content, record)
		}
	}
	return record
}

// maxTuple is how many items of an array literal are told apart.
const maxTuple = 4

func (w *walker) array(n syntax.Node, expected lang.ExprID) lang.ExprID {
	if expected != lang.Unknown {
		expected = w.Member(expected, lang.Element)
	}
	var items []lang.ExprID
	spread := false
	for item := range n.Named() {
		var expr lang.ExprID
		if item.Kind() == "spread_element" {
			expr, spread = w.Member(w.expr(item.Nth(0), lang.Unknown), lang.Element), true
		} else {
			expr = w.expr(item, expected)
		}
		if len(items) < maxTuple {
			items = append(items, expr)
		}
	}
	if spread {
		return w.arrayOf(items...)
	}
	return w.tuple(items)
}

// arrayOf is an array that holds any of items.
func (w *walker) arrayOf(items ...lang.ExprID) lang.ExprID {
	element := lang.Unknown
	for _, item := range items {
		element = w.Union(element, item)
	}
	return w.Apply(w.NameIn(0, "Array"), element)
}

func (w *walker) tuple(items []lang.ExprID) lang.ExprID {
	tuple := w.arrayOf(items...)
	for i, item := range items {
		tuple = w.Field(strconv.Itoa(i), item, tuple)
	}
	return tuple
}
