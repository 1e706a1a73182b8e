package search

import (
	"iter"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"corbel/engine/index"
	"corbel/engine/names"
)

// Paths returns the files whose paths match a query or a glob, best first. A
// line number after the path is ignored.
func (s Scope) Paths(query string) []*index.File {
	query = norm.NFC.String(withoutLine(query))
	name, lower := NewName(query), strings.ToLower(strings.TrimPrefix(query, "./"))
	// What is not the project's own work comes last, unless it is just what was asked for.
	var own, others [NoFit][]*index.File
	for _, file := range s.Files {
		composed := norm.NFC.String(file.Path)
		base := path.Base(composed)
		fit := name.Fit(strings.TrimSuffix(base, path.Ext(base)))
		switch full := "/" + strings.ToLower(composed); {
		case strings.HasSuffix(full, "/"+lower) || matchesGlob(query, composed):
			fit = Exact
		case fit == NoFit && (strings.Contains(full, lower) || name.within(composed)):
			fit = InPath
		case fit == NoFit:
			continue
		}
		if fit == Exact || roleOrder[file.Role] < roleOrder[index.Fixture] {
			own[fit] = append(own[fit], file)
		} else {
			others[fit] = append(others[fit], file)
		}
	}
	return slices.Concat(append(own[:], others[:]...)...)
}

// withoutLine cuts the line and column from a place such as "main.go:12:3".
func withoutLine(query string) string {
	if name, at, ok := strings.Cut(query, ":"); ok && name != "" && strings.Trim(at, "0123456789:-") == "" {
		return name
	}
	return query
}

// Nearest returns the paths, or else the names of symbols, sections and files, that a query may be a slip for.
func (s Scope) Nearest(query string, limit int) []string {
	if query = withoutLine(query); strings.Contains(query, "/") {
		if near := names.Nearest(query, withFolders(s.Files), limit); len(near) > 0 {
			return near
		}
		query = path.Base(query)
	}
	near := names.Nearest(query, s.names, limit)
	// After a dot, a short word is more likely an extension than a member.
	if owners, last := splitQualified(query); len(near) == 0 && owners != "" && len(last) > len("json") {
		near = names.Nearest(last, s.names, limit)
	}
	return near
}

func (s Scope) names(yield func(string) bool) {
	seen := map[string]bool{}
	for _, file := range s.Files {
		if !yield(path.Base(file.Path)) {
			return
		}
		for _, symbol := range file.Facts.Symbols {
			if !seen[symbol.Name] && !yield(symbol.Name) {
				return
			}
			seen[symbol.Name] = true
		}
	}
}

// withFolders yields every file and its folder.
func withFolders(files []*index.File) iter.Seq[string] {
	return func(yield func(string) bool) {
		last := "."
		for _, file := range files {
			dir := path.Dir(file.Path)
			if !yield(file.Path) || dir != last && !yield(dir) {
				return
			}
			last = dir
		}
	}
}
