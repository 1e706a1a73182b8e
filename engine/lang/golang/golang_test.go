package golang

import (
	"testing"

	"corbel/engine/lang/langtest"
)

func TestArchives(t *testing.T) { langtest.Run(t, Language{}) }

func FuzzArchives(f *testing.F) { langtest.Fuzz(f, Language{}) }

func BenchmarkExtract(b *testing.B) { langtest.Benchmark(b, Language{}) }
