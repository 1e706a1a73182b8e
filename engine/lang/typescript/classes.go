package typescript

import (
	"cmp"
	"slices"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// class is what the walk knows of the class that it is in.
type class struct {
	// id is 0 for a class that is no symbol.
	id   lang.SymbolID
	self lang.ExprID
	// assigned holds the fields that are set through "this" and not declared.
	assigned []lang.Local
}

// classType walks a class and returns what it has besides its symbols.
func (w *walker) classType(n syntax.Node) lang.ExprID {
	defer w.Close(w.Open())
	outer := w.class
	w.class = class{}
	if w.From != outer.id && w.From != 0 && w.x.facts.Symbol(w.From).Kind == lang.Class {
		w.class.id = w.From
	}
	w.decorators(n)
	if n.Parent().Kind() == "export_statement" {
		w.decorators(n.Parent())
	}
	w.typeParameters(n, w.class.id)
	rest := w.heritage(n.Child("class_heritage"))
	w.class.self = w.Symbol(w.class.id)
	if w.class.id == 0 { // its own methods hide those that it inherits
		for member := range n.Field("body").Named() {
			rest = w.Field(member.Field("name").Text(), w.Outside(), rest)
		}
		w.class.self = rest
	}
	w.Bind("this", w.class.self)
	w.classBody(n.Field("body"))
	fields := lang.Unknown
	for _, field := range w.class.assigned {
		fields = w.Field(field.Name, field.Expr, fields)
	}
	w.class = outer
	return w.Either(rest, fields)
}

// heritage binds "super" and returns a class's supertypes.
func (w *walker) heritage(n syntax.Node) (all lang.ExprID) {
	super := lang.Unknown
	for clause := range n.Named() {
		switch clause.Kind() {
		case "implements_clause":
			for name := range clause.Named() {
				all = w.Either(all, w.supertype(lang.Implements, name))
			}
		case "extends_clause":
			super = w.Apply(w.named(lang.Extends, clause.Field("value")), w.typeArguments(clause)...)
		default:
			super = w.named(lang.Extends, clause)
		}
	}
	w.Bind("super", super)
	return w.Either(super, all)
}

func (w *walker) classBody(body syntax.Node) {
	for n := range body.Named() {
		key := cmp.Or(n.Field("name"), n.Field("property"))
		switch n.Kind() {
		case "decorator": // walked with the member that follows
		case "method_definition", "method_signature", "abstract_method_signature":
			w.declare(w.key(key), key, func() lang.ExprID {
				method := w.function(n, lang.Unknown, w.class.self)
				for above := n.Previous(); above.Kind() == "decorator" || above.IsComment(); above = above.Previous() {
					w.expr(above, lang.Unknown)
				}
				w.decorators(n)
				return method
			})
		case "public_field_definition", "field_definition":
			w.declare(w.key(key), key, func() lang.ExprID {
				field := w.initialised(n)
				w.decorators(n)
				return field
			})
		default:
			w.statement(n)
		}
	}
}

// assignField notes the first value that this.name is given.
func (w *walker) assignField(name string, value lang.ExprID) {
	if self, _ := w.Local("this"); self != w.class.self || w.class.id == 0 {
		return
	}
	if id := w.x.declared[declaration{w.class.id, name, lang.Field}]; id != 0 {
		w.setType(id, value)
	} else if i := slices.IndexFunc(w.class.assigned, func(f lang.Local) bool { return f.Name == name }); i >= 0 {
		w.class.assigned[i].Expr = cmp.Or(w.class.assigned[i].Expr, value)
	} else if len(w.class.assigned) < maxAssigned {
		w.class.assigned = append(w.class.assigned, lang.Local{Name: name, Expr: value})
	}
}

// maxAssigned is how many undeclared fields of a class are kept.
const maxAssigned = 500
