package ruby_test

import (
	"testing"

	"corbel/engine/lang/langtest"
	"corbel/engine/lang/ruby"
)

func TestArchives(t *testing.T) { langtest.Run(t, ruby.Language{}) }

// FuzzArchives covers the extractor, and the readers of gemspecs, Gemfiles and locks.
func FuzzArchives(f *testing.F) { langtest.Fuzz(f, ruby.Language{}) }

func BenchmarkExtract(b *testing.B) { langtest.Benchmark(b, ruby.Language{}) }
