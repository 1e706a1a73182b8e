package php_test

import (
	"testing"

	"corbel/engine/lang/langtest"
	"corbel/engine/lang/php"
)

func TestArchives(t *testing.T) { langtest.Run(t, php.Language{}) }

// FuzzArchives covers sources, composer.json and composer.lock.
func FuzzArchives(f *testing.F) { langtest.Fuzz(f, php.Language{}) }

func BenchmarkExtract(b *testing.B) { langtest.Benchmark(b, php.Language{}) }
