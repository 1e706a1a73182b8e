package template

import (
	"path"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"corbel/engine/plan"
)

// TestRecordsAreSound covers what Ops takes on trust.
func TestRecordsAreSound(t *testing.T) {
	for _, name := range Names() {
		raw, err := archives.ReadFile(name + extension)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range txtar.Parse(raw).Files {
			node := &plan.Node{}
			record := map[string]plan.Record{"nodes": node, "rules": &plan.Rule{}}[path.Dir(file.Name)]
			plan.Parse(file.Name, file.Data, record)
			if h := record.Head(); h.Faults != nil || h.Warnings != nil || h.Title == "" || h.Text == "" || node.Scope != nil && node.Criteria == nil {
				t.Errorf("%s: %s needs a title, a text, criteria for its code, and no mistakes: %v %v", name, file.Name, h.Faults, h.Warnings)
			}
		}
	}
}

func TestFolder(t *testing.T) {
	for folder, want := range map[string]string{"": `"web/"`, "./apps/shop/": `"apps/shop/web/"`, "../x": "", "/x": "", "a*": "", `a\b`: ""} {
		_, ops, err := Ops("Web App", folder)
		if (err != nil) != (want == "") || err == nil && !strings.Contains(string(ops[1].Fields), want) {
			t.Errorf("%q gives %v, %v", folder, ops, err)
		}
	}
}
