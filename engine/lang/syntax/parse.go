// Package syntax parses source with tree-sitter into a tree that Go can walk
// without further calls into C.
package syntax

/*
#include <stdlib.h>
#include "flatten.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// Limits on one file. What lies deeper than MaxDepth is left out of the tree,
// so an extractor may recurse freely.
const (
	MaxDepth     = 500
	MaxParseTime = 10 * time.Second
)

// errorKind is the kind that tree-sitter gives to text that it could not parse.
const errorKind = 0xFFFF

func init() { C.corbel_use_c_allocator() }

// Grammar is a tree-sitter grammar. Its tables of names load on first use.
type Grammar struct {
	language unsafe.Pointer
	once     sync.Once
	kinds    []string
	named    []bool
	fields   []string
}

// NewGrammar wraps the pointer that a grammar's Go binding returns.
func NewGrammar(language unsafe.Pointer) *Grammar { return &Grammar{language: language} }

func (g *Grammar) load() {
	language := sitter.NewLanguage(g.language)
	for id := range uint16(language.NodeKindCount()) {
		g.kinds = append(g.kinds, language.NodeKindForId(id))
		g.named = append(g.named, language.NodeKindIsNamed(id))
	}
	for id := range uint16(language.FieldCount()) + 1 {
		g.fields = append(g.fields, language.FieldNameForId(id))
	}
}

// node has the layout of corbel_node.
type node struct {
	start, end       uint32
	row              uint32
	after            uint32
	parent, previous uint32
	kind             uint16
	field            uint8
	missing          bool
}

// Tree is the syntax tree of one file.
type Tree struct {
	// Gap says why the tree does not cover the whole file, or is empty.
	Gap string

	grammar *Grammar
	src     string
	nodes   []node
}

// Parse parses src. Syntax errors and excessive depth give a tree with a Gap.
func (g *Grammar) Parse(src string) (*Tree, error) {
	g.once.Do(g.load)
	flat := C.corbel_parse(g.language, (*C.char)(unsafe.Pointer(unsafe.StringData(src))), C.uint32_t(len(src)),
		C.uint64_t(MaxParseTime.Microseconds()), MaxDepth)
	defer C.free(unsafe.Pointer(flat.nodes))
	switch flat.status {
	case C.CORBEL_TIMEOUT:
		return nil, fmt.Errorf("parsing took over %s", MaxParseTime)
	case C.CORBEL_BAD_GRAMMAR:
		return nil, errors.New("the grammar does not fit the tree-sitter runtime")
	}
	tree := &Tree{grammar: g, src: src, nodes: slices.Clone(unsafe.Slice((*node)(unsafe.Pointer(flat.nodes)), flat.count))}
	switch {
	case flat.status == C.CORBEL_TOO_DEEP:
		tree.Gap = fmt.Sprintf("nested more than %d levels deep", MaxDepth)
	case flat.has_error != 0:
		tree.Gap = "syntax error"
		if i := slices.IndexFunc(tree.nodes, func(n node) bool { return n.missing || n.kind == errorKind }); i > 0 {
			tree.Gap = fmt.Sprintf("syntax error at line %d", tree.nodes[i].row+1)
		}
	}
	return tree, nil
}

// Root returns the node of the whole file.
func (t *Tree) Root() Node { return Node{t, 1} }
