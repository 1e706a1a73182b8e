package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"strings"

	"corbel/engine/lang"
)

func (e *extractor) declare(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		symbol := lang.Symbol{Kind: lang.Function, Signature: e.text(decl.Pos(), decl.Type.End())}
		if decl.Recv.NumFields() > 0 {
			symbol.Kind, symbol.Receiver = lang.Method, typeName(decl.Recv.List[0].Type)
		}
		e.add(decl.Name.Name, symbol, decl, decl.Doc)
	case *ast.GenDecl:
		var shared *ast.CommentGroup
		if len(decl.Specs) == 1 {
			shared = decl.Doc
		}
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				e.declareType(spec, cmp.Or(spec.Doc, shared, spec.Comment))
			case *ast.ValueSpec:
				e.declareValues(decl.Tok, spec, cmp.Or(spec.Doc, shared, spec.Comment))
			}
		}
	}
}

func (e *extractor) add(name string, symbol lang.Symbol, node ast.Node, doc *ast.CommentGroup) lang.SymbolID {
	if name == "_" || name == "" {
		return 0
	}
	symbol.Name, symbol.Exported = name, token.IsExported(name)
	symbol.Line = e.line(node.Pos())
	symbol.EndLine = max(symbol.Line, e.line(node.End()-1))
	symbol.Signature, symbol.Doc = lang.Signature(symbol.Signature), lang.Cut(strings.TrimSpace(doc.Text()), lang.MaxDoc)
	return e.facts.Add(symbol)
}

func (e *extractor) declareType(spec *ast.TypeSpec, doc *ast.CommentGroup) {
	symbol, end := lang.Symbol{Kind: lang.Type}, spec.End()
	var members *ast.FieldList
	switch body := spec.Type.(type) {
	case *ast.StructType:
		symbol.Kind, members, end = lang.Class, body.Fields, body.Fields.Opening
	case *ast.InterfaceType:
		symbol.Kind, members, end = lang.Interface, body.Methods, body.Methods.Opening
	}
	symbol.Signature = "type " + e.text(spec.Pos(), end)
	owner := e.add(spec.Name.Name, symbol, spec, doc)
	if owner == 0 || members == nil {
		return
	}
	for _, field := range members.List {
		member := lang.Symbol{Kind: lang.Field, Parent: owner, Signature: e.text(field.Pos(), field.Type.End())}
		if symbol.Kind == lang.Interface {
			member.Kind = lang.Method
		} else if len(field.Names) == 0 {
			e.add(typeName(field.Type), member, field, cmp.Or(field.Doc, field.Comment))
		}
		for _, name := range field.Names {
			e.add(name.Name, member, field, cmp.Or(field.Doc, field.Comment))
		}
	}
}

func (e *extractor) declareValues(keyword token.Token, spec *ast.ValueSpec, doc *ast.CommentGroup) {
	head, _, _ := strings.Cut(e.text(spec.Pos(), spec.End()), "\n")
	symbol := lang.Symbol{Kind: lang.Variable, Signature: keyword.String() + " " + strings.TrimRight(head, " {(`")}
	if keyword == token.CONST {
		symbol.Kind = lang.Constant
	}
	for _, name := range spec.Names {
		e.add(name.Name, symbol, spec, doc)
	}
}

// typeName returns the T of T, *T, pkg.T and T[P].
func typeName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case *ast.StarExpr:
		return typeName(expr.X)
	case *ast.ParenExpr:
		return typeName(expr.X)
	case *ast.IndexExpr:
		return typeName(expr.X)
	case *ast.IndexListExpr:
		return typeName(expr.X)
	}
	return ""
}
