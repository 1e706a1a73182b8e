package store

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"corbel/engine/git"
	"corbel/engine/git/gittest"
)

var (
	change = []Write{
		{".corbel/nodes/cart.md", []byte("old cart\n"), []byte("new cart\n")},
		{".corbel/nodes/mail.md", []byte("mail\n"), nil},
		{".corbel/rules/layers.md", nil, []byte("layers\n")},
		{".corbel/baseline.jsonl", nil, []byte{}},
	}
	beforeChange = map[string]string{".corbel/nodes/cart.md": "old cart\n", ".corbel/nodes/mail.md": "mail\n"}
	afterChange  = map[string]string{".corbel/nodes/cart.md": "new cart\n", ".corbel/rules/layers.md": "layers\n", ".corbel/baseline.jsonl": ""}
)

func planned(t *testing.T) gittest.Repo {
	repo := gittest.New(t, "")
	for name, text := range beforeChange {
		repo.Write(name, text)
	}
	return repo
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func onDisk(t *testing.T, repo gittest.Repo) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(repo.Root), Dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(repo.Path(name))
			files[name] = string(data)
		}
		return err
	}))
	return files
}

func TestKillAtEveryStepLeavesAllOrNone(t *testing.T) {
	if steps, err := strconv.Atoi(os.Getenv("KILL_AT")); err == nil {
		Step = func() {
			if steps--; steps < 0 {
				must(t, syscall.Kill(os.Getpid(), syscall.SIGKILL))
				select {}
			}
		}
		repo, err := git.Discover(t.Context(), os.Getenv("KILL_IN"))
		must(t, errors.Join(err, Apply(repo, change)))
		return
	}
	// The second process starts by recovering, and is killed too.
	for at := 0; ; at++ {
		repo, killed := planned(t), 0
		for _, at := range []int{at, at / 2} {
			child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
			child.Env = append(os.Environ(), "KILL_AT="+strconv.Itoa(at), "KILL_IN="+repo.Root)
			if out, _ := child.CombinedOutput(); child.ProcessState.ExitCode() < 0 {
				killed++
			} else if !child.ProcessState.Success() {
				t.Fatalf("step %d: %s", at, out)
			}
		}
		must(t, Recover(repo.Repo))
		want := afterChange
		if at == 0 {
			want = beforeChange
		}
		if diff := cmp.Diff(want, onDisk(t, repo)); diff != "" {
			t.Errorf("killed at step %d (-want +got):\n%s", at, diff)
		}
		if killed == 0 {
			if at < 2*len(change) {
				t.Errorf("the change took only %d steps", at)
			}
			return
		}
	}
}

func TestRefusedChangeWritesNothing(t *testing.T) {
	for name, spoil := range map[string]func(gittest.Repo){
		"edited":  func(r gittest.Repo) { r.Write(".corbel/nodes/mail.md", "mine\n") },
		"created": func(r gittest.Repo) { r.Write(".corbel/rules/layers.md", "") },
		"linked":  func(r gittest.Repo) { must(t, os.Symlink("..", r.Path(".corbel/rules"))) },
		"blocked": func(r gittest.Repo) { r.Write(".corbel/rules/.layers.md.new/x", "") },
	} {
		repo := planned(t)
		spoil(repo)
		before := onDisk(t, repo)
		if err := Apply(repo.Repo, change); err == nil || errors.Is(err, ErrStale) != (name == "edited" || name == "created") {
			t.Errorf("%s: error %v", name, err)
		}
		must(t, Recover(repo.Repo))
		if diff := cmp.Diff(before, onDisk(t, repo)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	if err := Apply(planned(t).Repo, []Write{{Path: ".corbel/../main.go", After: []byte("x")}}); err == nil {
		t.Error("a file outside .corbel was written")
	}
}

func TestRecoveryKeepsALaterEdit(t *testing.T) {
	repo := planned(t)
	must(t, writeJournal(journalPath(repo.Repo), change))
	repo.Write(".corbel/nodes/cart.md", "mine\n")
	must(t, Recover(repo.Repo))
	if got := onDisk(t, repo); got[".corbel/nodes/cart.md"] != "mine\n" || got[".corbel/rules/layers.md"] != "layers\n" {
		t.Errorf("files: %q", got)
	}
}
