package cfamily

import (
	"strings"
	"testing"

	"corbel/engine/lang/langtest"
)

func TestArchives(t *testing.T) { langtest.Run(t, Language{}) }

func FuzzArchives(f *testing.F) { langtest.Fuzz(f, Language{}) }

func BenchmarkExtract(b *testing.B) { langtest.Benchmark(b, Language{}) }

func TestStopsAtTextThatIsNotCode(t *testing.T) {
	facts, err := (Language{}).Extract(".c", "int kept; void f() { "+strings.Repeat("a b c ", 50_000)+"}")
	if err != nil || facts.Gap == "" || len(facts.Symbols) != 2 {
		t.Errorf("got %d symbols, gap %q and error %v; want 2 symbols and a gap", len(facts.Symbols), facts.Gap, err)
	}
}

func TestRepetitionEnds(t *testing.T) {
	const size = 10_000
	for _, unit := range []string{
		"(", "a<", "a::", "struct a : ", "int a; ", "A ", "A(x) ", "(int)", "a, ", "a(b) c ", "[]", "@protocol ", "template <", "operator ",
		"namespace a {", "if (a) ", "#if A\n{\n#else\n", "a->", "requires ", "a() : ", "module ", "friend ", "struct A B ", "auto a = 1, ", "* ",
	} {
		for _, start := range []string{"", "void f() { ", "#define M "} {
			for _, ext := range []string{".c", ".cc"} {
				facts, err := (Language{}).Extract(ext, start+strings.Repeat(unit, size/len(unit)))
				if err != nil || unit == "(" && start == "" && facts.Gap == "" {
					t.Errorf("%q in %s: got error %v, or no gap", start+unit, ext, err)
				}
			}
		}
	}
}
