package index_test

import (
	"errors"
	"fmt"
	"os"
	"path"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"corbel/engine/git"
	"corbel/engine/git/gittest"
	"corbel/engine/index"
	"corbel/engine/store"
	"corbel/engine/xref"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, repo git.Repo, cache *store.Cache, watching bool) *index.Index {
	t.Helper()
	x, err := index.Open(repo, cache, watching)
	check(t, err)
	t.Cleanup(func() { check(t, x.Close()) })
	return x
}

func openCache(t *testing.T, dir string) *store.Cache {
	t.Helper()
	cache, err := store.OpenCache(dir, "test")
	check(t, err)
	return cache
}

func newCache(t *testing.T) *store.Cache {
	cache := openCache(t, t.TempDir())
	t.Cleanup(func() { check(t, cache.Close()) })
	return cache
}

func snapshot(t *testing.T, x *index.Index) *index.Snapshot {
	t.Helper()
	s, err := x.Snapshot(t.Context())
	check(t, err)
	return s
}

// indexOnce is what a command without a daemon does. The snapshot cannot read source.
func indexOnce(t *testing.T, repo git.Repo, cache *store.Cache) *index.Snapshot {
	t.Helper()
	x, err := index.Open(repo, cache, false)
	check(t, err)
	defer x.Close()
	return snapshot(t, x)
}

// bothWays runs a test on a committed repository, with the watcher and without.
func bothWays(t *testing.T, archive string, test func(*testing.T, gittest.Repo, *index.Index)) {
	t.Parallel()
	for name, watching := range map[string]bool{"watching": true, "comparing": false} {
		t.Run(name, func(t *testing.T) {
			repo := gittest.New(t, archive)
			repo.Commit("Start")
			x := open(t, repo.Repo, nil, watching)
			snapshot(t, x)
			test(t, repo, x)
			if watching && runtime.GOOS == "linux" && x.Unwatched() != "" {
				t.Errorf("the watcher was given up: %s", x.Unwatched())
			}
		})
	}
}

// expectFiles checks the index's paths, separated by spaces. A skipped file's ends in "!".
func expectFiles(t *testing.T, x *index.Index, want string) {
	t.Helper()
	var got []string
	for _, f := range snapshot(t, x).Files {
		if got = append(got, f.Path); f.Skipped != "" {
			got[len(got)-1] += "!"
		}
	}
	if strings.Join(got, " ") != want {
		t.Fatalf("the files are %q, want %q", strings.Join(got, " "), want)
	}
}

// describe lists all that a snapshot knows.
func describe(s *index.Snapshot) (lines []string) {
	add := func(subject string, value any) { lines = append(lines, fmt.Sprintf("%s: %+v", subject, value)) }
	for i, f := range s.Files {
		id, _ := s.ID(f.Path)
		add(f.Path, []any{id, f.Language, f.Role, f.Skipped, f.Parsed(), f.Hash(), f.Lines, s.IsDir(path.Dir(f.Path))})
		add(f.Path+" terms", fmt.Sprintf("%x %x", f.Words, f.Names))
		add(f.Path+" facts", *f.Facts)
		add(f.Path+" imports", s.Resolutions(id))
		add(f.Path+" importers", s.Importers(id))
		add(f.Path+" links", xref.Of(s).From(i))
	}
	add("packages", s.Packages())
	add("gaps", *s.Gaps())
	add("settings", s.Settings)
	return lines
}

func expectFresh(t *testing.T, s *index.Snapshot) {
	t.Helper()
	if diff := cmp.Diff(describe(indexOnce(t, s.Repo, nil)), describe(s)); diff != "" {
		t.Fatalf("the index differs from a fresh one (-fresh +got):\n%s", diff)
	}
}

const shop = `
-- go.mod --
module example.com/shop
-- main.go --
package main

import "example.com/shop/cart"

func main() { cart.Total() }
-- cart/cart.go --
package cart

func Total() {}
`

func TestSnapshotsNeverChange(t *testing.T) {
	bothWays(t, shop, func(t *testing.T, repo gittest.Repo, x *index.Index) {
		before := snapshot(t, x)
		want := describe(before)
		repo.Write("main.go", "package main\n")
		snapshot(t, x)
		repo.Remove("cart")
		expectFresh(t, snapshot(t, x))
		if diff := cmp.Diff(want, describe(before)); diff != "" {
			t.Errorf("an earlier snapshot changed:\n%s", diff)
		}
		if _, err := before.Source(before.File("main.go")); !errors.Is(err, index.ErrChanged) {
			t.Errorf("reading a file that has changed gives %v", err)
		}
	})
}

func TestWorkIsKeptWhileItHolds(t *testing.T) {
	bothWays(t, shop, func(t *testing.T, repo gittest.Repo, x *index.Index) {
		shapes := 0
		shape := index.PerShape(func(*index.Snapshot) int { shapes++; return shapes })
		time.Sleep(2 * index.ClockStep)
		first := snapshot(t, x)
		shape(first)
		if snapshot(t, x) != first {
			t.Error("nothing changed, yet there is a new snapshot")
		}
		repo.Write("cart/cart.go", "package cart\n\nimport \"fmt\"\n\nfunc Total() { fmt.Println() }\n")
		if edited := snapshot(t, x); shape(edited) != 1 || edited.File("main.go").Facts != first.File("main.go").Facts {
			t.Error("an ordinary edit cost more than its file")
		}
		repo.Write("main.go", "package main\n")
		if shape(snapshot(t, x)) != 2 {
			t.Error("the shape outlived an import")
		}
	})
}

func TestProblemGoesWithTheImportThatMetIt(t *testing.T) {
	bothWays(t, "-- tsconfig.json --\n{]\n-- a.ts --\nimport \"@/b\"\n", func(t *testing.T, repo gittest.Repo, x *index.Index) {
		repo.Write("a.ts", "")
		expectFresh(t, snapshot(t, x))
	})
}

func TestEachCallerSeesItsOwnWrite(t *testing.T) {
	bothWays(t, shop, func(t *testing.T, repo gittest.Repo, x *index.Index) {
		var writers sync.WaitGroup
		for writer := range 4 {
			writers.Go(func() {
				for i := range 10 { // of one size, and too soon after one another for their times to differ
					name, symbol := fmt.Sprintf("w%d/deep/w.go", writer), fmt.Sprint("F", i)
					repo.Write(name, "package w\nfunc "+symbol+"() {}\n")
					s, err := x.Snapshot(t.Context())
					if err != nil || s.File(name) == nil || s.File(name).Facts.Symbols[0].Name != symbol {
						t.Errorf("%s lacks %s (%v)", name, symbol, err)
						return
					}
				}
			})
		}
		writers.Wait()
	})
}

func TestEditThatKeepsSizeAndTime(t *testing.T) {
	bothWays(t, shop, func(t *testing.T, repo gittest.Repo, x *index.Index) {
		time.Sleep(2 * index.ClockStep)
		snapshot(t, x)
		info, err := os.Stat(repo.Path("cart/cart.go"))
		check(t, err)
		repo.Write("cart/cart.go", "package cart\n\nfunc Count() {}\n")
		check(t, os.Chtimes(repo.Path("cart/cart.go"), info.ModTime(), info.ModTime()))
		expectFresh(t, snapshot(t, x))
	})
}
