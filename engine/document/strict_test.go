package document

import "testing"

func TestAnEmptyItemSwallowsNoKey(t *testing.T) {
	for text, line := range map[string]int32{
		"from:\n- web/\n-\nto: store/\n":             3,
		"x-own:\n- # later\nlocked: true\n":          2,
		"edges:\n- evidence:\n  -\n  to: a\n":        3,
		"edges:\n-\n  to: a\nlocked: true\n":         0,
		"from:\n  - web/\n  -\nto: store/\n":         0,
		"text: |\n  -\n  not a list\nlocked: true\n": 0,
	} {
		if _, fault := StrictYAML(text); (fault == nil) != (line == 0) || fault != nil && fault.Line != line {
			t.Errorf("%q gives %v, want a fault at line %d", text, fault, line)
		}
	}
}
