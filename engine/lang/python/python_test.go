package python_test

import (
	"testing"

	"corbel/engine/lang/langtest"
	"corbel/engine/lang/python"
)

func TestArchives(t *testing.T) { langtest.Run(t, python.Language{}) }

func FuzzArchives(f *testing.F) { langtest.Fuzz(f, python.Language{}) }

func BenchmarkExtract(b *testing.B) { langtest.Benchmark(b, python.Language{}) }
