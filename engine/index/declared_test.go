package index_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"corbel/engine/git/gittest"
	"corbel/engine/index"
	"corbel/engine/store"
)

func TestDeclaredFilesAreCurrentAndWhole(t *testing.T) {
	const a, b = ".corbel/nodes/a.md", ".corbel/rules/b.md"
	repo := gittest.New(t, "-- main.go --\npackage main\n-- "+a+" --\n1\n")
	repo.Commit("Start")
	x, err := index.Open(repo.Repo, nil, true)
	if err != nil {
		t.Fatal(err)
	}
	defer x.Close()
	want := func(commit, textA, textB string) *index.Snapshot {
		t.Helper()
		s, err := x.Snapshot(t.Context())
		if err == nil && commit != "" {
			s, err = x.At(t.Context(), s, commit)
		}
		if err != nil {
			t.Fatal(err)
		}
		if files := s.Declared.Files; string(files[a]) != textA || string(files[b]) != textB || len(s.Files) != 1 {
			t.Errorf("declared %q beside %d files", files, len(s.Files))
		}
		return s
	}
	if first := want("", "1\n", ""); first != want("", "1\n", "") {
		t.Error("a new snapshot, with nothing changed")
	}
	repo.Write(a, "2\n")
	want("", "2\n", "")
	want("HEAD", "1\n", "")

	// A change has been cut off after its first file.
	journal, _ := json.Marshal([]store.Write{{Path: a, Before: []byte("1\n"), After: []byte("2\n")}, {Path: b, After: []byte("3\n")}})
	repo.Write(".git/corbel/journal.json", string(journal))
	want("", "2\n", "3\n")
	repo.Remove(".git/corbel/journal.json")
	if err := os.Symlink("../../main.go", filepath.Join(repo.Root, ".corbel/nodes/link.md")); err != nil {
		t.Fatal(err)
	}
	if unread := want("", "2\n", "").Declared.Unread; unread[".corbel/nodes/link.md"] != index.SkippedLink {
		t.Errorf("unread: %q", unread)
	}
}

func TestAChangeOfThePlanIsAnnouncedUnasked(t *testing.T) {
	repo := gittest.New(t, "-- main.go --\npackage main\n")
	x, err := index.Open(repo.Repo, nil, true)
	if err != nil {
		t.Fatal(err)
	}
	defer x.Close()
	for _, name := range []string{"nodes/a.md", "nodes/b.md", "rules/c.md"} {
		if _, err := x.Snapshot(t.Context()); err != nil {
			t.Fatal(err)
		} else if x.Unwatched() != "" {
			t.Skip(x.Unwatched())
		}
		changed := x.Changed()
		repo.Write(".corbel/"+name, "# New\n")
		select {
		case <-changed:
		case <-time.After(time.Minute):
			t.Fatal("nothing announces", name)
		}
	}
}
