package rule

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// TestRandomImports compares the checks that search with a plain closure of the imports.
func TestRandomImports(t *testing.T) {
	const files = 12
	name := func(i int) string { return fmt.Sprintf("%c/f%02d.js", 'a'+i/4, i) }
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		var archive strings.Builder
		var imports [files][files]bool
		for from := range files {
			fmt.Fprintf(&archive, "-- %s --\nimport 'fs'\n", name(from))
			for to := range files {
				if imports[from][to] = from != to && random.IntN(8) == 0; imports[from][to] {
					fmt.Fprintf(&archive, "import '../%s'\n", name(to))
				}
			}
		}
		closure := func(through func(int) bool) [files][files]bool {
			leads := imports
			for via := range files {
				for from := range files {
					for to := range files {
						leads[from][to] = leads[from][to] || through(via) && leads[from][via] && leads[via][to]
					}
				}
			}
			return leads
		}
		anyWay, throughB := closure(func(int) bool { return true }), closure(func(i int) bool { return i/4 == 1 })
		var cyclic, reaching []Key
		for from := range files {
			for to := range files {
				if imports[from][to] && anyWay[to][from] {
					cyclic = append(cyclic, Key{"cycles", name(from), name(to)})
				}
				if imports[from][to] && from < 4 && (to >= 8 || to >= 4 && slices.Contains(throughB[to][8:], true)) {
					reaching = append(reaching, Key{"far", name(from), name(to)})
				}
			}
		}
		s := declaring(snapshotOf(t, archive.String()), "rules/cycles", "check: no-cycles", "rules/far", "check: forbidden-dependency; from: a; to: c; transitive: true")
		var got []Key
		for _, v := range Check(s).Violations {
			got = append(got, v.Key)
			at := v.From
			for _, step := range v.Traced().Chain {
				if step.Path != at {
					t.Errorf("seed %d: the chain of %v has a gap: %v", seed, v.Key, v.Traced().Chain)
				}
				at = step.To
			}
			if v.Rule == "cycles" && at != v.From {
				t.Errorf("seed %d: the cycle of %v ends at %s", seed, v.Key, at)
			}
		}
		same(t, fmt.Sprint("seed ", seed), slices.Concat(cyclic, reaching), got)
	}
}
