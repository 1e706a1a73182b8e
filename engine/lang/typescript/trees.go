package typescript

import (
	"iter"

	"corbel/engine/lang/syntax"
)

// Trees yields the syntax trees of a file's code, each with the number of line breaks above it.
func Trees(ext, src string) iter.Seq2[syntax.Node, int32] {
	return func(yield func(syntax.Node, int32) bool) {
		for _, s := range scripts(ext, src) {
			if s.markup != nil {
				continue
			}
			parts, _, _ := parse(s) // the index reports what cannot be parsed
			for _, p := range parts {
				if !yield(p.root, p.above) {
					return
				}
			}
		}
	}
}
