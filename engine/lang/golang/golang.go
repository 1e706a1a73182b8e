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
	e := extractor{facts: &lang.Facts{}}
	e.Builder = lang.NewBuilder(e.facts)
	file, err := e.parse(src, 0)
	problems, broken := errors.AsType[scanner.ErrorList](err)
	switch {
	case broken:
		e.facts.Gap = fmt.Sprintf("syntax error at line %d", e.line(e.file.Pos(problems[0].Pos.Offset)))
		if strings.Contains(problems[len(problems)-1].Msg, "nesting depth") {
			e.facts.Gap = "nested too deeply to parse"
		}
		e.readApart(src)
	case err != nil:
		return nil, err
	default:
		e.readHeader(file)
		e.read(file)
	}
	return e.facts, nil
}

type extractor struct {
	*lang.Builder
	facts *lang.Facts
	// src and file are the text that was parsed last, and above is what to add to its line numbers.
	src   string
	file  *token.File
	above int32
}

// parse returns a file even after an error.
func (e *extractor) parse(src string, mode parser.Mode) (*ast.File, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", src, mode|parser.ParseComments|parser.SkipObjectResolution)
	e.src, e.file = src, files.File(token.Pos(1))
	closeLastComment(file)
	return file, err
}

func (e *extractor) readHeader(file *ast.File) {
	e.facts.Package, e.facts.Doc = file.Name.Name, lang.FileDoc(file.Doc.Text())
}

func (e *extractor) read(file *ast.File) {
	for _, spec := range file.Imports {
		e.addImport(spec)
	}
	for _, decl := range file.Decls {
		e.declare(decl)
	}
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
	return max(1, e.above+int32(e.file.PositionFor(pos, false).Line))
}

func (e *extractor) text(from, to token.Pos) string {
	start := e.file.Offset(from)
	return e.src[start:max(start, e.file.Offset(to))]
}
