// Package target turns what a person or an agent types into a file, a symbol, a
// folder or a node.
package target

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lazy"
	"corbel/engine/lens"
)

// maxName is the most bytes in a name.
const maxName = 1000

// ErrUnknown is the cause of Find's error when nothing has the name.
var ErrUnknown = errors.New("unknown name")

// Kind says what a Target is.
type Kind uint8

// The kinds of target.
const (
	File Kind = iota
	// Lines is a part of a file.
	Lines
	Symbol
	Folder
	Node
	// Lens is a node of a flow other than the structure.
	Lens
)

// Target is one thing in a snapshot.
type Target struct {
	Kind Kind
	// File is set for a File, for Lines and for a Symbol.
	File index.ID
	// Symbols has the symbol, followed by its overloads.
	Symbols []lang.SymbolID
	// First and Last bound Lines.
	First, Last int32
	// Dir is set for a Folder. Node is set for a Node and, to the nearest one, for a Folder.
	Dir  string
	Node *graph.Node
	Lens *lens.Node
	// Namesakes counts the symbols of the same name that were passed over as less likely.
	Namesakes int
}

// Files returns the files that t stands for or lies in, in order.
func (t Target) Files(s *index.Snapshot) (ids []index.ID) {
	switch t.Kind {
	case Folder:
		for id := range s.Under(t.Dir) {
			ids = append(ids, id)
		}
	case Node:
		ids = slices.Concat(t.Node.Covered())
	case Lens:
		ids = t.Lens.Covered()
	default:
		ids = []index.ID{t.File}
	}
	return ids
}

// Name spells t so that Find finds it again.
func (t Target) Name(s *index.Snapshot) string {
	switch t.Kind {
	case Folder:
		return t.Dir + "/"
	case Node:
		return "node:" + t.Node.ID
	case Lens:
		return "node:" + t.Lens.ID
	case Lines:
		return fmt.Sprintf("%s:%d-%d", s.Files[t.File].Path, t.First, t.Last)
	case Symbol:
		return s.Files[t.File].Path + ":" + s.Files[t.File].Facts.QualifiedName(t.Symbols[0])
	}
	return s.Files[t.File].Path
}

// Find returns what name stands for. It tries, in order: a path; a path with a
// line, lines or a symbol after it; a node's id; a symbol's name, alone or after
// its owners; the end of a path; the name of a node or a package; and a heading. A
// relative path that is not found from the root is tried from dir, which is absolute.
// The error lists what may have been meant.
func Find(s *index.Snapshot, name, dir string) (Target, error) {
	f := finder{s, dir}
	if t, ok := f.path(name); ok {
		return t, nil
	}
	if name = strings.Trim(strings.TrimSpace(name), "`'\""); name == "" || len(name) > maxName {
		return Target{}, fmt.Errorf("give a path, a symbol or a node, in at most %d bytes", maxName)
	}
	for _, prefix := range []string{"node:", "corbel://node/"} {
		if id, ok := strings.CutPrefix(name, prefix); ok {
			if t, err := f.nodeID(id); err == nil {
				return t, nil
			}
			n, err := graph.Of(s).Find(s, id)
			return Target{Kind: Node, Node: n}, err
		}
	}
	for _, way := range []func(string) (Target, error){f.place, f.nodeID, f.symbol, f.pathEnd, f.nodeName, f.section} {
		if t, err := way(name); !errors.Is(err, ErrUnknown) {
			return t, err
		}
	}
	return Target{}, f.unknown(name)
}

type finder struct {
	*index.Snapshot
	dir string
}

// Paths returns the paths from the checkout's root that name may be for a caller in dir, the likelier first.
func Paths(s *index.Snapshot, name, dir string) []string { return finder{s, dir}.spellings(name) }

// spellings returns the paths in the checkout that name may be, the likelier first.
func (f finder) spellings(name string) []string {
	paths := f.fromRoot(name)
	for i, p := range paths {
		paths[i] = f.onDisk(p)
	}
	return paths
}

func (f finder) fromRoot(name string) (paths []string) {
	if name == "" {
		return nil
	}
	if !filepath.IsAbs(name) {
		if name != "." && !strings.HasPrefix(name, "./") { // as in a shell, these start from where the caller is
			paths = append(paths, path.Clean(name))
		}
		if inside, err := filepath.Rel(f.Repo.Root, filepath.Join(f.dir, name)); err == nil {
			paths = append(paths, filepath.ToSlash(inside))
		}
		return append(paths, path.Clean(name))
	}
	if parent, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil {
		name = filepath.Join(parent, filepath.Base(name))
	}
	if inside, err := filepath.Rel(f.Repo.Root, name); err == nil {
		paths = append(paths, filepath.ToSlash(inside))
	}
	return paths
}

func (f finder) path(name string) (Target, bool) {
	for _, p := range f.spellings(name) {
		if id, ok := f.ID(p); ok {
			return Target{Kind: File, File: id}, true
		}
		if f.IsDir(p) {
			return Target{Kind: Folder, Dir: p, Node: graph.Of(f.Snapshot).At(f.Snapshot, p)}, true
		}
	}
	return Target{}, false
}

// lineSuffix matches 12, 12-30, 12:5 (a column) and L12-L30.
var lineSuffix = lazy.Regexp(`^L?(\d{1,9})(?:-L?(\d{1,9})|:\d*)?$`)

// place finds a path, with or without something after a ":" or a "#".
func (f finder) place(name string) (Target, error) {
	if t, ok := f.path(name); ok {
		return t, nil
	}
	for i, r := range name {
		if r != ':' && r != '#' {
			continue
		}
		t, ok := f.path(name[:i])
		if !ok && strings.Contains(name[:i], ".") {
			var err error
			if t, err = f.pathEnd(name[:i]); err != nil && !errors.Is(err, ErrUnknown) {
				return t, err
			}
			ok = err == nil
		}
		if ok && t.Kind == File {
			return f.within(t, strings.TrimLeft(name[i:], ":#"))
		}
	}
	return Target{}, ErrUnknown
}

func (f finder) within(t Target, rest string) (Target, error) {
	file := f.Files[t.File]
	if rest == "" || file.Skipped != "" {
		return t, nil
	}
	match := lineSuffix().FindStringSubmatch(rest)
	if match == nil {
		return f.symbolIn(t.File, rest)
	}
	first, _ := strconv.Atoi(match[1])
	last, noLast := strconv.Atoi(match[2])
	switch {
	case first < 1 || first > int(file.Lines):
		return t, fmt.Errorf("%s has no line %d; its lines are 1 to %d", file.Path, first, file.Lines)
	case noLast != nil:
		if id := SymbolAt(file.Facts, int32(first)); id != 0 {
			return Target{Kind: Symbol, File: t.File, Symbols: []lang.SymbolID{id}}, nil
		}
		last = first
	case last < first:
		return t, fmt.Errorf("the lines %d-%d end before they start", first, last)
	}
	return Target{Kind: Lines, File: t.File, First: int32(first), Last: min(int32(last), file.Lines)}, nil
}

// SymbolAt returns the innermost symbol around a line or, of several that start
// on it, the first. It returns 0 for a line outside them all.
func SymbolAt(facts *lang.Facts, line int32) (id lang.SymbolID) {
	for i, symbol := range facts.Symbols {
		if symbol.Line <= line && line <= symbol.EndLine && (id == 0 || symbol.Line > facts.Symbol(id).Line) {
			id = lang.SymbolID(i + 1)
		}
	}
	return id
}

func (f finder) nodeID(name string) (Target, error) {
	if n := graph.Of(f.Snapshot).Node(name); n != nil {
		return Target{Kind: Node, Node: n}, nil
	}
	if n := lens.Find(f.Snapshot, name); n != nil {
		return Target{Kind: Lens, Lens: n}, nil
	}
	return Target{}, ErrUnknown
}

func (f finder) nodeName(name string) (Target, error) {
	n, err := graph.Of(f.Snapshot).Find(f.Snapshot, name)
	if err != nil {
		return Target{}, ErrUnknown
	}
	return Target{Kind: Node, Node: n}, nil
}

// pathEnd finds the one file whose path ends with name.
func (f finder) pathEnd(name string) (t Target, err error) {
	var paths []string
	name = norm.NFC.String(name)
	for id, file := range f.Files {
		if endsWith(file.Path, name) {
			t.File, paths = index.ID(id), append(paths, file.Path)
		}
	}
	switch len(paths) {
	case 0:
		return t, ErrUnknown
	case 1:
		return t, nil
	}
	return t, ambiguous(name, "files", paths)
}
