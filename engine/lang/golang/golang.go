// Package golang reads Go with the standard library's parser.
package golang

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"strconv"
	"strings"

	"corbel/engine/lang"
)

// Language is Go.
type Language struct{}

// Name implements lang.Language.
func (Language) Name() string { return "go" }

// Extensions implements lang.Language.
func (Language) Extensions() []string { return []string{".go"} }

// Scoping implements lang.Scoped.
func (Language) Scoping() lang.Scoping {
	return lang.Scoping{
		Namespace:  func(name string, facts *lang.Facts) string { return path.Dir(name) + " " + facts.Package },
		Structural: true,
		Prelude:    prelude,
	}
}

const prelude = `package prelude

type Seq[V any] chan V
type Seq2[K comparable, V any] map[K]V

type common interface {
	Close(); Error(); String(); Read(); Write(); Len(); Lock(); Unlock(); Get(); Set(); Add(); Run(); Name()
}
`

// Extract implements lang.Language. Build tags are ignored: every file counts.
func (Language) Extract(_, src string) (*lang.Facts, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", src, parser.ParseComments|parser.SkipObjectResolution)
	e := extractor{src: src, file: files.File(token.Pos(1)), facts: &lang.Facts{}}
	if problems, ok := errors.AsType[scanner.ErrorList](err); ok {
		e.facts.Gap = fmt.Sprintf("syntax error at line %d", problems[0].Pos.Line)
		if strings.Contains(problems[len(problems)-1].Msg, "nesting depth") {
			e.facts.Gap = "nested too deeply to parse"
		}
	} else if err != nil {
		return nil, err
	}
	e.Builder = lang.NewBuilder(e.facts)
	e.facts.Package, e.facts.Doc = file.Name.Name, lang.FileDoc(file.Doc.Text())
	for _, spec := range file.Imports {
		e.addImport(spec)
	}
	for _, decl := range file.Decls {
		e.declare(decl)
	}
	return e.facts, nil
}

type extractor struct {
	*lang.Builder
	src   string
	file  *token.File
	facts *lang.Facts
}

func (e *extractor) addImport(spec *ast.ImportSpec) {
	name, err := strconv.Unquote(spec.Path.Value)
	if err != nil || name == "" || name == "C" {
		return
	}
	imp := lang.Import{Spec: name, Line: e.line(spec.Pos())}
	switch {
	case spec.Name == nil:
		imp.Names = []lang.Binding{{}}
	case spec.Name.Name == ".":
		imp.Names = []lang.Binding{{Name: "*"}}
	case spec.Name.Name != "_":
		imp.Names = []lang.Binding{{As: spec.Name.Name}}
	}
	e.facts.Imports = append(e.facts.Imports, imp)
}

// line ignores //line directives, which point into other files.
func (e *extractor) line(pos token.Pos) int32 {
	return int32(max(1, e.file.PositionFor(pos, false).Line))
}

func (e *extractor) text(from, to token.Pos) string {
	start := e.file.Offset(from)
	return e.src[start:max(start, e.file.Offset(to))]
}
