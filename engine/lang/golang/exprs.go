package golang

import (
	"go/ast"
	"go/token"

	"corbel/engine/lang"
)

// firstOfRange names the member of a collection that "for x := range" gives.
const firstOfRange = "__first"

// expr walks a value or a type, records what it refers to, and returns what it stands for.
func (e *extractor) expr(node ast.Expr) lang.ExprID {
	switch node := node.(type) {
	case *ast.Ident, *ast.SelectorExpr, *ast.StarExpr, *ast.ParenExpr, *ast.IndexExpr, *ast.IndexListExpr:
		return e.named(lang.Uses, node)
	case *ast.CallExpr:
		return e.call(node)
	case *ast.CompositeLit:
		return e.literal(node, lang.Unknown)
	case *ast.FuncLit:
		return e.function(node.Type, node.Body, false)
	case *ast.FuncType:
		return e.function(node, nil, false)
	case *ast.UnaryExpr:
		if node.Op == token.ARROW {
			return e.Member(e.expr(node.X), lang.Element)
		}
		return e.expr(node.X)
	case *ast.BinaryExpr:
		left, right := e.expr(node.X), e.expr(node.Y)
		if left == e.Outside() {
			return right
		}
		return left
	case *ast.SliceExpr:
		e.exprs([]ast.Expr{node.Low, node.High, node.Max})
		return e.expr(node.X)
	case *ast.TypeAssertExpr:
		if x := e.expr(node.X); node.Type == nil {
			return x
		}
		return e.expr(node.Type)
	case *ast.ArrayType:
		e.expr(node.Len)
		return e.collection(e.Outside(), e.expr(node.Elt))
	case *ast.Ellipsis:
		return e.collection(e.Outside(), e.expr(node.Elt))
	case *ast.MapType:
		return e.collection(e.expr(node.Key), e.expr(node.Value))
	case *ast.ChanType:
		item := e.expr(node.Value)
		return e.collection(item, item)
	case *ast.StructType:
		return e.record(node.Fields)
	case *ast.InterfaceType:
		return e.record(node.Methods)
	case *ast.BasicLit:
		return e.Outside()
	}
	return lang.Unknown
}

func (e *extractor) exprs(nodes []ast.Expr) {
	for _, node := range nodes {
		e.expr(node)
	}
}

// named is expr for a place where the outermost name is used in a certain way.
func (e *extractor) named(kind lang.RefKind, node ast.Expr) lang.ExprID {
	switch node := node.(type) {
	case *ast.Ident:
		if local, ok := e.Local(node.Name); ok {
			return local
		}
		if predeclared(node.Name) {
			return e.Outside()
		}
		name := e.NameIn(0, node.Name)
		e.Ref(kind, name, e.line(node.Pos()))
		return name
	case *ast.SelectorExpr:
		return e.UseMember(kind, e.expr(node.X), node.Sel.Name, e.line(node.Sel.Pos()))
	case *ast.StarExpr:
		return e.named(kind, node.X)
	case *ast.ParenExpr:
		return e.named(kind, node.X)
	case *ast.IndexExpr: // syntax does not tell List[T] from list[i]
		x, index := e.named(kind, node.X), e.expr(node.Index)
		return e.Either(e.Member(x, lang.Element), e.Apply(x, index))
	case *ast.IndexListExpr:
		args := make([]lang.ExprID, len(node.Indices))
		for i, index := range node.Indices {
			args[i] = e.expr(index)
		}
		return e.Apply(e.named(kind, node.X), args...)
	}
	return e.expr(node)
}

// predeclared leaves out the names that packages often declare for themselves, such as min and max.
func predeclared(name string) bool {
	switch name {
	case "_", "nil", "true", "false", "iota", "any", "error", "string", "bool", "byte", "rune", "int", "int8", "int16", "int32", "int64",
		"uint", "uint8", "uint16", "uint32", "uint64", "uintptr", "float32", "float64", "len", "cap", "panic", "append", "make":
		return true
	}
	return false
}

func (e *extractor) call(node *ast.CallExpr) lang.ExprID {
	if name, ok := node.Fun.(*ast.Ident); ok && len(node.Args) > 0 && (name.Name == "new" || name.Name == "make" || name.Name == "append") {
		e.exprs(node.Args[1:])
		return e.expr(node.Args[0])
	}
	callee := e.named(lang.Calls, node.Fun)
	e.exprs(node.Args)
	switch node.Fun.(type) {
	case *ast.ArrayType, *ast.MapType: // a conversion
		return callee
	}
	return e.Call(callee)
}

// literal walks a composite literal, whose type may be implied by the one around it.
func (e *extractor) literal(node *ast.CompositeLit, implied lang.ExprID) lang.ExprID {
	if node.Type != nil {
		implied = e.expr(node.Type)
	}
	for _, item := range node.Elts {
		if pair, ok := item.(*ast.KeyValueExpr); ok {
			_, isMap := node.Type.(*ast.MapType)
			_, isArray := node.Type.(*ast.ArrayType)
			if key, ok := pair.Key.(*ast.Ident); ok && !isMap && !isArray {
				e.UseMember(lang.Uses, implied, key.Name, e.line(key.Pos()))
			} else {
				e.expr(pair.Key)
			}
			item = pair.Value
		}
		if inner, ok := item.(*ast.CompositeLit); ok && inner.Type == nil {
			e.literal(inner, e.Member(implied, lang.Element))
		} else {
			e.expr(item)
		}
	}
	return implied
}

func (e *extractor) collection(first, item lang.ExprID) lang.ExprID {
	return e.Field(lang.Element, item, e.Field(firstOfRange, first, lang.Unknown))
}

// record is a struct or an interface that has no name, or only a local one.
func (e *extractor) record(fields *ast.FieldList) lang.ExprID {
	record := e.Outside()
	for _, field := range fields.List {
		fieldType := e.expr(field.Type)
		if len(field.Names) == 0 {
			record = e.Field(typeName(field.Type), fieldType, e.Either(record, fieldType))
		}
		for _, name := range field.Names {
			record = e.Field(name.Name, fieldType, record)
		}
	}
	return record
}
