package testcase

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"

	"corbel/engine/lazy"
)

var neverBuilt = lazy.Regexp(`(?m)^//go:build (?:ignore|never|skip|disabled)$`)

func inGo(source string) []Case {
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, "", source, parser.SkipObjectResolution) // after an error it has what could be read
	at := files.File(token.Pos(1))
	text := func(from, to token.Pos) string { return source[at.Offset(from):max(at.Offset(from), at.Offset(to))] }
	cases := []Case{{Name: wholeFile, Line: 1, Group: true, Skipped: neverBuilt().MatchString(text(file.FileStart, file.Package))}}
	add := func(name string, body *ast.BlockStmt) {
		c := Case{Name: name, Line: int32(at.PositionFor(body.Pos(), false).Line), Skipped: skips(body.List)}
		cases = append(cases, c.with(text(body.Lbrace+1, body.Rbrace)))
	}
	for _, decl := range file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Body == nil || fn.Name.Name == "TestMain" || !strings.HasPrefix(fn.Name.Name, "Test") && !strings.HasPrefix(fn.Name.Name, "Fuzz") {
			continue
		}
		add(fn.Name.Name, fn.Body)
		ast.Inspect(fn.Body, func(n ast.Node) bool {
			if call, ok := n.(*ast.CallExpr); ok && methodOf(call) == "Run" && len(call.Args) == 2 {
				if sub, ok := call.Args[1].(*ast.FuncLit); ok {
					add(fn.Name.Name+"/"+strings.Trim(text(call.Args[0].Pos(), call.Args[0].End()), "\"`"), sub.Body)
					// One that is named by a variable stands for the rows of a table, and goes with its loop.
					_, literal := call.Args[0].(*ast.BasicLit)
					cases[len(cases)-1].Group = !literal
				}
			}
			return true
		})
	}
	cases[0].Skipped = cases[0].Skipped && len(cases) > 1 // a generator may be named like a test
	return cases
}

func methodOf(call *ast.CallExpr) string {
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		return selector.Sel.Name
	}
	return ""
}

// skips reports whether statements skip the test, or return before their end, whatever happens.
func skips(statements []ast.Stmt) bool {
	for i, statement := range statements {
		switch s := statement.(type) {
		case *ast.ExprStmt:
			if call, ok := s.X.(*ast.CallExpr); ok && isSkip(call) {
				return true
			}
		case *ast.ReturnStmt:
			return i < len(statements)-1
		case *ast.IfStmt:
			if always, ok := s.Cond.(*ast.Ident); ok && always.Name == "true" && skips(append(s.Body.List[:len(s.Body.List):len(s.Body.List)], &ast.EmptyStmt{})) {
				return true
			}
		}
		if leaves(statement) {
			return false // a skip further down holds only for the other case
		}
	}
	return false
}

// leaves is mayReturn for Go.
func leaves(statement ast.Stmt) (returns bool) {
	ast.Inspect(statement, func(n ast.Node) bool {
		_, found := n.(*ast.ReturnStmt)
		_, inner := n.(*ast.FuncLit)
		returns = returns || found
		return !inner
	})
	return returns
}

// isSkip tells t.Skip("why") from a scanner's Skip(4).
func isSkip(call *ast.CallExpr) bool {
	switch methodOf(call) {
	case "Skipf", "SkipNow":
		return true
	case "Skip":
		receiver := call.Fun.(*ast.SelectorExpr).X
		if inner, ok := receiver.(*ast.CallExpr); ok {
			return methodOf(inner) == "T"
		}
		name, ok := receiver.(*ast.Ident)
		return ok && (name.Name == "t" || name.Name == "tt" || name.Name == "tb" || name.Name == "f")
	}
	return false
}
