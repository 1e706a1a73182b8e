package index_test

import (
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"corbel/engine/git/gittest"
	"corbel/engine/index"
	"corbel/engine/store"
)

func TestIncludeAndExclude(t *testing.T) {
	bothWays(t, shop, func(t *testing.T, repo gittest.Repo, x *index.Index) {
		repo.Write(store.SettingsPath, `{"index": {"exclude": ["cart/", ".corbel"]}}`)
		expectFiles(t, x, "go.mod main.go")
		if got := snapshot(t, x).Gaps().Unresolved; len(got) != 1 {
			t.Errorf("an import of what is left out must be unresolved; got %v", got)
		}
		repo.Write("cart/item.go", "package cart\n")
		expectFiles(t, x, "go.mod main.go")

		repo.Write(store.SettingsPath, `{"index": {"include": ["/cart", "lib/**/*.go"], "exclude": "item.*"}, "privacy": {"neverSend": "cart.go"}}`)
		expectFiles(t, x, "cart/cart.go!")
		check(t, os.MkdirAll(repo.Path("lib/a/b"), 0o755))
		snapshot(t, x)
		repo.Write("lib/a/b/b.go", "package b\n")
		repo.Write("lib/a/b/b.txt", "")
		expectFiles(t, x, "cart/cart.go! lib/a/b/b.go")

		repo.Write(store.SettingsPath, `{"index": {"exlude": []}}`)
		repo.Write("main.go", "package main\n")
		for range 2 {
			if _, err := x.Snapshot(t.Context()); err == nil || !strings.Contains(err.Error(), `.corbel/project.json: unknown field "exlude"`) {
				t.Fatalf("bad settings give %v", err)
			}
		}
		repo.Remove(".corbel")
		expectFresh(t, snapshot(t, x))
	})
}

func TestIgnoreRules(t *testing.T) {
	bothWays(t, "-- .gitignore --\nout/\n*.log\n", func(t *testing.T, repo gittest.Repo, x *index.Index) {
		for _, name := range []string{"a.log", "out/b.go", "src/c.go", "node_modules/d/d.js"} {
			repo.Write(name, "")
		}
		expectFiles(t, x, ".gitignore src/c.go")
		repo.Write("a.log", "more")
		expectFiles(t, x, ".gitignore src/c.go")
		repo.Git("add", "--force", "a.log", "node_modules")
		expectFiles(t, x, ".gitignore a.log node_modules/d/d.js src/c.go")
		repo.Git("reset", "--quiet")
		repo.Write(".gitignore", "")
		expectFiles(t, x, ".gitignore a.log out/b.go src/c.go")
		repo.Write("out/.gitignore", "*\n")
		expectFiles(t, x, ".gitignore a.log src/c.go")
		repo.Write(".git/info/exclude", "src\n")
		expectFiles(t, x, ".gitignore a.log")
		repo.Write(".git/more", "")
		repo.Git("config", "core.excludesFile", ".git/more")
		expectFiles(t, x, ".gitignore a.log")
		repo.Write(".git/more", "*.log\n")
		expectFiles(t, x, ".gitignore")
	})
}

func TestFolderBecomesACheckoutAndBack(t *testing.T) {
	bothWays(t, "", func(t *testing.T, repo gittest.Repo, x *index.Index) {
		repo.Write("lib/a.go", "package a\n")
		check(t, os.Mkdir(repo.Path("lib/.git"), 0o755))
		expectFiles(t, x, "lib/a.go")
		repo.Git("init", "--quiet", "lib")
		expectFiles(t, x, "lib!")
		repo.Remove("lib/.git")
		expectFiles(t, x, "lib/a.go")
	})
}

func TestNothingIsReadThroughALinkedFolder(t *testing.T) {
	bothWays(t, "-- lib/deep/credentials --\n", func(t *testing.T, repo gittest.Repo, x *index.Index) {
		repo.Remove("lib")
		repo.Write(".aws/deep/credentials", "")
		check(t, os.Mkdir(repo.Path(".aws/empty"), 0o755))
		for _, target := range []string{".aws", t.TempDir()} {
			check(t, os.Symlink(target, repo.Path("lib")))
			if s := snapshot(t, x); s.IsDir("lib") || s.File("lib").Skipped != index.SkippedLink {
				t.Errorf("with a link to %s the index has %q", target, describe(s))
			}
			repo.Remove("lib")
		}
	})
}

// Git lists no untracked pipe, just as it lists no file that goes a moment after it is seen.
func TestUnlistedIsNotTakenForIgnored(t *testing.T) {
	bothWays(t, "", func(t *testing.T, repo gittest.Repo, x *index.Index) {
		check(t, syscall.Mkfifo(repo.Path("a.go"), 0o600))
		expectFiles(t, x, "")
		repo.Remove("a.go")
		repo.Write("a.go", "package a\n")
		expectFiles(t, x, "a.go")
	})
}

func needWatcher(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("files are watched on Linux only")
	}
	t.Parallel()
}

func TestWatcherReadsOnlyWhatChangedAndDoesNotWaitToBeAsked(t *testing.T) {
	needWatcher(t)
	repo := gittest.New(t, shop)
	x := open(t, repo.Repo, nil, true)
	snapshot(t, x)
	repo.Write("main.go", "package main\n")
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		if done, total := x.Progress(); done == 1 && total == 1 {
			return
		} else if total == 0 { // a pass caught the file half written, and a later one found nothing to do
			repo.Write("main.go", "package main\n")
		} else if time.Now().After(deadline) {
			t.Fatalf("the latest pass did %d of %d files", done, total)
		}
	}
}

func TestComparesFilesWhereItCannotWatch(t *testing.T) {
	needWatcher(t)
	for reason, obstruct := range map[string]func(gittest.Repo){
		"not a directory": func(repo gittest.Repo) { repo.Write(".git/corbel", "") },
		"name too long": func(repo gittest.Repo) {
			root, err := os.OpenRoot(repo.Root)
			check(t, err)
			defer root.Close()
			check(t, root.MkdirAll(strings.Repeat(strings.Repeat("x", 200)+"/", 21), 0o755))
		},
	} {
		repo := gittest.New(t, shop)
		obstruct(repo)
		x := open(t, repo.Repo, nil, true)
		snapshot(t, x)
		repo.Write("cart/item.go", "package cart\n")
		expectFiles(t, x, "cart/cart.go cart/item.go go.mod main.go")
		if !strings.Contains(x.Unwatched(), reason) {
			t.Errorf("the reason is %q, want %q", x.Unwatched(), reason)
		}
	}
}
