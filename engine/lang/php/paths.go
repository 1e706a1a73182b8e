package php

import (
	"strconv"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// maxLevels is the most folders that one dirname may climb.
const maxLevels = 64

func (e *extractor) include(n syntax.Node) {
	e.children(n)
	if template, ok := pathOf(n.Nth(0)); ok && template != "" {
		imp := lang.Import{Spec: anInclude + template, Line: n.Line()}
		if e.From != e.module {
			imp.Flags = lang.Dynamic
		}
		e.facts.Imports = append(e.facts.Imports, imp)
	}
}

// define declares a constant, and passes its value to the resolver if it looks like a folder.
func (e *extractor) define(call syntax.Node) {
	name, ok := pathOf(argument(call, 0))
	if !ok || name == "" || strings.ContainsAny(name, "{ .\n") {
		return
	}
	e.declare(call, syntax.Node{}, name, lang.Constant)
	value, ok := pathOf(argument(call, 1))
	for _, ending := range []string{"DIR", "PATH", "ROOT", "INC", "DS"} {
		if ok && (strings.HasPrefix(value, "{") || strings.HasSuffix(name, ending)) {
			i := e.mention(aDefine+name+" "+value, call.Line())
			e.facts.Imports[i].Flags |= lang.Declares
			return
		}
	}
}

// pathOf spells a string that is made of literals and constants, with the constants in braces.
func pathOf(n syntax.Node) (string, bool) {
	switch n.Kind() {
	case "string", "encapsed_string":
		text := ""
		for part := range n.Named() {
			if part.Kind() != "string_content" && part.Text() != `\\` {
				return "", false
			}
			text += part.Text()
		}
		return strings.ReplaceAll(text, `\`, "/"), !strings.ContainsAny(text, "{}\n")
	case "name", "qualified_name":
		if name := lastPart(n.Text()); name != "DIRECTORY_SEPARATOR" {
			return "{" + name + "}", true
		}
		return "/", true
	case "parenthesized_expression":
		return pathOf(n.Nth(0))
	case "binary_expression":
		if n.Field("operator").Kind() == "." {
			left, ok := pathOf(n.Field("left"))
			right, also := pathOf(n.Field("right"))
			return left + right, ok && also
		}
	case "function_call_expression":
		inner, ok := pathOf(argument(n, 0))
		switch functionName(n) {
		case "realpath":
			return inner, ok
		case "dirname":
			levels := 1
			if count := argument(n, 1); count.OK() {
				levels, _ = strconv.Atoi(count.Text())
			}
			if ok && levels > 0 && levels <= maxLevels {
				return strings.Replace(inner+strings.Repeat("/..", levels), "{__FILE__}/..", "{__DIR__}", 1), true
			}
		}
	}
	return "", false
}
