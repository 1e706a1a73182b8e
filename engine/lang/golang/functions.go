package golang

import (
	"go/ast"
	"strings"

	"corbel/engine/lang"
)

// function walks a signature and its body, if any, and returns its type.
func (e *extractor) function(signature *ast.FuncType, body *ast.BlockStmt, method bool) lang.ExprID {
	defer e.Close(e.Open())
	params, results := e.fieldTypes(signature.Params), e.fieldTypes(signature.Results)
	if body != nil {
		e.bindFields(signature.Params, params)
		e.bindFields(signature.Results, results)
		e.statements(body.List)
	}
	result := e.Outside()
	if len(results) == 1 {
		result = results[0]
	} else if len(results) > 1 {
		result = e.Tuple(results...)
	}
	shape := ""
	if method {
		shape = shapeOf(signature.Params) + ":" + shapeOf(signature.Results)
	}
	return e.Func(shape, result) // a function literal declares its parameters' types, so none are kept
}

// fieldTypes returns the type of each parameter or result.
func (e *extractor) fieldTypes(list *ast.FieldList) (all []lang.ExprID) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		fieldType := e.expr(field.Type)
		for range max(1, len(field.Names)) {
			all = append(all, fieldType)
		}
	}
	return all
}

func (e *extractor) bindFields(list *ast.FieldList, all []lang.ExprID) {
	if list == nil {
		return
	}
	for _, field := range list.List {
		for _, name := range field.Names {
			e.Bind(name.Name, all[0])
		}
		all = all[max(1, len(field.Names)):]
	}
}

func (e *extractor) bindTypeParams(owner lang.SymbolID, list *ast.FieldList) {
	if list == nil {
		return
	}
	for _, field := range list.List {
		for _, name := range field.Names {
			e.Bind(name.Name, lang.Unknown) // any of the constraints may name it
		}
	}
	i := 0
	for _, field := range list.List {
		for _, name := range field.Names {
			e.Bind(name.Name, e.TypeParam(e.Symbol(owner), i, e.expr(field.Type)))
			i++
		}
	}
}

// bindReceiver binds the r and the T of (r *List[T]).
func (e *extractor) bindReceiver(receiver *ast.Field, name string) {
	owner := e.NameIn(0, name)
	i := 0
	ast.Inspect(receiver.Type, func(node ast.Node) bool {
		if param, ok := node.(*ast.Ident); ok && param.Name != name {
			e.Bind(param.Name, e.TypeParam(owner, i, lang.Unknown))
			i++
		}
		return true
	})
	for _, self := range receiver.Names {
		e.Bind(self.Name, owner)
	}
}

// shapeOf spells the types of a list without what differs between two files
// that mean the same: parameter names and package qualifiers.
func shapeOf(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	var shape strings.Builder
	for _, field := range list.List {
		for range max(1, len(field.Names)) {
			shape.WriteString(spell(field.Type))
			shape.WriteByte(',')
		}
	}
	return shape.String()
}

func spell(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.IndexListExpr:
		return typeName(expr)
	case *ast.StarExpr:
		return "*" + spell(expr.X)
	case *ast.ArrayType:
		return "[]" + spell(expr.Elt)
	case *ast.Ellipsis:
		return "..." + spell(expr.Elt)
	case *ast.ChanType:
		return "chan " + spell(expr.Value)
	case *ast.MapType:
		return "[" + spell(expr.Key) + "]" + spell(expr.Value)
	case *ast.FuncType:
		return "(" + shapeOf(expr.Params) + ":" + shapeOf(expr.Results) + ")"
	case *ast.InterfaceType:
		return "any"
	}
	return "?"
}
