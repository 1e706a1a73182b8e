// Package csharp reads C#, and resolves its names through namespaces, using
// directives and the references between MSBuild projects.
package csharp

import (
	"path"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
)

// The forms of a mention's Spec, besides a type's dotted name. A generic name ends in <> or <,>.
const (
	// attributeMark comes before the name of an attribute, which may lack its ending.
	attributeMark = "@"
	// extensionMark comes before a name that is called on a receiver, in mentions and in declarations.
	extensionMark = "."
	// valueMark follows a name in an expression, which may be a member. It may be a type
	// only if the mark is followed by the member selected from it, or by anyMember.
	valueMark = "?"
	anyMember = "*"
)

const (
	// rootMark starts a name that is looked up from the root. It is also the Scope of a global using.
	rootMark = "global::"
	// indexer is the name of a type's indexers.
	indexer = "this[]"
)

// Language is C#.
type Language struct{}

// Name implements lang.Language.
func (Language) Name() string { return "csharp" }

// Extensions implements lang.Language.
func (Language) Extensions() []string { return []string{".cs"} }

// Scoping implements lang.Scoped.
func (Language) Scoping() lang.Scoping {
	return lang.Scoping{ImplicitSelf: true, Namespace: partsKey, Synonyms: shortAttribute, Prelude: prelude}
}

// partsKey joins only the files that have partial types. The resolver finds all
// else in a namespace, as it knows the projects.
func partsKey(file string, facts *lang.Facts) string {
	for i := range facts.Symbols {
		if s := &facts.Symbols[i]; s.Kind.IsType() && strings.Contains(s.Signature, "partial ") {
			if facts.Package == "" { // every project has its own Program
				return "/" + path.Dir(file)
			}
			return facts.Package
		}
	}
	return "/" + file
}

func shortAttribute(name string) []string {
	if short, ok := strings.CutSuffix(name, "Attribute"); ok && short != "" {
		return []string{short}
	}
	return nil
}

// Extract implements lang.Language.
func (Language) Extract(_, src string) (*lang.Facts, error) {
	tree, err := parse(src)
	if err != nil {
		return nil, err
	}
	c := &extractor{Writer: nominal.NewWriter(tree)}
	c.declareAll(tree.Root(), 0)
	c.Scope = ""
	c.block(tree.Root())
	return c.Facts, nil
}

// NewResolver implements lang.Language.
func (Language) NewResolver(tree lang.Tree) lang.Resolver { return newResolver(tree) }

type extractor struct {
	*nominal.Writer
	// partial is set inside a type that may have members in other files.
	partial bool
	// base is the base class of the type around the walk.
	base lang.ExprID
	// result is the type that the function around the walk returns.
	result lang.ExprID
}
