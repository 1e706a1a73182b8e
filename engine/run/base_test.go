package run_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"corbel/engine/git"
	"corbel/engine/git/gittest"
	"corbel/engine/guard"
	"corbel/engine/index"
	"corbel/engine/run"
	"corbel/engine/store"
)

func TestEarlierWorkIsNotBlamed(t *testing.T) {
	s := newShop(t)
	s.Write("pay/notify.go", "package pay\n\nimport _ \"example.com/shop/mail\"\n")
	s.add("", "cart/cart.go", "a person's")
	s.Git("add", "cart")
	s.Remove("README.md")
	s.Write(".env", "TOKEN=hunter2\n")
	s.Write("big.txt", strings.Repeat("x\n", index.MaxFileSize))
	s.Write("pic.bin", "\x00\x01")
	s.Write("node_modules/a/index.js", "x\n")
	s.Write("odd [name]*.txt", "x\n")
	must(t, os.Symlink("go.mod", s.Path("link")))
	status := s.Git("status", "--porcelain")

	r := s.start(ann, run.Order{})
	s.blames(r)
	if len(r.Pack.Violations) != 1 {
		t.Errorf("the violations at the start are %v", r.Pack.Violations)
	}
	pinned := s.Git("ls-tree", "-r", "--name-only", "refs/corbel/runs/"+r.ID+"/base")
	if !strings.Contains(pinned, "pay/notify.go") || strings.Contains(pinned, ".env") || strings.Contains(pinned, "node_modules") {
		t.Errorf("the pinned tree has:\n%s", pinned)
	}
	if now := s.Git("status", "--porcelain"); now != status || strings.Count(s.Git("log", "--all", "--oneline"), "\n") > 1 {
		t.Errorf("starting has changed what git shows:\n%s", now)
	}
	s.Git("gc", "--prune=now", "--quiet")
	s.add(ann, "mail/mail.go", "the run's")
	s.blames(r, "mail/mail.go")
	s.verify(ann, guard.Finalize)
}

func TestBeforeTheFirstCommit(t *testing.T) {
	t.Parallel()
	s := openShop(t, gittest.New(t, ""))
	s.Write("a.go", "package a\n")
	r := s.start(ann, run.Order{})
	s.add(ann, "b.go", "new")
	s.Commit("First")
	s.blames(r, "b.go")
}

func TestTheBaseFollowsWhatComesIn(t *testing.T) {
	for name, steps := range map[string][]string{
		"fast-forward":      {"stash -q", "merge -q upstream", "stash pop -q"},
		"pull with a stash": {"pull -q --rebase --autostash . upstream"},
		"merge":             {"commit -qam own", "merge -q --no-edit upstream"},
		"merge by steps":    {"commit -qam own", "merge -q --no-commit upstream", "commit -qm merged"},
		"rebase":            {"commit -qam own", "rebase -q upstream"},
		"rebase and amend":  {"commit -qam own", "rebase -q upstream", "commit -q --amend -m again"},
		"rebase and reset":  {"commit -qam own", "rebase -q upstream", "reset -q HEAD~1"},
	} {
		for _, how := range []string{"hooked", "unhooked", "detached"} {
			t.Run(name+", "+how, func(t *testing.T) {
				s := newShop(t)
				s.Git("switch", "-qc", "upstream")
				s.replace("pay/pay.go", "// one", "// uno")
				s.Write("pay/notify.go", "package pay\n\nimport _ \"example.com/shop/mail\"\n")
				s.Remove("README.md")
				s.Commit("Upstream")
				if s.Git("switch", "-q", "main"); how == "detached" {
					s.Git("switch", "-q", "--detach")
				}
				r := s.start(ann, run.Order{})
				if s.add("", "pay/pay.go", "the run's"); how == "hooked" {
					s.edited(ann, "pay/pay.go")
				}
				for _, step := range steps {
					before := s.now()
					if s.Git(strings.Fields(step)...); how == "hooked" {
						s.edited(ann, differing(before, s.now())...)
					}
				}
				s.blames(r, "pay/pay.go")
				r = s.verify(ann, guard.Finalize)
				s.decide(s.ok(s.Rollback(t.Context(), by(ann), r.ID)).Request, "")
				s.has("pay/pay.go", "uno", true)
				s.has("pay/pay.go", "the run's", false)
				s.has("pay/notify.go", "mail", true)
			})
		}
	}
}

func differing(a, b *index.Snapshot) (paths []string) {
	for _, pair := range [][2]*index.Snapshot{{a, b}, {b, a}} {
		for _, f := range pair[0].Files {
			if other := pair[1].File(f.Path); other == nil || other.Hash() != f.Hash() {
				paths = append(paths, f.Path)
			}
		}
	}
	return paths
}

func TestItsOwnCommitsStayItsOwn(t *testing.T) {
	s := newShop(t)
	r := s.start(ann, run.Order{})
	s.add("", "pay/pay.go", "BUG")
	s.Commit("Own")
	s.Git("switch", "-qc", "aside", "HEAD~1")
	s.is(r, run.Planning, run.Paused)
	_, err := s.Open(t.Context(), s.now(), "", ann)
	refused(t, err, "the checkout has gone from main to aside")
	s.Git("switch", "-q", "main")
	s.verify(ann, guard.Repair)

	s.Git("switch", "-qc", "feature")
	s.add(ann, "mail/mail.go", "on the new branch")
	s.Commit("More")
	s.ok(s.Resume(t.Context(), by(ann), "", nil))
	s.blames(s.is(r, run.Debugging, ""), "mail/mail.go", "pay/pay.go")
}

func TestOtherSessionsEditsAreNotBlamed(t *testing.T) {
	s := newShop(t)
	r := s.start(ann, run.Order{})
	s.add(bob, "mail/mail.go", "bob's")
	s.add(ann, "pay/pay.go", "ann's")
	s.blames(r, "pay/pay.go")
	s.add(ann, "mail/mail.go", "ann's")
	s.add(bob, "pay/pay.go", "bob's")
	s.add(ann, "pay/pay.go", "ann's again")
	s.blames(r, "mail/mail.go", "pay/pay.go")

	s.decide(s.ok(s.Rollback(t.Context(), by(ann), "")).Request, "")
	s.has("mail/mail.go", "ann's", false)
	s.has("mail/mail.go", "bob's", true)
	s.has("pay/pay.go", "bob's", true)
}

func TestAnEditSeenByTwoSessionsIsJudged(t *testing.T) {
	s := newShop(t)
	r := s.start(ann, run.Order{})
	s.add(bob, "pay/pay.go", "whose?")
	s.edited(ann, "pay/pay.go")
	s.blames(r, "pay/pay.go")
}

func TestARunOfAnUnknownSessionKeepsAllEdits(t *testing.T) {
	s := newShop(t)
	r := s.start("", run.Order{})
	s.add(ann, "pay/pay.go", "ann's")
	s.blames(r, "pay/pay.go")
}

func TestARunThatLostItsCheckoutInAMergeCanGoOn(t *testing.T) {
	s := newShop(t)
	s.Git("switch", "-qc", "upstream")
	s.add("", "mail/mail.go", "theirs")
	s.Commit("Theirs")
	s.Git("switch", "-q", "main")
	r := s.start(ann, run.Order{})
	s.add(ann, "pay/pay.go", "own")
	s.Commit("Own")
	s.Git("merge", "-q", "--no-commit", "upstream")
	s.add(ann, "pay/pay.go", "while merging")
	if len(s.reread(r).Base.Merging) == 0 {
		t.Fatal("the edit was not taken for part of the merge")
	}

	dir := filepath.Join(t.TempDir(), "heir")
	s.Git("worktree", "add", "-q", "--detach", dir, "upstream")
	heir, err := git.Discover(t.Context(), dir)
	must(t, err)
	must(t, s.Desk.Records.Exclusive(t.Context(), func(tx *store.Tx) error {
		records := map[string]any{}
		return errors.Join(run.HandOver(t.Context(), tx, s.Desk.Repo, heir, false, records), tx.Put(records))
	}))
	s.Desk.Repo = heir
	s.Desk.Index, err = index.Open(heir, nil, false)
	must(t, err)
	defer s.Desk.Index.Close()
	s.is(s.ok(s.Reopen(t.Context(), by(ann), r.ID)), run.Coding, "")
}
