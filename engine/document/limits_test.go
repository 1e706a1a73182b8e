package document

import (
	"fmt"
	"strings"
	"testing"
)

func repeatLines(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1, strings.Repeat(" ", i%200))
	}
	return text.String()
}

func strict(text string) (Value, error) {
	v, fault := StrictYAML(text)
	if fault != nil {
		return v, fault
	}
	return v, nil
}

func TestYAMLLimits(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"dashes":        {strings.Repeat("- ", 101) + "a", "levels deep"},
		"questions":     {strings.Repeat("? ", 101) + "a", "levels deep"},
		"brackets":      {strings.Repeat("[", 101) + strings.Repeat("]", 101), "levels deep"},
		"indents":       {repeatLines(101, "%[3]sa:\n"), "levels deep"},
		"anchors":       {"a: " + strings.Repeat("&b ", 101) + "c", "levels deep"},
		"a long key":    {strings.Repeat("k", 1025) + ": [a]", "keys that lead here"},
		"a wide table":  {repeatLines(5001, "k%[1]d: a\n"), "more than 5000 keys"},
		"aliases":       {"k0: &k0 [a]\n" + repeatLines(40, "k%[2]d: &k%[2]d [*k%[1]d, *k%[1]d]\n"), "aliases"},
		"merges":        {"k0: &k0 {a: b}\n" + repeatLines(40, "k%[2]d: &k%[2]d {<<: [*k%[1]d], a%[1]d: *k%[1]d}\n"), "aliases"},
		"aliased text":  {"a: &a " + strings.Repeat("b", 100_000) + "\nc: [" + strings.Repeat("*a,", 30) + "]", "aliases"},
		"many items":    {"a:\n" + repeatLines(6000, "- b: [c]\n  d: e%[1]d\n"), ""},
		"many lists":    {repeatLines(500, "k%[1]d:\n- &a%[1]d b: {c: d}\n- - e\n"), ""},
		"many anchors":  {repeatLines(500, "k%[1]d: &a%[1]d b\n"), ""},
		"at the limit":  {repeatLines(100, "%[3]sa:\n"), ""},
		"a long scalar": {"a: |\n" + strings.Repeat("  - b: [\n", 2000) + "c: d\n", ""},
	} {
		for _, read := range []func(string) (Value, error){YAML, strict} {
			if _, err := read(c.text); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: got %v, want %q", name, err, c.want)
			}
		}
	}
}

func TestDepthOfJSON(t *testing.T) {
	deep := strings.Repeat("[", maxDepth+1)
	for text, refused := range map[string]bool{
		deep: true, deep[1:]: false, `"` + deep + `"`: false, `"\"` + deep: false, `"\\"` + deep: true, "//" + deep: false,
		"// \"\n" + deep: true, `/*/ " */` + deep: true, strings.Repeat(`["]",`, maxDepth+1): true, strings.Repeat("[]", 5000): false,
	} {
		if err := CheckJSON(text); (err != nil) != refused {
			t.Errorf("%.20q: got %v", text, err)
		}
	}
}
