package csharp_test

import (
	"testing"

	"corbel/engine/lang/csharp"
	"corbel/engine/lang/langtest"
)

func TestArchives(t *testing.T) { langtest.Run(t, csharp.Language{}) }

// FuzzArchives covers the extractor and the reader of MSBuild's files.
func FuzzArchives(f *testing.F) { langtest.Fuzz(f, csharp.Language{}) }

func BenchmarkExtract(b *testing.B) { langtest.Benchmark(b, csharp.Language{}) }
