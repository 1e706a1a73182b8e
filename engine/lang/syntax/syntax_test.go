package syntax

import (
	"strings"
	"testing"

	sitter "github.com/tree-sitter/go-tree-sitter"
	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
)

var grammar = NewGrammar(javascript.Language())

func parse(t *testing.T, src string) *Tree {
	t.Helper()
	tree, err := grammar.Parse(src)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// The C file declares the runtime's structures itself, so compare it with the binding.
func TestTreeEqualsTheBindings(t *testing.T) {
	src := "import a from 'é';\nclass B extends a {\n  m(x) {\n    return `${x}\n`\n  }\n}\nlet broken = (;\n"
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(sitter.NewLanguage(javascript.Language())); err != nil {
		t.Fatal(err)
	}
	theirs := parser.Parse([]byte(src), nil)
	defer theirs.Close()

	var compare func(got Node, want *sitter.Node)
	compare = func(got Node, want *sitter.Node) {
		if got.Kind() != want.Kind() || got.IsNamed() != want.IsNamed() || got.Text() != want.Utf8Text([]byte(src)) ||
			got.Line() != int32(want.StartPosition().Row)+1 {
			t.Fatalf("got %s %q, want %s", got, got.Text(), want.ToSexp())
		}
		var count uint
		var previous Node
		for child := range got.Children() {
			if child.FieldName() != want.FieldNameForChild(uint32(count)) || child.Parent() != got || child.Previous() != previous {
				t.Fatalf("child %d of %s is misplaced", count, got)
			}
			if previous.OK() && previous.Next() != child {
				t.Fatalf("child %d of %s does not follow its sibling", count, got)
			}
			compare(child, want.Child(count))
			count, previous = count+1, child
		}
		if count != want.ChildCount() || previous.Next().OK() {
			t.Fatalf("%s has %d children, want %d", got, count, want.ChildCount())
		}
	}
	tree := parse(t, src)
	compare(tree.Root(), theirs.RootNode())
	if class := tree.Root().Nth(1); class.EndLine() != 7 {
		t.Errorf("the class ends on line %d, want 7", class.EndLine())
	}
}

func TestGap(t *testing.T) {
	for src, want := range map[string]string{
		"":                  "",
		"f()\n":             "",
		"f()\nlet x = (;\n": "syntax error at line 2",
		strings.Repeat("[", 5000) + strings.Repeat("]", 5000): "nested more than 500 levels deep",
	} {
		if got := parse(t, src).Gap; got != want {
			t.Errorf("%.20q: gap %q, want %q", src, got, want)
		}
	}
}

func TestCommentAbove(t *testing.T) {
	for src, want := range map[string]string{
		"// a\n// b\nfunction f() {}":        "// a\n// b",
		"// a\n\n// b\nfunction f() {}":      "// b",
		"// a\n\nfunction f() {}":            "",
		"// a\n/** b */\nfunction f() {}":    "/** b */",
		"g(); // trailing\nfunction f() {}":  "",
		"/* a */\n// b\nfunction f() {}\n//": "// b",
	} {
		if got := parse(t, src).Root().Child("function_declaration").CommentAbove(); got != want {
			t.Errorf("%q: got %q, want %q", src, got, want)
		}
	}
}

func TestAbsentNodeIsSafe(t *testing.T) {
	n := parse(t, "f()").Root().Field("nothing").Nth(3).Parent().Next().Child("x")
	if n.OK() || n.Kind() != "" || n.Text() != "" || n.CommentAbove() != "" {
		t.Errorf("got %s, want no node", n)
	}
}
