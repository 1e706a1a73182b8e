package rust

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"corbel/engine/lang/langtest"
)

func TestArchives(t *testing.T) { langtest.Run(t, Language{}) }

func FuzzArchives(f *testing.F) { langtest.Fuzz(f, Language{}) }

func BenchmarkExtract(b *testing.B) {
	archive, err := txtar.ParseFile("testdata/calls.txtar")
	if err != nil {
		b.Fatal(err)
	}
	var src string
	for _, file := range archive.Files {
		if strings.HasSuffix(file.Name, ".rs") {
			src += string(file.Data)
		}
	}
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		if _, err := (Language{}).Extract(".rs", src); err != nil {
			b.Fatal(err)
		}
	}
}
