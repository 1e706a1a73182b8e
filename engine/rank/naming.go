package rank

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/index/terms"
	"corbel/engine/linguist"
	"corbel/engine/slash"
)

// homeOf is the same for a folder of code and for the folder of its tests, such
// as a/src and a/tests, or src/main/java/a and src/test/java/a.
func homeOf(dir string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(dir, "/"), func(name string) bool {
		return slices.Contains([]string{"src", "lib", "main", "test", "tests", "__tests__", "spec"}, name)
	}), "/")
}

// joined makes the words of a file's name one identifier.
func joined(name string) string { return strings.ReplaceAll(name, "-", "_") }

// priorOf is 0 for the files that matter only when a task names them.
func priorOf(file *index.File) float64 {
	if file.Skipped == index.SkippedWithheld {
		return 0
	}
	switch file.Role {
	case index.Source, index.Test:
		if linguist.KindOf(file.Language) != linguist.Programming {
			return 0.75
		}
		if file.Role == index.Source && isAside(file.Path) || file.Role == index.Test && isHelper(file.Path) {
			return 0.75
		}
		return 1
	case index.Config, index.Doc:
		return 0.5
	case index.Generated, index.Vendored:
		return 0.25
	}
	return 0
}

// isAside reports whether a file shows or measures the product, and is no part of it.
func isAside(name string) bool {
	top, _, nested := strings.Cut(name, "/")
	switch top {
	case "doc", "docs", "example", "examples", "samples", "demo", "bench", "benches", "benchmarks":
		return nested
	}
	return false
}

// isHelper reports whether a file among the tests only serves them.
func isHelper(name string) bool {
	for _, part := range []string{path.Base(path.Dir(name)), slash.Stem(name)} {
		switch part {
		case "helpers", "support", "mocks", "__mocks__", "conftest", "__init__", "test-utils", "testUtils", "test_helper", "spec_helper":
			return true
		}
	}
	return false
}

// stemOf returns a file's name without its extension, or its folder's name if
// the file stands for the folder.
func stemOf(name string) string {
	stem := slash.Stem(name)
	switch dir := path.Dir(name); stem {
	case "__init__", "index", "mod", "lib":
		if dir = strings.TrimSuffix(dir, "/src"); dir != "." {
			return path.Base(dir)
		}
	}
	return stem
}

// subjectOf returns the words of a file's stem without the words that mark a test.
func subjectOf(name string) string {
	stem := stemOf(name)
	var parts []string
	for token := range terms.Tokens(stem) {
		switch part := strings.ToLower(stem[token.Start:token.End]); part {
		case "test", "tests", "spec", "unittest", "it":
		default:
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "_")
}

// sharedFolders counts the folders on the path of a that are on that of b too, and one more if they are side by side.
func sharedFolders(a, b string) (n int) {
	a, b = path.Dir(a), path.Dir(b)
	for folder := range strings.SplitSeq(a, "/") {
		if strings.Contains("/"+b+"/", "/"+folder+"/") {
			n++
		}
	}
	if a == b {
		n++
	}
	return n
}
