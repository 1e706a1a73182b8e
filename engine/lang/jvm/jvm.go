// Package jvm reads Java and Kotlin, which import one another, and resolves
// their names through Maven's and Gradle's modules.
package jvm

import (
	"corbel/engine/lang"
)

// Language is Java and Kotlin.
type Language struct{}

// Name implements lang.Language.
func (Language) Name() string { return "jvm" }

// Extensions implements lang.Language.
func (Language) Extensions() []string { return []string{".java"} }

// Scoping implements lang.Scoped. It has no Namespace: the resolver finds a package's other files.
func (Language) Scoping() lang.Scoping {
	return lang.Scoping{ImplicitSelf: true, MethodsApart: true, Prelude: prelude}
}

// Extract implements lang.Language.
func (Language) Extract(ext, src string) (*lang.Facts, error) {
	return extractJava(src)
}

// NewResolver implements lang.Language.
func (Language) NewResolver(tree lang.Tree) lang.Resolver { return newResolver(tree) }
