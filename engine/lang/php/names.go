package php

import (
	"cmp"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// An alias is a name that a use clause binds.
type alias struct {
	index int // in Facts.Imports
	// asName and asPrefix say how the file has used it.
	asName, asPrefix bool
}

// keyOf folds the case of a name, as PHP does for all but a constant's last part.
func keyOf(sort, name string) string {
	if sort == aConstant {
		last := lastPart(name)
		return sort + strings.ToLower(strings.TrimSuffix(name, last)) + last
	}
	return sort + strings.ToLower(name)
}

func lastPart(name string) string { return name[strings.LastIndexByte(name, '\\')+1:] }

func isName(n syntax.Node) bool {
	kind := n.Kind()
	return kind == "name" || kind == "qualified_name" || kind == "relative_name"
}

func (e *extractor) use(n syntax.Node) {
	prefix, clauses := "", n
	if group := n.Field("body"); group.OK() {
		prefix, clauses = n.Child("namespace_name").Text()+`\`, group
	}
	sort := n.Field("type").Text()
	for clause := range clauses.Named() {
		if clause.Kind() != "namespace_use_clause" || clause.Nth(0).Text() == "" {
			continue
		}
		own := cmp.Or(clause.Field("type").Text(), sort)
		if clauses == n { // in "use function a, b", the word holds for both
			sort = own
		}
		if own != "" {
			own = strings.ToLower(own) + " "
		}
		name := strings.TrimPrefix(prefix+clause.Nth(0).Text(), `\`)
		binding := lang.Binding{Name: lastPart(name), As: cmp.Or(clause.Field("alias").Text(), lastPart(name))}
		e.aliases[keyOf(own, binding.As)] = &alias{index: len(e.facts.Imports)}
		e.facts.Imports = append(e.facts.Imports, lang.Import{Spec: own + name, Line: clause.Line(), Names: []lang.Binding{binding}})
	}
}

// markPrefixes tells the resolver which of the namespace's clauses stand for a namespace, and not for a class of that name.
func (e *extractor) markPrefixes() {
	for _, a := range e.aliases {
		if a.asPrefix && !a.asName {
			e.facts.Imports[a.index].Spec += `\`
		}
	}
}

// mention returns the position of an import that no use clause spells.
func (e *extractor) mention(spec string, line int32) int {
	i, ok := e.imported[spec]
	if !ok {
		i, e.imported[spec] = len(e.facts.Imports), len(e.facts.Imports)
		e.facts.Imports = append(e.facts.Imports, lang.Import{Spec: spec, Line: line, Flags: lang.Implicit})
	}
	return i
}

// qualify returns the full name for a name that is not itself an alias.
func (e *extractor) qualify(name string) string {
	first, rest, qualified := strings.Cut(name, `\`)
	switch {
	case !qualified:
	case first == "":
		return rest
	case strings.EqualFold(first, "namespace"):
		return e.namespace + rest
	default:
		if a := e.aliases[keyOf(aClass, first)]; a != nil {
			a.asPrefix = true
			return e.facts.Imports[a.index].Spec + `\` + rest
		}
	}
	return e.namespace + name
}

// named returns what a class, function or constant name stands for, and records a reference to it.
func (e *extractor) named(kind lang.RefKind, sort string, n syntax.Node) lang.ExprID {
	name := n.Text()
	if own, ok := e.relative(name); ok && sort == aClass {
		if kind == lang.Calls {
			e.Ref(kind, own, n.Line())
		}
		return own
	}
	if name == "" || sort == aConstant && strings.HasPrefix(name, "__") {
		return e.Outside()
	}
	var index int
	if a := e.aliases[keyOf(sort, name)]; a != nil {
		index, a.asName = a.index, true
	} else if sort != aClass && e.namespace != "" && n.Kind() == "name" {
		index = e.mention(sort+"["+e.namespace+"]"+name, n.Line())
	} else {
		index = e.mention(sort+e.qualify(name), n.Line())
	}
	expr := e.Import(index, lastPart(name))
	e.Ref(kind, expr, n.Line())
	return expr
}

// relative gives the meaning of the names that depend on the class around them.
func (e *extractor) relative(name string) (lang.ExprID, bool) {
	switch {
	case strings.EqualFold(name, "self"), strings.EqualFold(name, "static"), name == "$this":
		return e.Symbol(e.class.id), true
	case strings.EqualFold(name, "parent"):
		return e.class.parent, true
	}
	return lang.Unknown, false
}

// typeOf walks a type in a signature.
func (e *extractor) typeOf(n syntax.Node) (all lang.ExprID) {
	switch text := strings.ToLower(n.Text()); {
	case text == "mixed" || text == "object":
		return lang.Unknown
	case text == "static":
		return e.OwnClass(e.Symbol(e.class.id))
	case text == "array" || text == "iterable":
		return e.listOf(lang.Unknown)
	case n.Kind() == "primitive_type" || n.Kind() == "bottom_type":
		return e.Outside()
	case isName(n):
		return e.named(lang.Uses, aClass, n)
	}
	for part := range n.Named() {
		if n.Kind() == "intersection_type" {
			all = e.Either(all, e.typeOf(part))
		} else {
			all = e.Union(all, e.typeOf(part))
		}
	}
	return all
}
