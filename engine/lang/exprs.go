package lang

import "strconv"

// Outside is something that is certainly not the project's, such as a number.
// No guess is made about its members.
func (b *Builder) Outside() ExprID { return b.intern(Expr{Op: OpOutside}) }

func (b *Builder) isOutside(x ExprID) bool { return x != Unknown && b.body.Exprs[x-1].Op == OpOutside }

// NameIn is a name that is not local, as seen from inside scope, or from the top of the file for 0.
func (b *Builder) NameIn(scope SymbolID, name string) ExprID {
	return b.intern(Expr{Op: OpName, Name: name, X: ExprID(scope)})
}

// TypeIn is NameIn for the name of a type or a module, which under [Scoping.Includes] no value hides.
func (b *Builder) TypeIn(scope SymbolID, name string) ExprID {
	return b.intern(Expr{Op: OpName, Name: name, X: ExprID(scope), Y: OnlyTypes})
}

// Symbol is a symbol of this file, such as the class that "this" stands for.
func (b *Builder) Symbol(id SymbolID) ExprID {
	if id == 0 {
		return Unknown
	}
	return b.intern(Expr{Op: OpSymbol, X: ExprID(id)})
}

// Import is what Facts.Imports[i] leads to: its module, or the Resolution's Symbol.
// name is how the source spells it at this place, and may be empty for a module.
// If the import has a Binding of that name, it is what the Binding stands for.
func (b *Builder) Import(i int, name string) ExprID {
	return b.intern(Expr{Op: OpImport, Name: name, X: ExprID(i)})
}

// Member is x.name, for a module, a type, a value or a record x.
func (b *Builder) Member(x ExprID, name string) ExprID {
	if b.isOutside(x) {
		return x
	}
	return b.intern(Expr{Op: OpMember, Name: name, X: x})
}

// Nth is the item at a position of a Tuple, or else the Element of a collection.
func (b *Builder) Nth(tuple ExprID, i int) ExprID { return b.Member(tuple, strconv.Itoa(i)) }

// Call is what calling x gives: a function's result, or a class itself.
func (b *Builder) Call(x ExprID) ExprID {
	if x == Unknown || b.isOutside(x) {
		return x
	}
	return b.intern(Expr{Op: OpCall, X: x})
}

// Func is a function's type. shape is for [Scoping.Structural], and otherwise empty.
func (b *Builder) Func(shape string, result ExprID, params ...ExprID) ExprID {
	return b.intern(Expr{Op: OpFunc, Name: shape, X: result, Y: b.Tuple(params...)})
}

// Param is the type that function f declares for its parameter i. In f(x => x.m()),
// x is Param(Param(f, 0), 0).
func (b *Builder) Param(f ExprID, i int) ExprID {
	if f == Unknown || b.isOutside(f) {
		return f
	}
	return b.Nth(b.intern(Expr{Op: OpParams, X: f}), i)
}

// Field is a record, a type without a name: it has a member name that is x, and
// then the members of rest, which is Unknown if there are no more.
func (b *Builder) Field(name string, x, rest ExprID) ExprID {
	return b.intern(Expr{Op: OpField, Name: name, X: x, Y: rest})
}

// Tuple is a record whose members are named by position.
func (b *Builder) Tuple(items ...ExprID) (tuple ExprID) {
	for i, item := range items {
		if item != Unknown {
			tuple = b.Field(strconv.Itoa(i), item, tuple)
		}
	}
	return tuple
}

// Either has the members of x, and then those of y: a union, an intersection, a
// list of supertypes, or the two sides of a condition. An Unknown side is left out.
func (b *Builder) Either(x, y ExprID) ExprID { return b.pair(OpEither, "", x, y) }

// First is a name with two readings: x if that is declared, and otherwise y, as an
// extension method applies where the receiver has no member of the name.
func (b *Builder) First(name string, x, y ExprID) ExprID { return b.pair(OpFirst, name, x, y) }

// Union is an Either of which one side holds at a time. A method that the sides
// declare differently is called on each, as a guess.
func (b *Builder) Union(x, y ExprID) ExprID { return b.pair(OpEither, Alternative, x, y) }

func (b *Builder) pair(op Op, name string, x, y ExprID) ExprID {
	if x == Unknown || y == Unknown || x == y {
		return max(x, y)
	}
	return b.intern(Expr{Op: op, Name: name, X: x, Y: y})
}

// Anything means Unknown, but is not left out of an Either or a Tuple. An Either with it has members that can still be guessed at.
func (b *Builder) Anything() ExprID { return b.Member(Unknown, Element) }

// Given is function f with the arguments of a call, from which the type
// arguments that Apply leaves out are inferred. Pass it to Call or to Param.
func (b *Builder) Given(f ExprID, args ...ExprID) ExprID {
	if f == Unknown || b.isOutside(f) {
		return f
	}
	var tuple ExprID
	for i, arg := range args {
		if arg != Unknown && !b.isOutside(arg) {
			tuple = b.Field(strconv.Itoa(i), arg, tuple)
		}
	}
	if tuple == Unknown {
		return f
	}
	return b.intern(Expr{Op: OpGiven, X: f, Y: tuple})
}

// Apply is a generic type or function with its type arguments.
func (b *Builder) Apply(generic ExprID, args ...ExprID) ExprID {
	tuple := b.Tuple(args...)
	if generic == Unknown || tuple == Unknown {
		return generic
	}
	return b.intern(Expr{Op: OpApply, X: generic, Y: tuple})
}

// OwnClass stands, in the type of a member of class, for what the member was reached through: class or a subtype.
func (b *Builder) OwnClass(class ExprID) ExprID {
	if class == Unknown {
		return class
	}
	return b.intern(Expr{Op: OpTypeParam, X: class})
}

// TypeParam is type parameter i of the generic type or function owner. Where
// Apply gives no argument for it, it stands for its constraint.
func (b *Builder) TypeParam(owner ExprID, i int, constraint ExprID) ExprID {
	return b.intern(Expr{Op: OpTypeParam, Name: strconv.Itoa(i), X: constraint, Y: owner})
}
