package rust

import (
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

func (e *extractor) addImport(s spec, line int32, flags lang.ImportFlags) int {
	e.facts.Imports = append(e.facts.Imports, lang.Import{Spec: s.String(), Line: line, Flags: flags})
	return len(e.facts.Imports) - 1
}

func reexport(item syntax.Node) lang.ImportFlags {
	if public(item) {
		return lang.Reexport
	}
	return 0
}

// useTree adds an import for each leaf under n.
func (e *extractor) useTree(n syntax.Node, prefix string, flags lang.ImportFlags) {
	switch n.Kind() {
	case "scoped_use_list":
		if prefix = joinPath(prefix, pathText(n.Field("path"))); prefix == "" {
			prefix = "::"
		}
		e.useTree(n.Field("list"), prefix, flags)
	case "use_list":
		for item := range n.Named() {
			e.useTree(item, prefix, flags)
		}
	case "use_wildcard":
		e.use(spec{path: joinPath(joinPath(prefix, pathText(n.Nth(0))), "*")}, n, flags)
	case "use_as_clause":
		e.use(spec{path: joinPath(prefix, pathText(n.Field("path"))), alias: identifier(n.Field("alias"))}, n, flags)
	case "identifier", "scoped_identifier", "self", "super", "crate":
		e.use(spec{path: joinPath(prefix, pathText(n))}, n, flags)
	}
}

// pathText spells a path without its spacing and comments.
func pathText(n syntax.Node) string {
	if n.Kind() != "scoped_identifier" {
		return identifier(n)
	}
	return pathText(n.Field("path")) + "::" + identifier(n.Field("name"))
}

// use adds one leaf, and binds its name in the file, the inline module or the block that it is in.
func (e *extractor) use(s spec, at syntax.Node, flags lang.ImportFlags) {
	s.path, s.scope = strings.TrimSuffix(s.path, "::self"), e.module.scope
	name := s.binds()
	if e.inBlock {
		s.path, s.scope = e.expand(s.path), joinPath(s.scope, blockScope)
	}
	i := e.addImport(s, e.line(at), flags)
	binding := lang.Binding{Name: lastSegment(s.path), As: name}
	switch {
	case name == "_" || name == "":
		return
	case name == "*":
		binding.As = ""
		// The linker looks in the modules around an inline one anyway.
		if e.module.symbol != 0 && (s.path != "super::*" || flags != 0) {
			module := e.facts.Symbol(e.module.symbol)
			module.Type = e.Either(module.Type, e.Import(i, ""))
		}
	case e.inBlock:
		e.Bind(name, e.Import(i, name))
	case e.module.symbol != 0:
		module := e.facts.Symbol(e.module.symbol)
		module.Type = e.Field(name, e.Import(i, name), module.Type)
	}
	// A new name is listed wherever it is given, so that a search for references knows of it.
	if e.module.symbol == 0 && (!e.inBlock || name == "*") || s.alias != "" && s.alias != "Result" && s.alias != "Error" {
		e.facts.Imports[i].Names = []lang.Binding{binding}
	}
}

// expand rewrites a path that starts with a name which a block has imported.
func (e *extractor) expand(path string) string {
	head, rest, _ := strings.Cut(path, "::")
	if local, _ := e.Local(head); e.isImport(local, head) {
		return joinPath(parseSpec(e.facts.Imports[e.facts.Body.Exprs[local-1].X].Spec).path, rest)
	}
	return path
}

// isImport tells a local that a use declaration made from a variable.
func (e *extractor) isImport(local lang.ExprID, name string) bool {
	return local != lang.Unknown && e.facts.Body.Exprs[local-1].Op == lang.OpImport && e.facts.Body.Exprs[local-1].Name == name
}

// writtenOut returns what a path in code stands for. Only the resolver can follow one through modules.
func (e *extractor) writtenOut(path string, line int32) (expr lang.ExprID, index int) {
	s := spec{path: path, scope: e.module.scope}
	key := s.String()
	index, ok := e.written[key]
	if !ok {
		index = e.addImport(s, line, lang.Qualified)
		e.written[key] = index
	}
	return e.Import(index, strings.TrimSuffix(lastSegment(path), "!")), index
}

func (e *extractor) externCrate(n syntax.Node) {
	s := spec{form: externCrate, path: identifier(n.Field("name")), alias: identifier(n.Field("alias")), scope: e.module.scope}
	if s.path != "" {
		e.addImport(s, e.line(n), reexport(n))
	}
}

func (e *extractor) mod(n syntax.Node) {
	name, body := identifier(n.Field("name")), n.Field("body")
	paths, conditional := e.pathAttributes(n)
	if !body.OK() {
		s := spec{form: modFile, path: name, scope: e.module.scope}
		for _, s.at = range paths {
			e.addImport(s, e.line(n), lang.Declares)
		}
		if s.at = e.module.dir; len(paths) == 0 {
			e.addImport(s, e.line(n), lang.Declares)
		} else if conditional {
			e.addImport(s, e.line(n), lang.Implicit|lang.Declares)
		}
		return
	}
	if e.inBlock {
		e.block(body)
		return
	}
	outer, id := e.module, e.declare(n, lang.Module, name, body)
	if id == 0 {
		return
	}
	if s := e.facts.Symbol(id); s.Doc == "" {
		s.Doc = lang.Doc(innerDoc(body))
	}
	e.module, e.From = inline{id, joinPath(outer.scope, name), outer.dir + name + "/"}, id
	if len(paths) > 0 {
		e.module.dir = paths[0] + "/"
	}
	e.items(body)
	e.module, e.From = outer, outer.symbol
}

// pathAttributes returns the places that #[path] gives for a module, and whether all are under cfg_attr.
func (e *extractor) pathAttributes(item syntax.Node) (paths []string, conditional bool) {
	conditional = true
	for n := item.Previous(); n.IsComment() || n.Kind() == "attribute_item"; n = n.Previous() {
		for token := range n.Descendants() {
			if token.Text() != "path" || token.Next().Text() != "=" {
				continue
			}
			if at := token.Next().Next().Child("string_content").Text(); at != "" {
				if e.module.dir == "" {
					at = "./" + strings.TrimPrefix(at, "./")
				}
				paths = append([]string{e.module.dir + at}, paths...)
				conditional = conditional && token.Parent().Kind() != "attribute"
			}
		}
	}
	return paths, conditional
}
