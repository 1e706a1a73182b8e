package inventory_test

// Each file in testdata is a txtar archive: a repository, and then sections named
// "> VIEW" that hold what a view of it gives. Run with -update to rewrite those.

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"corbel/engine/git/gittest"
	"corbel/engine/index"
	"corbel/engine/index/indextest"
	"corbel/engine/inventory"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func render(t testing.TB, s *index.Snapshot, view string) string {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	switch words := strings.Fields(view); words[0] {
	case "tests":
		var tests []index.ID
		for id, f := range s.Files {
			if f.Role == index.Test {
				tests = append(tests, index.ID(id))
			}
		}
		for _, c := range inventory.TestCommands(s, tests) {
			line("%s  # %s%s", c, c.Evidence, mark(c.Whole, " whole"))
		}
	case "projects":
		for _, p := range inventory.Projects(s) {
			line("%s", strings.TrimSpace(fmt.Sprint(p.Ecosystem, " ", p.Name, " ", p.Manifests, mark(p.Members != nil, fmt.Sprint(" members ", p.Members)), mark(p.Workspace != "", " in "+p.Workspace))))
		}
	case "commands":
		for _, c := range inventory.Commands(s) {
			line("%s: %s  # %s", c.Purpose, c, c.Evidence)
		}
	case "entries":
		for _, e := range inventory.EntryPoints(s) {
			line("%s %s %s", e.Kind, e.Name, e.Place)
		}
	case "dependencies":
		for _, d := range inventory.Dependencies(s) {
			line("%s %s %v %s%s%s", d.Ecosystem, d.Name, d.Versions, d.Place, mark(d.Dev, " dev"), mark(d.Importers > 0, fmt.Sprint(" imported ", d.Importers)))
		}
	case "technologies":
		frameworks, stores := inventory.Technologies(s)
		for i, tech := range append(frameworks, stores...) {
			line("%s%s: %s %s", mark(i >= len(frameworks), "store "), tech.Name, tech.Through, tech.Place)
		}
	case "services":
		for _, c := range inventory.Services(s) {
			line("%s %s image=%s file=%s ports=%v needs=%v command=%q", c.Name, c.Place, c.Image, c.Dockerfile, c.Ports, c.Needs, c.Command)
		}
	case "problems":
		for _, p := range inventory.Problems(s) {
			line("%s: %s", p.Path, p.Reason)
		}
	default:
		t.Fatalf("no view %q", view)
	}
	return out.String()
}

func mark(set bool, text string) string {
	if set {
		return text
	}
	return ""
}

func archives(t testing.TB) map[string]*txtar.Archive {
	names, _ := filepath.Glob("testdata/*.txtar")
	found := map[string]*txtar.Archive{}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		found[name] = archive
	}
	return found
}

func repository(t testing.TB, archive *txtar.Archive, save func(string) string) gittest.Repo {
	repo := gittest.New(t, "")
	for _, file := range archive.Files {
		if !strings.HasPrefix(file.Name, "> ") {
			repo.Write(file.Name, save(string(file.Data)))
		}
	}
	return repo
}

func TestGolden(t *testing.T) {
	for name, archive := range archives(t) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			clean := func(text string) string { return text }
			windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
			for pass, save := range []func(string) string{clean, windows} {
				s := indextest.Snapshot(t, repository(t, archive, save).Repo)
				for i, file := range archive.Files {
					view, ok := strings.CutPrefix(file.Name, "> ")
					if !ok {
						continue
					}
					if got := render(t, s, view); *update && pass == 0 {
						archive.Files[i].Data = []byte(got)
					} else if diff := cmp.Diff(string(file.Data), got); diff != "" {
						t.Errorf("%s, pass %d (-want +got):\n%s", view, pass, diff)
					}
				}
			}
			if *update {
				if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}
