package wiring_test

// Each file in testdata is a txtar archive: a repository, and then a section named
// "> wiring" with its routes, channels and their callers. Run with -update to rewrite that.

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
	"corbel/engine/wiring"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func render(s *index.Snapshot) string {
	var out strings.Builder
	at := func(site wiring.Site) string { return fmt.Sprintf("%s:%d", s.Files[site.File].Path, site.Line) }
	handler := func(h wiring.Handler) string {
		if !h.Found {
			return h.Name + " not found"
		}
		return strings.TrimSpace(h.Name + " " + at(h.Site))
	}
	callers := func(all []wiring.Caller) {
		for _, c := range all {
			fmt.Fprintf(&out, "    from %s%s\n", at(c.Site), map[bool]string{true: " guess"}[c.Guess])
		}
	}
	for i, r := range wiring.Routes(s).Routes {
		fmt.Fprintf(&out, "%s  %s %s -> %s\n", r, r.Framework, at(r.Site), handler(r.Handler))
		callers(wiring.Callers(s)[i])
	}
	for _, c := range wiring.Channels(s) {
		fmt.Fprintf(&out, "%s to %s\n", c.Name, c.To)
		for _, h := range c.Handlers {
			fmt.Fprintf(&out, "    -> %s\n", handler(h))
		}
		callers(c.Senders)
	}
	return out.String()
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

func sources(archive *txtar.Archive) []txtar.File { return archive.Files[:len(archive.Files)-1] }

func TestGolden(t *testing.T) {
	for name, archive := range archives(t) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			want := &archive.Files[len(archive.Files)-1]
			for pass, save := range []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer("\n", "\r\n")} {
				repo := gittest.New(t, "")
				for _, file := range sources(archive) {
					repo.Write(file.Name, strings.Repeat("\ufeff", pass)+save.Replace(string(file.Data)))
				}
				if got := render(indextest.Snapshot(t, repo.Repo)); *update && pass == 0 {
					want.Data = []byte(got)
					if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
						t.Fatal(err)
					}
				} else if diff := cmp.Diff(string(want.Data), got); diff != "" {
					t.Errorf("pass %d (-want +got):\n%s", pass, diff)
				}
			}
		})
	}
}

func TestAPrefixFindsRoutesWhoseStartIsUnknown(t *testing.T) {
	routes := []wiring.Route{{Method: "GET", Path: "…/v1/users/:id"}, {Method: "POST", Path: "…/v1/users"}, {Method: "GET", Path: "…/v1/cards"}}
	for prefix, want := range map[string][]int{"/v1": {0, 1, 2}, "…/v1/users": {0, 1}, "/api/v1/users": {0, 1}, "/api/v2": nil} {
		if diff := cmp.Diff(want, wiring.Match(routes, wiring.Any, prefix)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", prefix, diff)
		}
	}
}
