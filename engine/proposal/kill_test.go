package proposal_test

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/git/gittest"
	"corbel/engine/proposal"
	"corbel/engine/store"
)

// outcome is all that a decision changes.
type outcome struct {
	Files   map[string]string
	State   approval.State
	Waiting int
	Changes int
}

func (s shop) outcome() outcome {
	r, err := s.desk.Get(s.t.Context(), "a")
	must(s.t, err)
	waiting, err := s.desk.Waiting(s.t.Context())
	must(s.t, err)
	changes, err := proposal.Changes(s.t.Context(), s.desk, s.snapshot())
	must(s.t, err)
	return outcome{s.files(), r.State, len(waiting), len(changes)}
}

func acceptAll(t *testing.T, desk approval.Desk) {
	r, err := desk.Get(t.Context(), "a")
	must(t, err)
	if r.State == approval.Waiting {
		_, err = desk.Decide(t.Context(), "a", accepting(r))
		must(t, err)
	}
}

func TestKillAtEveryWriteLeavesAllOrNone(t *testing.T) {
	if steps, err := strconv.Atoi(os.Getenv("KILL_AT")); err == nil {
		store.Step = func() {
			if steps--; steps < 0 {
				must(t, syscall.Kill(os.Getpid(), syscall.SIGKILL))
				select {}
			}
		}
		repo, err := git.Discover(t.Context(), os.Getenv("KILL_IN"))
		must(t, err)
		desk, _ := deskOf(t, repo)
		acceptAll(t, desk)
		return
	}
	t.Parallel()
	// use opens a repository anew, as the next process would.
	use := func(repo gittest.Repo, work func(shop)) {
		desk, done := deskOf(t, repo.Repo)
		defer done()
		work(shop{repo, desk, t})
	}
	var none, all outcome
	proposed := func() gittest.Repo {
		repo := gittest.New(t, shopFiles)
		use(repo, func(s shop) {
			s.propose("a", `create node refunds {"scope": "refund/"}; create edge payments refunds; delete rule quiet`)
			none = s.outcome()
		})
		return repo
	}
	use(proposed(), func(s shop) {
		acceptAll(t, s.desk)
		all = s.outcome()
	})
	if all.State != approval.Decided || all.Changes != 2 || none.Waiting != 1 {
		t.Fatalf("before: %+v\nafter: %+v", none, all)
	}
	seen := map[approval.State]int{}
	for at, killed := 0, true; killed; at++ {
		repo := proposed()
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "KILL_AT="+strconv.Itoa(at), "KILL_IN="+repo.Root)
		out, _ := child.CombinedOutput()
		if killed = child.ProcessState.ExitCode() < 0; !killed && !child.ProcessState.Success() {
			t.Fatalf("step %d: %s", at, out)
		}
		use(repo, func(s shop) {
			got := s.outcome()
			if diff := cmp.Diff(map[approval.State]outcome{approval.Waiting: none, approval.Decided: all}[got.State], got); diff != "" {
				t.Errorf("killed at step %d (-want +got):\n%s", at, diff)
			}
			seen[got.State]++
			if acceptAll(t, s.desk); !cmp.Equal(all, s.outcome()) {
				t.Errorf("killed at step %d and accepted again: %+v", at, s.outcome())
			}
		})
	}
	if seen[approval.Waiting] < 3 || seen[approval.Decided] < 10 {
		t.Errorf("too few steps were tried: %v", seen)
	}
}
