// Package slash works on clean paths with forward slashes, in which "." is the root of a checkout.
package slash

import (
	"iter"
	"path"
	"strings"
)

// Within reports whether name is dir, or lies under it.
func Within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}

// Dir is path.Dir without the cost of cleaning, for loops over all files.
func Dir(name string) string {
	if i := strings.LastIndexByte(name, '/'); i >= 0 {
		return name[:max(i, 1)]
	}
	return "."
}

// UpFrom yields dir and each folder above it, the root last.
func UpFrom(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != "." && at != "/"; {
			at = Dir(at)
		}
	}
}

// Above yields the folders around a file, from its own to the root.
func Above(file string) iter.Seq[string] { return UpFrom(path.Dir(file)) }

// Stem returns a file's name without its folder and its last extension.
func Stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
