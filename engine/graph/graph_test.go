package graph

// Each archive in testdata is a repository and, as want/map, its whole map, which
// `go test -update` rewrites. The section "empty files" lists paths that need no content.

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"corbel/engine/git/gittest"
	"corbel/engine/index"
	"corbel/engine/index/indextest"
)

var update = flag.Bool("update", false, "rewrite the want/map sections of the archives")

func TestLayouts(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no archive in testdata: %v", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			check(t, err)
			repo, want := gittest.New(t, ""), &archive.Files[len(archive.Files)-1]
			for _, file := range archive.Files[:len(archive.Files)-1] {
				if file.Name != "empty files" {
					repo.Write(file.Name, string(file.Data))
					continue
				}
				for _, name := range strings.Fields(string(file.Data)) {
					repo.Write(name, "")
				}
			}
			s := indextest.Snapshot(t, repo.Repo)
			checkInvariants(t, s)
			if got := render(s, Of(s)); *update {
				want.Data = []byte(got)
				check(t, os.WriteFile(name, txtar.Format(archive), 0o644))
			} else if diff := cmp.Diff(string(want.Data), got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// render shows every node under the root with its purpose and what it owns, and then the edges of the top level.
func render(s *index.Snapshot, m *Map) string {
	var out strings.Builder
	for _, n := range m.Nodes() {
		indent := strings.Repeat("    ", max(len(n.Trail())-2, 0))
		if fmt.Fprint(&out, indent, n.ID); n != m.Root {
			fmt.Fprintf(&out, " (%s)", n.Name)
		}
		if p := n.Purpose(s); p.Source != "" {
			fmt.Fprintf(&out, ": %s [%s]", p.Text, p.Source)
		}
		for _, id := range slices.Concat(n.Files, n.Tests) {
			if id == slices.Concat(n.Files, n.Tests)[0] {
				fmt.Fprintf(&out, "\n%s  =", indent)
			}
			fmt.Fprint(&out, " ", strings.TrimPrefix(s.Files[id].Path, n.Dir+"/"))
		}
		out.WriteString("\n")
	}
	for _, edge := range m.Edges(m.Root) {
		fmt.Fprintf(&out, "%s -> %s %d\n", edge.From.ID, edge.To.ID, edge.Count())
	}
	return out.String()
}

func TestFirstSentence(t *testing.T) {
	for readme, want := range map[string]string{
		"# Shop\n\nSells *useful* things online. It is fast.":                                "Sells useful things online.",
		"# Shop\n[![CI](a.svg)](b) [![Go](c.svg)](d)\n\nSells [things](x.md) to the public.": "Sells things to the public.",
		"---\ntitle: Shop of many things\n---\nSells things to the public.":                  "Sells things to the public.",
		"<h1>Shop</h1>\n<p align=center>Sells things &amp; more online.</p>":                 "Sells things & more online.",
		"# Shop\n## Overview\nSells things to the public.":                                   "Sells things to the public.",
		"Shop\n====\n\n.. image:: logo.png and more words\n\nSells things to the public.":    "Sells things to the public.",
		"# Shop\n## Install\nRun the installer twice.":                                       "",
		"# Shop\nTODO: say what this thing is for.":                                          "",
		"# Shop\nThe commands are as follows:\n":                                             "",
	} {
		if got := firstSentence(readme); got != want {
			t.Errorf("firstSentence(%q) = %q, want %q", readme, got, want)
		}
	}
}

func TestAwkwardNames(t *testing.T) {
	repo := gittest.New(t, "")
	long := strings.Repeat("long-name/", 15)
	for _, dir := range []string{"a-b", "A.b", "a b", "root", "größe", "数量", "x/a--core", "x/b", long + "one", long + "two"} {
		repo.Write(dir+"/main.py", "")
	}
	s := indextest.Snapshot(t, repo.Repo)
	checkInvariants(t, s)
	for id, dir := range map[string]string{"a-b": "a-b", RootID: ".", "x.a-core": "x/a--core"} {
		if n := Of(s).Node(id); n == nil || n.Dir != dir {
			t.Errorf("%s is %+v, want the node of %s", id, n, dir)
		}
	}
}

// TestWideLevels has names with nothing in common, and no imports to go by.
func TestWideLevels(t *testing.T) {
	repo := gittest.New(t, "")
	for i := range 300 {
		name := string([]byte{byte('a' + i%26), byte('a' + i/26), 'q'})
		repo.Write("folders/"+name+"/main.py", "")
		repo.Write("files/"+name+".py", "")
	}
	s := indextest.Snapshot(t, repo.Repo)
	checkInvariants(t, s)
	for _, n := range Of(s).Nodes() {
		if len(n.Files) > 2*maxLeaf {
			t.Errorf("%s owns %d files", n.ID, len(n.Files))
		}
	}
}
