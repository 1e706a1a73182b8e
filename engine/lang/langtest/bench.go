package langtest

import (
	"path"
	"slices"
	"testing"

	"corbel/engine/lang"
)

// Benchmark measures extraction over the sources in the calling package's archives.
func Benchmark(b *testing.B, language lang.Language) {
	var exts, sources []string
	size := 0
	for _, name := range archives(b) {
		_, files := load(b, name)
		for file, text := range files {
			if ext := path.Ext(file); slices.Contains(language.Extensions(), ext) {
				exts, sources, size = append(exts, ext), append(sources, text), size+len(text)
			}
		}
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for i, src := range sources {
			if _, err := language.Extract(exts[i], src); err != nil {
				b.Fatal(err)
			}
		}
	}
}
