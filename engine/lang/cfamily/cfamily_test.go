package cfamily

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"corbel/engine/lang/langtest"
)

func TestArchives(t *testing.T) { langtest.Run(t, Language{}) }

func FuzzArchives(f *testing.F) { langtest.Fuzz(f, Language{}) }

func BenchmarkExtract(b *testing.B) {
	for _, kind := range []struct{ archive, ext string }{{"c-calls", ".c"}, {"cpp-calls", ".cc"}} {
		archive, err := txtar.ParseFile("testdata/" + kind.archive + ".txtar")
		if err != nil {
			b.Fatal(err)
		}
		var src string
		for _, file := range archive.Files {
			if !strings.HasPrefix(file.Name, "want/") {
				src += string(file.Data)
			}
		}
		b.Run(kind.archive, func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				if _, err := (Language{}).Extract(kind.ext, src); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
