package langtest

import (
	"fmt"
	"strings"

	"corbel/engine/lang"
)

var flagNames = []string{"type-only", "dynamic", "re-export", "commonjs", "implicit", "qualified"}

func (r *Repo) imports() string {
	var out strings.Builder
	for _, name := range r.paths {
		for i, to := range r.resolved[name] {
			imp := r.facts[name].Imports[i]
			fmt.Fprintf(&out, "%s:%d %s", name, imp.Line, imp.Spec)
			for _, binding := range imp.Names {
				fmt.Fprintf(&out, " {%s:%s}", binding.Name, binding.As)
			}
			for bit, flag := range flagNames {
				if imp.Flags&(1<<bit) != 0 {
					fmt.Fprintf(&out, " (%s)", flag)
				}
			}
			fmt.Fprintf(&out, " -> %s\n", outcome(to))
		}
	}
	for _, p := range r.resolver.Packages() {
		fmt.Fprintf(&out, "package %s in %s %q\n", p.Name, p.Manifest, p.Description)
	}
	for _, p := range r.resolver.Problems() {
		fmt.Fprintf(&out, "problem %s: %s\n", p.Path, p.Reason)
	}
	return out.String()
}

func outcome(to lang.Resolution) string {
	switch to.Status {
	case lang.ToFile:
		return strings.TrimSpace(to.Target + " " + to.Symbol)
	case lang.ToDir:
		return to.Target + "/"
	case lang.Standard:
		return "standard " + to.Target
	case lang.External:
		return "external " + to.Target
	case lang.Nowhere:
		return "nowhere"
	default:
		return "unresolved: " + to.Reason
	}
}

func (r *Repo) symbols() string {
	var out strings.Builder
	optional := func(label, text string) {
		if text != "" {
			fmt.Fprintf(&out, " %s=%q", label, text)
		}
	}
	for _, name := range r.paths {
		facts := r.facts[name]
		if facts == nil {
			continue
		}
		out.WriteString(name)
		optional("package", facts.Package)
		optional("doc", facts.Doc)
		optional("gap", facts.Gap)
		for i, s := range facts.Symbols {
			visibility := "private"
			if s.Exported {
				visibility = "exported"
			}
			fmt.Fprintf(&out, "\n  %d-%d %s %s %s: %s", s.Line, s.EndLine, visibility, s.Kind, facts.QualifiedName(lang.SymbolID(i+1)), s.Signature)
			optional("doc", s.Doc)
		}
		out.WriteString("\n")
	}
	return out.String()
}
