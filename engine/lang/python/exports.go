package python

import (
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// markExported follows the module's __all__, and otherwise the convention that
// a leading underscore is private. Members of a private class are private.
func markExported(facts *lang.Facts, module syntax.Node) {
	listed, complete := publicNames(module)
	for i := range facts.Symbols {
		s := &facts.Symbols[i]
		public := !strings.HasPrefix(s.Name, "_") || strings.HasPrefix(s.Name, "__") && strings.HasSuffix(s.Name, "__")
		if s.Parent != 0 {
			s.Exported = public && facts.Symbol(s.Parent).Exported
		} else {
			s.Exported = listed[s.Name] || public && !complete
		}
	}
}

// publicNames returns the names in __all__. complete is false if there is none, or if a part of it is computed.
func publicNames(module syntax.Node) (listed map[string]bool, complete bool) {
	computed := false
	for statement := range ownStatements(module) {
		if statement.Kind() != "expression_statement" || !strings.HasPrefix(statement.Text(), "__all__") {
			continue
		}
		var names []string
		var known bool
		switch n := statement.Nth(0); {
		case n.Field("left").Text() == "__all__":
			names, known = literals(n.Field("right"))
		case n.Field("function").Text() == "__all__.extend":
			names, known = literals(n.Field("arguments").Nth(0))
		case n.Field("function").Text() == "__all__.append":
			names = make([]string, 1)
			names[0], known = literal(n.Field("arguments").Nth(0))
		}
		if listed == nil {
			listed = map[string]bool{}
		}
		for _, name := range names {
			listed[name] = true
		}
		computed = computed || !known
	}
	return listed, listed != nil && !computed
}
