package history

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"corbel/engine/git"
	"corbel/engine/git/gittest"
	"corbel/engine/index/terms"
	"corbel/engine/store"
)

// start returns a repository whose first commit, which is never read, has been made.
func start(t *testing.T) gittest.Repo {
	t.Helper()
	repo := gittest.New(t, "-- README --\n")
	repo.Commit("Start")
	return repo
}

// edit commits a change to some files.
func edit(repo gittest.Repo, subject string, paths ...string) {
	for _, path := range paths {
		repo.Write(path, path+" "+subject)
	}
	repo.Commit(subject)
}

func current(t *testing.T, log *Log) *History {
	t.Helper()
	h, err := log.Current(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// said lists those of words that are in the subjects of a file's commits.
func said(h *History, path string, words ...string) (found []string) {
	for _, word := range words {
		for _, i := range h.File(path).Commits {
			if h.Commits[i].Words.Count(terms.Of(word)) > 0 {
				found = append(found, word)
				break
			}
		}
	}
	return found
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(History{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestSubjectsFollowRenames(t *testing.T) {
	repo := start(t)
	edit(repo, "alpha", "old/pay.js", "old/tax.js")
	repo.Git("mv", "old/pay.js", "old/charge.js")
	repo.Commit("beta")
	repo.Remove("old/charge.js")
	edit(repo, "gamma", "new/charge.js")
	edit(repo, "delta", "old/pay.js")
	h, words := current(t, Open(repo.Repo, nil)), []string{"alpha", "beta", "gamma", "delta"}
	equal(t, "the renamed file", said(h, "new/charge.js", words...), []string{"alpha", "beta", "gamma"})
	equal(t, "a new file of its first name", said(h, "old/pay.js", words...), []string{"delta"})
}

func TestSweepingCommitsSayNothing(t *testing.T) {
	repo := start(t)
	var paths []string
	for i := range sweeping + 1 {
		paths = append(paths, fmt.Sprint("file", i))
	}
	edit(repo, "reformat", paths...)
	edit(repo, "rename", paths[:sweeping]...)
	equal(t, "words", said(current(t, Open(repo.Repo, nil)), paths[0], "reformat", "rename"), []string{"rename"})
}

func TestPartnersAndChurn(t *testing.T) {
	repo := start(t)
	edit(repo, "one", "pay", "pay_test", "a", "b")
	edit(repo, "two", "pay", "pay_test")
	edit(repo, "three", "early")
	edit(repo, "four", "late")
	h := current(t, Open(repo.Repo, nil))
	partners := h.Partners("pay")
	equal(t, "the closest partner", partners[0], Partner{"pay_test", 2, 1})
	if len(partners) != 3 || partners[1].Share >= 0.5 {
		t.Errorf("a wide commit should count less than a narrow one: %v", partners)
	}
	if h.File("late").Churn <= h.File("early").Churn {
		t.Error("a recent change should count more than an old one")
	}
}

func TestRepositoriesWithLittleHistory(t *testing.T) {
	equal(t, "before the first commit", current(t, Open(gittest.New(t, "").Repo, nil)), summarize(nil))

	origin := start(t)
	for _, subject := range []string{"alpha", "beta", "gamma"} {
		edit(origin, subject, "pay")
	}
	dir := filepath.Join(t.TempDir(), "clone")
	origin.Git("clone", "--quiet", "--depth=2", "file://"+origin.Root, dir)
	clone, err := git.Discover(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	log := Open(clone, nil)
	equal(t, "a shallow clone", said(current(t, log), "pay", "alpha", "beta", "gamma"), []string{"gamma"})
	origin.Git("-C", dir, "fetch", "--quiet", "--unshallow")
	equal(t, "once deepened", said(current(t, log), "pay", "alpha", "beta", "gamma"), []string{"alpha", "beta", "gamma"})
}

// Known commits are not read again, which shows when their trees are gone.
func TestCacheIsExtendedByNewCommitsOnly(t *testing.T) {
	cache, err := store.OpenCache(t.TempDir(), "build")
	if err != nil {
		t.Fatal(err)
	}
	defer cache.Close()
	repo := start(t)
	edit(repo, "alpha", "pay")
	tree := strings.TrimSpace(repo.Git("rev-parse", "HEAD^{tree}"))
	edit(repo, "beta", "pay")
	current(t, Open(repo.Repo, cache))
	edit(repo, "gamma", "pay")
	if err := os.Remove(filepath.Join(repo.CommonDir, "objects", tree[:2], tree[2:])); err != nil {
		t.Fatal(err)
	}
	h := current(t, Open(repo.Repo, cache))
	equal(t, "words", said(h, "pay", "alpha", "beta", "gamma"), []string{"alpha", "beta", "gamma"})
	equal(t, "the gap with a cache", h.Gap, "")
	equal(t, "the gap without", current(t, Open(repo.Repo, nil)).Gap, "git cannot read some commits of this clone")
}

func TestLogEqualsAFreshOne(t *testing.T) {
	const seed = 7
	random := rand.New(rand.NewPCG(seed, 0))
	repo := start(t)
	log := Open(repo.Repo, nil)
	for step := range 25 {
		switch name := fmt.Sprint("step", step); random.IntN(7) {
		case 0:
			repo.Git("checkout", "--quiet", "-b", name)
		case 1:
			repo.Git("checkout", "--quiet", "--detach", "main")
		case 2:
			repo.Git("commit", "--quiet", "--amend", "--allow-empty", "--message", name)
		case 3:
			repo.Git("pack-refs", "--all")
		default:
			edit(repo, name, fmt.Sprint("file", random.IntN(4)), fmt.Sprint("file", random.IntN(4)))
		}
		equal(t, fmt.Sprintf("seed %d, step %d", seed, step), current(t, log), current(t, Open(repo.Repo, nil)))
	}
}

func FuzzParseChanges(f *testing.F) {
	f.Add("1a Move it\x00\n:000000 100644 0 2b A\x00new/a\x00:100644 000000 2b 0 D\x00old/a\x00")
	f.Fuzz(func(t *testing.T, out string) {
		for _, commit := range parseChanges(out) {
			var e entry
			if e.describe(commit); len(e.Paths) > sweeping || len(e.Moves) > len(commit.added) {
				t.Errorf("describe gave %+v", e)
			}
		}
	})
}
