package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/phrase"
)

func (e *extractor) declare(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		e.declareFunc(decl)
	case *ast.GenDecl:
		var shared *ast.CommentGroup
		if len(decl.Specs) == 1 {
			shared = decl.Doc
		}
		var last lang.ExprID
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				e.declareType(spec, cmp.Or(spec.Doc, shared, spec.Comment))
			case *ast.ValueSpec:
				last = e.declareValues(decl.Tok, spec, cmp.Or(spec.Doc, shared, spec.Comment), last)
			}
		}
	}
}

// add adds a symbol and makes it the one that the walk is in. The blank name gives none.
func (e *extractor) add(name string, symbol lang.Symbol, node ast.Node, doc *ast.CommentGroup) lang.SymbolID {
	if e.From = symbol.Parent; name == "_" || name == "" {
		return 0
	}
	symbol.Name, symbol.Exported = name, token.IsExported(name)
	symbol.Line = e.line(node.Pos())
	end := node.End() - 1
	if end < node.Pos() { // the closing brace is missing
		end = e.file.Pos(e.file.Size())
	}
	symbol.EndLine = e.line(end)
	symbol.Signature, symbol.Doc = lang.Signature(symbol.Signature), phrase.Cut(strings.TrimSpace(doc.Text()), lang.MaxDoc)
	e.From = e.facts.Add(symbol)
	return e.From
}

func (e *extractor) declareFunc(decl *ast.FuncDecl) {
	defer e.Close(e.Open())
	symbol := lang.Symbol{Kind: lang.Function, Signature: e.text(decl.Pos(), decl.Type.End())}
	if decl.Recv.NumFields() > 0 {
		symbol.Kind, symbol.Receiver = lang.Method, typeName(decl.Recv.List[0].Type)
	}
	id := e.add(decl.Name.Name, symbol, decl, decl.Doc)
	e.bindTypeParams(id, decl.Type.TypeParams)
	if symbol.Kind == lang.Method {
		e.bindReceiver(decl.Recv.List[0], symbol.Receiver)
	}
	e.SetType(id, e.function(decl.Type, decl.Body, symbol.Kind == lang.Method))
}

func (e *extractor) declareType(spec *ast.TypeSpec, doc *ast.CommentGroup) {
	defer e.Close(e.Open())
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
	e.bindTypeParams(owner, spec.TypeParams)
	if owner == 0 || members == nil {
		e.SetType(owner, e.expr(spec.Type))
		return
	}
	var embedded lang.ExprID
	for _, field := range members.List {
		embedded = e.Either(embedded, e.declareMember(owner, field))
	}
	e.SetType(owner, embedded)
}

// declareMember adds the symbols of one line of a struct or an interface, and returns its type if it is embedded.
func (e *extractor) declareMember(owner lang.SymbolID, field *ast.Field) (embedded lang.ExprID) {
	doc := cmp.Or(field.Doc, field.Comment)
	member := lang.Symbol{Kind: lang.Field, Parent: owner, Signature: e.text(field.Pos(), field.Type.End())}
	inInterface := e.facts.Symbol(owner).Kind == lang.Interface
	if len(field.Names) == 0 {
		e.From = owner
		member.Type = e.named(lang.Extends, field.Type)
		if !inInterface {
			e.add(typeName(field.Type), member, field, doc)
		}
		return member.Type
	}
	for _, name := range field.Names {
		if signature, ok := field.Type.(*ast.FuncType); ok && inInterface {
			member.Kind = lang.Method
			e.SetType(e.add(name.Name, member, field, doc), e.function(signature, nil, true))
		} else {
			e.SetType(e.add(name.Name, member, field, doc), e.expr(field.Type))
		}
	}
	return lang.Unknown
}

// declareValues returns the type of the first name, which a constant on the next line may repeat.
func (e *extractor) declareValues(keyword token.Token, spec *ast.ValueSpec, doc *ast.CommentGroup, repeated lang.ExprID) lang.ExprID {
	head, _, _ := strings.Cut(e.text(spec.Pos(), spec.End()), "\n")
	symbol := lang.Symbol{Kind: lang.Variable, Signature: keyword.String() + " " + strings.TrimRight(head, " {(`")}
	if keyword == token.CONST {
		symbol.Kind = lang.Constant
	}
	ids := make([]lang.SymbolID, len(spec.Names))
	for i, name := range spec.Names {
		ids[i] = e.add(name.Name, symbol, spec, doc)
	}
	types := e.specTypes(spec)
	for i, id := range ids {
		types[i] = cmp.Or(types[i], repeated)
		e.SetType(id, types[i])
	}
	return cmp.Or(types...)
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
