package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
	"corbel/engine/slash"
)

// fixtureMark starts the name that a pytest fixture is exported under, which no code can spell.
const fixtureMark = "@"

// fixtureFiles returns the files in which pytest looks for a fixture of a test in file.
func fixtureFiles(file, name string) []string {
	if !strings.HasPrefix(name, fixtureMark) {
		return nil
	}
	files := []string{file}
	for dir := range slash.Above(file) {
		files = append(files, path.Join(dir, "conftest.py"))
	}
	return files
}

// plugins returns the modules that an assignment to pytest_plugins loads, with all their fixtures.
func plugins(assignment syntax.Node) (found []lang.Import) {
	specs, _ := literals(assignment.Field("right"))
	if only, ok := literal(assignment.Field("right")); ok {
		specs = []string{only}
	}
	for _, spec := range specs {
		if isDottedName(spec) {
			found = append(found, lang.Import{Spec: spec, Line: assignment.Line(), Flags: lang.Dynamic, Names: []lang.Binding{{Name: "*"}}})
		}
	}
	return found
}

// fixtureName returns the name that tests ask for a function by, or "" if it is no fixture.
func fixtureName(function syntax.Node) string {
	for decorator := range decorators(function) {
		if lastName(cmp.Or(decorator.Field("function"), decorator).Text()) == "fixture" {
			name, _ := literal(argument(decorator, -1, "name"))
			return cmp.Or(name, function.Field("name").Text())
		}
	}
	return ""
}

func takesFixtures(function syntax.Node) bool {
	return strings.HasPrefix(function.Field("name").Text(), "test") || fixtureName(function) != ""
}

func (w *walker) offerFixture(function syntax.Node, id lang.SymbolID) {
	if name := fixtureName(function); name != "" && w.class.id == 0 {
		w.facts.Exports = append(w.facts.Exports, lang.Binding{Name: w.facts.Symbol(id).Name, As: fixtureMark + name})
	}
}

// fixture records that running function calls the fixture that a parameter names, and returns its value.
func (w *walker) fixture(function, parameter syntax.Node) lang.ExprID {
	name := parameter.Text()
	if name == fixtureName(function) || parametrized(function, name) {
		return lang.Unknown
	}
	fixture := w.NameIn(0, fixtureMark+name)
	if own := w.named[qualified{w.class.id, name}]; w.class.id != 0 && own != 0 && w.facts.Symbol(own).Kind == lang.Method {
		fixture = w.Symbol(own)
	}
	w.Ref(lang.Calls, fixture, parameter.Line())
	return w.Either(w.Call(fixture), w.Anything()) // a fixture from elsewhere may be the project's too
}

func parametrized(function syntax.Node, name string) bool {
	for decorator := range decorators(function) {
		if lastName(decorator.Field("function").Text()) == "parametrize" {
			names := strings.FieldsFunc(argument(decorator, 0, "argnames").Text(), func(r rune) bool { return strings.ContainsRune(`"'[](), `+"\n", r) })
			if slices.Contains(names, name) {
				return true
			}
		}
	}
	return false
}
