package jvm_test

import (
	"testing"

	"corbel/engine/lang/jvm"
	"corbel/engine/lang/langtest"
)

func TestArchives(t *testing.T) { langtest.Run(t, jvm.Language{}) }

// FuzzArchives covers both extractors, and the readers of Maven's and Gradle's files.
func FuzzArchives(f *testing.F) { langtest.Fuzz(f, jvm.Language{}) }

func BenchmarkExtract(b *testing.B) { langtest.Benchmark(b, jvm.Language{}) }
