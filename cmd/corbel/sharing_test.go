package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"corbel/server/build"
)

func TestEightShareOneDaemon(t *testing.T) {
	p := newProject(t)
	sessions := make([]*mcp.ClientSession, 8)
	// together has eight sessions and eight commands call at once, and returns the one daemon that answered.
	together := func() int {
		pids := make([]int, 2*len(sessions))
		var all sync.WaitGroup
		for i := range sessions {
			all.Go(func() { pids[2*i] = p.status().Daemon.PID })
			all.Go(func() {
				var err error
				if sessions[i] == nil {
					sessions[i], err = p.session("")
				}
				if err != nil {
					t.Error(err)
					return
				}
				pids[2*i+1] = p.daemonOf(sessions[i])
			})
		}
		all.Wait()
		if slices.Min(pids) <= 0 || slices.Min(pids) != slices.Max(pids) {
			t.Fatalf("the daemons that answered are %v; the log has:\n%s", pids, p.log())
		}
		return pids[0]
	}
	first := together()
	p.must(syscall.Kill(first, syscall.SIGKILL))
	if second := together(); second == first {
		t.Errorf("the killed daemon %d still answers", first)
	}
	if starts := strings.Count(p.log(), "started as"); starts != 2 {
		t.Errorf("%d daemons were started, want 2:\n%s", starts, p.log())
	}
}

func TestSavedFileIsInTheNextAnswer(t *testing.T) {
	p := newProject(t)
	s, err := p.session("")
	p.must(err)
	p.daemon()
	for i := range 200 {
		name, symbol := "shop.go", fmt.Sprintf("Saved%dNow", i)
		source := "package shop\n\nfunc " + symbol + "() {}\n"
		switch i % 4 {
		case 0: // an edit in place
			p.Write(name, source)
		case 1:
			name = fmt.Sprintf("new%d.go", i)
			p.Write(name, source)
		case 2:
			name = fmt.Sprintf("folder%d/deep/new.go", i)
			p.Write(name, source)
		case 3: // as editors save
			p.Write(".shop.go.tmp", source)
			p.must(os.Rename(p.Path(".shop.go.tmp"), p.Path(name)))
		}
		if got := p.ask(s, "search", map[string]any{"query": symbol, "kind": "symbols"}); !strings.Contains(got, name+":3 func "+symbol) {
			t.Fatalf("save %d, of %s, is missing from:\n%s", i, name, got)
		}
	}
}

func TestWorktreesAndLinksShareTheDaemon(t *testing.T) {
	p := newProject(t)
	elsewhere, err := filepath.EvalSymlinks(t.TempDir())
	p.must(err)
	tree, link := filepath.Join(elsewhere, "a tree"), filepath.Join(elsewhere, "link")
	p.Git("worktree", "add", "--quiet", "--detach", tree)
	p.must(os.WriteFile(filepath.Join(tree, "more.go"), []byte("package shop\n"), 0o644))
	p.must(os.Symlink(p.Root, link))

	pid := p.in(tree).daemon()
	expect := func(from project, checkout string, files int) {
		t.Helper()
		if got := from.status(); got.Daemon.PID != pid || got.Checkout != checkout || got.Index.Files != files {
			t.Errorf("from %s: got %+v, want daemon %d and %d files in %s", from.dir, got, pid, files, checkout)
		}
	}
	expect(p.in(tree), tree, 3)
	expect(p.in(link).with("TMPDIR="+elsewhere, "XDG_RUNTIME_DIR="+elsewhere, "HOME="+t.TempDir()), p.Root, 2)
	p.Git("worktree", "remove", "--force", tree)
	expect(p, p.Root, 2)
}

// anotherBuild returns the project with a copy of corbel that has a new build id, written age after the original.
func (p project) anotherBuild(age time.Duration) project {
	original, err := exec.LookPath("corbel")
	p.must(err)
	program, err := os.ReadFile(original)
	p.must(err)
	info, err := os.Stat(original)
	p.must(err)
	identity, err := build.Running()
	p.must(err)
	at := bytes.Index(program, []byte(identity.ID))
	if at < 0 {
		p.t.Fatalf("the build id %q is not in the program", identity.ID)
	}
	copy(program[at:], "another-build")
	p.program = filepath.Join(p.t.TempDir(), "corbel")
	syscall.ForkLock.RLock() // a child that another test forks meanwhile would keep the file busy
	err = os.WriteFile(p.program, program, 0o755)
	syscall.ForkLock.RUnlock()
	p.must(err)
	p.must(os.Chtimes(p.program, time.Time{}, info.ModTime().Add(age)))
	return p
}

func TestNewerBuildReplacesTheDaemon(t *testing.T) {
	older := newProject(t)
	newer := older.anotherBuild(time.Hour)
	s, err := older.session("")
	older.must(err)
	first := older.daemonOf(s)

	if got := newer.with("CI=1").status().Daemon.PID; got != 0 || older.daemon() != first {
		t.Errorf("a newer build that may start no daemon must leave the older one alone, and was served by %d", got)
	}
	second := newer.daemon()
	if second == first {
		t.Fatal("the older daemon still answers")
	}
	older.awaitExit(first)
	if got := []int{older.daemon(), older.daemonOf(s), newer.daemon()}; !slices.Equal(got, []int{second, second, second}) {
		t.Errorf("the builds fight: daemon %d was followed by %v", second, got)
	}
}

func TestDaemonTakesUpTheCacheOnceItIsFree(t *testing.T) {
	p := newProject(t)
	s, err := p.with("CORBEL_NO_DAEMON=1").session("")
	p.must(err)
	p.ask(s, "status", nil)
	inMemory := func() bool { return strings.Contains(fmt.Sprint(p.status().Index.Notes), "memory only") }
	if !inMemory() {
		t.Fatal("the session should hold the cache")
	}
	// The session lets go at its first call through the daemon after its own work is done.
	for calls := 0; inMemory(); calls++ {
		if pid := p.daemonOf(s); pid != p.daemon() || calls == 20 {
			t.Fatalf("the daemon has no cache after %d calls, and %d serves the session", calls, pid)
		}
	}
}

func TestHungDaemonIsReplaced(t *testing.T) {
	p := newProject(t)
	hung := p.daemon()
	p.must(syscall.Kill(hung, syscall.SIGSTOP))
	if p.daemon() == hung {
		t.Error("the stopped daemon answered")
	}
	p.awaitExit(hung)
}
