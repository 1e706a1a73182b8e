package golang

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"
)

// clause makes a file of a lone declaration.
const clause = "package p\n"

// readApart reads each declaration of a file by itself. Given the whole file,
// the parser takes all that follows a syntax error for part of the broken declaration.
func (e *extractor) readApart(src string) {
	starts := append(declarationStarts(src), len(src))
	header, _ := e.parse(src[:starts[0]], parser.AllErrors)
	e.readHeader(header)
	e.read(header)
	e.above = int32(strings.Count(src[:starts[0]], "\n")) - 1
	for i, end := range starts[1:] {
		text := src[starts[i]:end]
		file, _ := e.parse(clause+strings.TrimRight(text, " \t\n"), parser.AllErrors)
		e.read(file)
		e.above += int32(strings.Count(text, "\n"))
	}
}

// declarationStarts returns the offset of each keyword that opens both a line
// and a declaration, or of the comments directly above it.
func declarationStarts(src string) (starts []int) {
	file := token.NewFileSet().AddFile("", -1, len(src))
	var tokens scanner.Scanner
	tokens.Init(file, []byte(src), nil, scanner.ScanComments)
	commentStart, commentEnd := 0, -2
	for {
		pos, kind, text := tokens.Scan()
		at := file.Offset(pos)
		if kind == token.EOF {
			return starts
		}
		if at > 0 && src[at-1] != '\n' {
			continue
		}
		start := at
		if at == commentEnd+1 {
			start = commentStart
		}
		switch kind {
		case token.COMMENT:
			commentStart, commentEnd = start, at+len(text)
		case token.FUNC, token.TYPE, token.VAR, token.CONST, token.IMPORT:
			starts = append(starts, start)
		}
	}
}

// closeLastComment ends a block comment that the text left open, as go/ast cuts off the last two bytes unseen.
func closeLastComment(file *ast.File) {
	if len(file.Comments) == 0 {
		return
	}
	group := file.Comments[len(file.Comments)-1].List
	last := group[len(group)-1]
	if body, block := strings.CutPrefix(last.Text, "/*"); block && !strings.HasSuffix(body, "*/") {
		last.Text += "*/"
	}
}
