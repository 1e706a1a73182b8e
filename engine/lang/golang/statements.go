package golang

import (
	"go/ast"
	"go/token"

	"corbel/engine/lang"
)

func (e *extractor) statements(list []ast.Stmt) {
	for _, statement := range list {
		e.statement(statement)
	}
}

func (e *extractor) statement(node ast.Stmt) {
	switch node := node.(type) {
	case *ast.ExprStmt:
		e.expr(node.X)
	case *ast.AssignStmt:
		e.assign(node)
	case *ast.ReturnStmt:
		e.exprs(node.Results)
	case *ast.DeclStmt:
		e.declareLocals(node)
	case *ast.GoStmt:
		e.expr(node.Call)
	case *ast.DeferStmt:
		e.expr(node.Call)
	case *ast.IncDecStmt:
		e.expr(node.X)
	case *ast.SendStmt:
		e.expr(node.Chan)
		e.expr(node.Value)
	case *ast.LabeledStmt:
		e.statement(node.Stmt)
	case nil:
	default:
		block := e.Open()
		e.compound(node)
		e.Close(block)
	}
}

// compound walks a statement that has a scope of its own.
func (e *extractor) compound(node ast.Stmt) {
	switch node := node.(type) {
	case *ast.BlockStmt:
		e.statements(node.List)
	case *ast.IfStmt:
		e.statement(node.Init)
		e.expr(node.Cond)
		e.statement(node.Body)
		e.statement(node.Else)
	case *ast.ForStmt:
		e.statement(node.Init)
		e.expr(node.Cond)
		e.statement(node.Post)
		e.statement(node.Body)
	case *ast.RangeStmt:
		if over := e.expr(node.X); node.Tok == token.DEFINE {
			e.bind(node.Key, e.Member(over, firstOfRange))
			e.bind(node.Value, e.Member(over, lang.Element))
		}
		e.statement(node.Body)
	case *ast.SwitchStmt:
		e.statement(node.Init)
		e.expr(node.Tag)
		e.statement(node.Body)
	case *ast.TypeSwitchStmt:
		e.typeSwitch(node)
	case *ast.SelectStmt:
		e.statement(node.Body)
	case *ast.CaseClause:
		e.exprs(node.List)
		e.statements(node.Body)
	case *ast.CommClause:
		e.statement(node.Comm)
		e.statements(node.Body)
	}
}

func (e *extractor) typeSwitch(node *ast.TypeSwitchStmt) {
	e.statement(node.Init)
	e.statement(node.Assign)
	for _, statement := range node.Body.List {
		block := e.Open()
		clause, _ := statement.(*ast.CaseClause)
		if assign, ok := node.Assign.(*ast.AssignStmt); ok && clause != nil && len(clause.List) == 1 {
			e.bind(assign.Lhs[0], e.expr(clause.List[0]))
		}
		e.statement(statement)
		e.Close(block)
	}
}

func (e *extractor) bind(name ast.Expr, to lang.ExprID) {
	if ident, ok := name.(*ast.Ident); ok && ident.Name != "_" {
		e.Bind(ident.Name, to)
	}
}

func (e *extractor) assign(node *ast.AssignStmt) {
	if node.Tok != token.DEFINE {
		e.exprs(node.Lhs)
		e.exprs(node.Rhs)
		return
	}
	for i, value := range e.values(len(node.Lhs), node.Rhs) {
		e.bind(node.Lhs[i], value)
	}
}

// values walks the right side of an assignment and returns what each of count names gets.
func (e *extractor) values(count int, right []ast.Expr) []lang.ExprID {
	values := make([]lang.ExprID, max(count, len(right)))
	for i, node := range right {
		values[i] = e.expr(node)
	}
	if len(right) == 1 && count > 1 {
		if _, ok := ast.Unparen(right[0]).(*ast.CallExpr); ok {
			results := values[0]
			for i := range values {
				values[i] = e.Nth(results, i)
			}
		}
	}
	return values[:count]
}

func (e *extractor) specTypes(spec *ast.ValueSpec) []lang.ExprID {
	values := e.values(len(spec.Names), spec.Values)
	if spec.Type != nil {
		declared := e.expr(spec.Type)
		for i := range values {
			values[i] = declared
		}
	}
	return values
}

func (e *extractor) declareLocals(node *ast.DeclStmt) {
	decl, ok := node.Decl.(*ast.GenDecl)
	if !ok {
		return
	}
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			e.bind(spec.Name, lang.Unknown) // the type may name itself
			e.bind(spec.Name, e.expr(spec.Type))
		case *ast.ValueSpec:
			for i, value := range e.specTypes(spec) {
				e.bind(spec.Names[i], value)
			}
		}
	}
}
