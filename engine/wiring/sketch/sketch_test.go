package sketch_test

import (
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"corbel/engine/wiring/sketch"
)

// FuzzRead checks the shapes that an evaluator relies on.
func FuzzRead(f *testing.F) {
	names, _ := filepath.Glob("../testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if sketch.Reads(file.Name) {
				f.Add(path.Ext(file.Name), string(file.Data))
			}
		}
	}
	f.Fuzz(func(t *testing.T, ext, source string) {
		var check func([]*sketch.Node)
		check = func(nodes []*sketch.Node) {
			for _, n := range nodes {
				if n == nil {
					continue
				}
				switch {
				case (n.Op == sketch.Func || n.Op == sketch.Class) != (n.Head != nil):
					t.Fatalf("wrong head: %+v", n)
				case (n.Op == sketch.Call || n.Op == sketch.Fill) && len(n.Parts) == 0:
					t.Fatalf("no first part: %+v", n)
				case int(n.Line) > strings.Count(source, "\n")+1:
					t.Fatalf("past the last line: %+v", n)
				case n.Head != nil:
					check(n.Params)
					check(n.Decorators)
				}
				for _, part := range n.Parts {
					if n.Op == sketch.Table && part == nil {
						t.Fatalf("an entry with no key: %+v", n)
					}
				}
				check(n.Parts)
			}
		}
		check(sketch.Read("file"+ext, source))
	})
}
