package sketch

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
)

// maxDepth bounds the nesting that is followed, as package syntax does for the other languages.
const maxDepth = 500

type goReader struct {
	files *token.FileSet
	depth int
}

func readGo(_, source string) (top []*Node) {
	r := &goReader{files: token.NewFileSet()}
	file, _ := parser.ParseFile(r.files, "", source, parser.SkipObjectResolution) // a broken file gives what it can
	if file == nil {
		return nil
	}
	for _, decl := range file.Decls {
		top = append(top, r.read(decl))
	}
	return effects(top)
}

func (r *goReader) line(at token.Pos) int32 { return int32(r.files.PositionFor(at, false).Line) }

func (r *goReader) read(n ast.Node) *Node {
	if n == nil || r.depth > maxDepth {
		return nil
	}
	r.depth++
	defer func() { r.depth-- }()
	switch n := n.(type) {
	case *ast.Ident:
		if n.Name == "nil" {
			return nil
		}
		return named(Name, n.Name, r.line(n.Pos()))
	case *ast.BasicLit:
		if text, err := strconv.Unquote(n.Value); err == nil {
			return named(Literal, text, r.line(n.Pos()))
		}
		return nil
	case *ast.SelectorExpr:
		return named(Member, n.Sel.Name, r.line(n.Sel.Pos()), r.read(n.X))
	case *ast.ParenExpr:
		return r.read(n.X)
	case *ast.StarExpr:
		return r.read(n.X)
	case *ast.UnaryExpr:
		return r.read(n.X)
	case *ast.BinaryExpr:
		if n.Op == token.ADD {
			return node(Join, r.read(n.X), r.read(n.Y))
		}
	case *ast.CallExpr:
		return named(Call, "", r.line(n.Lparen), append([]*Node{r.read(n.Fun)}, r.list(n.Args)...)...)
	case *ast.CompositeLit:
		return r.composite(n, n.Type)
	case *ast.FuncLit:
		return r.function("", n.Type, n.Body)
	case *ast.FuncDecl:
		return r.declared(n)
	case *ast.TypeSpec:
		return r.class(n)
	case *ast.ValueSpec:
		var parts []*Node
		for i, name := range n.Names {
			parts = append(parts, declare(name.Name, either(r.at(n.Values, i), typed(r.read(n.Type)))))
		}
		return run(Other, parts...)
	case *ast.AssignStmt:
		return r.assignment(n)
	case *ast.ReturnStmt:
		return node(Return, r.at(n.Results, 0))
	case *ast.RangeStmt:
		return node(Each, r.read(n.Value), r.read(n.X), r.read(n.Body))
	case *ast.BlockStmt, *ast.IfStmt, *ast.CaseClause:
		return run(Block, r.children(n)...)
	}
	return run(Other, r.children(n)...)
}

func (r *goReader) children(parent ast.Node) (parts []*Node) {
	ast.Inspect(parent, func(n ast.Node) bool {
		if n != parent {
			parts = append(parts, r.read(n))
		}
		return n == parent
	})
	return parts
}

func (r *goReader) list(exprs []ast.Expr) (parts []*Node) {
	for _, e := range exprs {
		parts = append(parts, r.read(e))
	}
	return parts
}

func (r *goReader) at(exprs []ast.Expr, i int) *Node {
	if i < len(exprs) {
		return r.read(exprs[i])
	}
	return nil
}

func (r *goReader) assignment(n *ast.AssignStmt) *Node {
	var parts []*Node
	for i, target := range n.Lhs {
		op, value := Assign, r.at(n.Rhs, i)
		switch n.Tok {
		case token.DEFINE:
			op = Declare
		case token.ADD_ASSIGN:
			value = node(Join, r.read(target), value)
		}
		parts = append(parts, node(op, r.read(target), value))
	}
	return run(Other, parts...)
}

// composite takes the type apart, as the items of a list can leave theirs out.
func (r *goReader) composite(n *ast.CompositeLit, of ast.Expr) *Node {
	if array, ok := of.(*ast.ArrayType); ok {
		items := node(List)
		for _, e := range n.Elts {
			if inner, ok := e.(*ast.CompositeLit); ok && inner.Type == nil {
				items.Parts = append(items.Parts, node(Table, r.fields(inner, array.Elt)...))
			} else {
				items.Parts = append(items.Parts, r.read(e))
			}
		}
		return items
	}
	return node(Fill, append([]*Node{r.read(of)}, r.fields(n, of)...)...)
}

func (r *goReader) fields(n *ast.CompositeLit, of ast.Expr) (parts []*Node) {
	var names []*Node
	if inline, ok := of.(*ast.StructType); ok {
		names = r.params(inline.Fields)
	}
	for i, e := range n.Elts {
		key := ""
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			key, e = r.read(pair.Key).LastName(), pair.Value
		} else if i < len(names) {
			key = names[i].Part(0).LastName()
		}
		parts = append(parts, keyed(key, r.read(e)))
	}
	return parts
}

func (r *goReader) params(list *ast.FieldList) (params []*Node) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		if field.Names == nil {
			params = append(params, declare("_", typed(r.read(field.Type))))
		}
		for _, name := range field.Names {
			params = append(params, declare(name.Name, typed(r.read(field.Type))))
		}
	}
	return params
}

func (r *goReader) function(name string, signature *ast.FuncType, body *ast.BlockStmt) *Node {
	var parts []*Node
	if body != nil {
		parts = r.children(body)
	}
	return headed(Func, name, r.line(signature.Pos()), Head{Params: r.params(signature.Params)}, parts...)
}

func (r *goReader) declared(n *ast.FuncDecl) *Node {
	f := r.function(n.Name.Name, n.Type, n.Body)
	if receiver := r.params(n.Recv); receiver != nil {
		f.Receiver = receiver[0].Part(1).Part(0).LastName()
		f.Parts = append([]*Node{node(Declare, receiver[0].Part(0), named(Name, Self, 0))}, f.Parts...)
		return declare(f.Receiver+"."+f.Text, f)
	}
	return declare(f.Text, f)
}

func (r *goReader) class(n *ast.TypeSpec) *Node {
	class := headed(Class, n.Name.Name, r.line(n.Pos()), Head{})
	if fields, ok := n.Type.(*ast.StructType); ok {
		for _, field := range r.params(fields.Fields) {
			if field.Part(0).LastName() == "_" { // embedded: a base, and a field named after its type
				name := field.Part(1).Part(0).LastName()
				field = declare(name, field.Part(1))
				class.Params = append(class.Params, named(Member, name, 0, named(Name, Self, 0)))
			}
			class.Parts = append(class.Parts, field)
		}
	}
	return declare(class.Text, class)
}
