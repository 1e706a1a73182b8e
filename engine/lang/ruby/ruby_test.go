package ruby_test

import (
	"testing"

	"corbel/engine/lang/langtest"
	"corbel/engine/lang/ruby"
)

func TestArchives(t *testing.T) { langtest.Run(t, ruby.Language{}) }

// FuzzRuby covers the extractor, and the readers of gemspecs, Gemfiles and locks.
func FuzzRuby(f *testing.F) { langtest.Fuzz(f, ruby.Language{}) }

func BenchmarkExtract(b *testing.B) { langtest.Extract(b, ruby.Language{}) }
