package python

import (
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// table finds a file's symbols again.
type table struct {
	// defined is by the node of a function or class, and named gives the first symbol of a name.
	defined map[syntax.Node]lang.SymbolID
	named   map[qualified]lang.SymbolID
}

// qualified is a name in a class, or at the top of the module for class 0.
type qualified struct {
	class lang.SymbolID
	name  string
}

// scope collects the symbols of a module or of one class.
type scope struct {
	table
	facts *lang.Facts
	class lang.SymbolID // zero for the module
	// overload is the symbol of the latest function, if that is marked @overload.
	overload lang.SymbolID
}

func addSymbols(facts *lang.Facts, module syntax.Node) table {
	t := table{map[syntax.Node]lang.SymbolID{}, map[qualified]lang.SymbolID{}}
	(&scope{table: t, facts: facts}).addAll(module)
	return t
}

func (s *scope) addAll(body syntax.Node) {
	declared := s.memberNames(body)
	for n := range ownStatements(body) {
		switch n.Kind() {
		case "function_definition":
			s.addFunction(n)
			s.addInstanceFields(n, declared)
		case "class_definition":
			if class := definition(n, classKind(n)); class.Name != "" {
				s.defined[n] = s.add(class)
				(&scope{table: s.table, facts: s.facts, class: s.defined[n]}).addAll(n.Field("body"))
			}
		case "type_alias_statement":
			s.addVariable(lastName(n.Field("left").Text()), lang.Type, n)
		default:
			for target, assignment := range assignments(n) {
				if name := target.Text(); target.Kind() == "identifier" && name != "__all__" && name != "_" && !inMainBlock(n) {
					s.addVariable(name, s.variableKind(name, assignment), n)
				}
			}
		}
	}
}

// memberNames returns what a class's body defines, so that assigning to one through self adds no field.
func (s *scope) memberNames(body syntax.Node) map[string]bool {
	if s.class == 0 {
		return nil
	}
	names := map[string]bool{}
	for n := range ownStatements(body) {
		names[n.Field("name").Text()] = true
		for target := range assignments(n) {
			names[target.Text()] = true
		}
	}
	return names
}

func (s *scope) add(symbol lang.Symbol) lang.SymbolID {
	symbol.Parent = s.class
	id := s.facts.Add(symbol)
	if key := (qualified{s.class, symbol.Name}); s.named[key] == 0 {
		s.named[key] = id
	}
	return id
}

// addFunction gives a run of overloads and their implementation one symbol.
func (s *scope) addFunction(n syntax.Node) {
	function := definition(n, lang.Function)
	if function.Name == "" {
		return
	}
	if s.class != 0 {
		function.Kind = lang.Method
	}
	id := s.overload
	if id != 0 && s.facts.Symbol(id).Name == function.Name {
		function.Line, function.Parent = s.facts.Symbol(id).Line, s.class
		*s.facts.Symbol(id) = function
	} else {
		id = s.add(function)
	}
	s.defined[n] = id
	if s.overload = 0; decorated(n, "overload") {
		s.overload = id
	}
}

func (s *scope) addInstanceFields(method syntax.Node, declared map[string]bool) {
	if s.class == 0 || decorated(method, "staticmethod") {
		return
	}
	self := method.Field("parameters").Nth(0)
	if self.Kind() == "typed_parameter" {
		self = self.Nth(0)
	}
	for n := range ownStatements(method.Field("body")) {
		for target := range assignments(n) {
			name := target.Field("attribute").Text()
			if target.Field("object").Text() == self.Text() && !declared[name] {
				s.addVariable(name, lang.Field, n)
			}
		}
	}
}

// addVariable records the first assignment to a name.
func (s *scope) addVariable(name string, kind lang.Kind, statement syntax.Node) {
	if name == "" || s.named[qualified{s.class, name}] != 0 {
		return
	}
	s.add(lang.Symbol{
		Name: name, Kind: kind, Line: statement.Line(), EndLine: statement.EndLine(),
		Signature: variableSignature(statement.Text()), Doc: variableDoc(statement),
	})
}

// variableSignature keeps only the first line of a long value.
func variableSignature(statement string) string {
	if first, _, more := strings.Cut(statement, "\n"); more {
		statement = first + " …"
	}
	return lang.Signature(statement)
}

func (s *scope) variableKind(name string, assignment syntax.Node) lang.Kind {
	annotation := lastName(assignment.Field("type").Text())
	maker := lastName(assignment.Field("right").Field("function").Text())
	switch {
	case annotation == "TypeAlias" || maker == "NewType" || maker == "TypeVar" || maker == "ParamSpec":
		return lang.Type
	case annotation == "Final" || name == strings.ToUpper(name) && name != strings.ToLower(name):
		return lang.Constant
	case s.class != 0:
		return lang.Field
	}
	return lang.Variable
}

// definition describes a function or class. Its lines include its decorators,
// and its signature those that take no arguments, such as @property.
func definition(n syntax.Node, kind lang.Kind) lang.Symbol {
	whole, signature := n, ""
	if n.Parent().Kind() == "decorated_definition" {
		whole = n.Parent()
	}
	for decorator := range decorators(n) {
		if decorator.Kind() != "call" {
			signature += "@" + decorator.Text() + " "
		}
	}
	return lang.Symbol{
		Name: n.Field("name").Text(), Kind: kind, Line: whole.Line(), EndLine: whole.EndLine(),
		Signature: lang.Signature(signature + head(n)), Doc: docstring(n.Field("body").Nth(0)),
	}
}

func classKind(class syntax.Node) lang.Kind {
	for base := range class.Field("superclasses").Named() {
		switch lastName(base.Text()) {
		case "Enum", "IntEnum", "StrEnum", "Flag", "IntFlag":
			return lang.Enum
		case "Protocol":
			return lang.Interface
		}
	}
	return lang.Class
}
