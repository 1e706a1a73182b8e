package csharp_test

import (
	"testing"

	"corbel/engine/lang/csharp"
	"corbel/engine/lang/langtest"
)

func TestArchives(t *testing.T) { langtest.Run(t, csharp.Language{}) }

// FuzzCSharp covers the extractor and the reader of MSBuild's files.
func FuzzCSharp(f *testing.F) { langtest.Fuzz(f, csharp.Language{}) }

func BenchmarkExtract(b *testing.B) { langtest.Extract(b, csharp.Language{}) }
