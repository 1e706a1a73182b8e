// Package jvm reads Java and Kotlin, which import one another, and resolves
// their names through Maven's and Gradle's modules.
package jvm

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
)

// Language is Java and Kotlin.
type Language struct{}

// Name implements lang.Language.
func (Language) Name() string { return "jvm" }

// Extensions implements lang.Language.
func (Language) Extensions() []string { return []string{".java", ".kt"} }

// Scoping implements lang.Scoped. It has no Namespace: the resolver finds a package's other files.
func (Language) Scoping() lang.Scoping {
	return lang.Scoping{ImplicitSelf: true, MethodsApart: true, Synonyms: accessors, Prelude: prelude}
}

// accessors pairs a property with its getter and setter, as each language sees the other's.
func accessors(name string) []string {
	for _, prefix := range []string{"get", "set"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && nominal.Capitalised(rest) {
			first, size := utf8.DecodeRuneInString(rest)
			return []string{string(unicode.ToLower(first)) + rest[size:]}
		}
	}
	if nominal.Capitalised(name) {
		return nil
	}
	return []string{"get" + nominal.Capitalise(name), "set" + nominal.Capitalise(name)}
}

// Extract implements lang.Language.
func (Language) Extract(ext, src string) (*lang.Facts, error) {
	if ext == ".kt" {
		return extractKotlin(src)
	}
	return extractJava(src)
}

// NewResolver implements lang.Language.
func (Language) NewResolver(tree lang.Tree) lang.Resolver { return newResolver(tree) }
