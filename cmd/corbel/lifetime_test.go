package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// socket returns the path that the project's running daemon listens on.
func (p project) socket() string {
	_, rest, _ := strings.Cut(p.log(), " listening on ")
	path, _, _ := strings.Cut(rest, "\n")
	return path
}

// remove deletes the repository, trying again if the daemon wrote to its cache meanwhile.
func (p project) remove() error {
	for {
		if err := os.RemoveAll(p.Root); !errors.Is(err, syscall.ENOTEMPTY) {
			return err
		}
	}
}

func TestDaemonExits(t *testing.T) {
	t.Parallel()
	for name, cause := range map[string]func(p project, pid int) error{
		"on stop":               func(p project, _ int) error { return p.command("daemon", "stop").Run() },
		"on SIGTERM":            func(_ project, pid int) error { return syscall.Kill(pid, syscall.SIGTERM) },
		"socket removed":        func(p project, _ int) error { return os.Remove(p.socket()) },
		"cache removed":         func(p project, _ int) error { return os.Rename(p.Path(".git/corbel/index"), p.Path(".git/old")) },
		"repository removed":    func(p project, _ int) error { return p.remove() },
		"repository moved away": func(p project, _ int) error { return os.Rename(p.Root, p.Root+"-moved") },
		"state folder replaced": func(p project, _ int) error {
			if err := os.Rename(p.Path(".git/corbel"), p.Path(".git/old")); err != nil {
				return err
			}
			return os.Mkdir(p.Path(".git/corbel"), 0o700)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			pid := p.daemon()
			socket := p.socket()
			before, err := os.Stat(socket)
			p.must(err)
			p.must(cause(p, pid))
			p.awaitExit(pid)
			// Another test's repository may get the identity of a removed one, and so its socket's name.
			if now, err := os.Stat(socket); err == nil && now.ModTime().Equal(before.ModTime()) {
				t.Errorf("%s was left behind", socket)
			}
			if _, err := os.Stat(p.Root); err == nil && len(p.status().Index.Notes) > 0 && runtime.GOOS == "linux" {
				t.Errorf("the next daemon is not whole: %v", p.status())
			}
		})
	}
	t.Run("when idle", func(t *testing.T) {
		p := newProject(t).with("CORBEL_IDLE=1s")
		p.awaitExit(p.daemon())
		if !strings.Contains(p.log(), "exiting: no request for 1s") {
			t.Errorf("the log has:\n%s", p.log())
		}
	})
}

// switches counts the times that a process's threads have left a processor.
func switches(pid int) (total int) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", pid))
	for _, thread := range threads {
		status, _ := os.ReadFile(thread)
		for _, rest := range strings.Split(string(status), "ctxt_switches:")[1:] {
			var n int
			_, _ = fmt.Sscan(rest, &n)
			total += n
		}
	}
	return total
}

func TestIdleDaemonNeverWakes(t *testing.T) {
	p := newProject(t).with("CORBEL_IDLE=10m")
	pid := p.daemon()
	if switches(pid) == 0 {
		t.Skip("this system does not count context switches in /proc")
	}
	var woken []int
	for range 30 { // it first has its cache to save and memory to give back
		before := switches(pid)
		time.Sleep(3 * time.Second)
		if woken = append(woken, switches(pid)-before); woken[len(woken)-1] == 0 && running(pid) {
			return
		}
	}
	t.Errorf("the daemon never rests; every three seconds it woke %v times", woken)
}

func TestDaemonHoldsNothingOfItsStarter(t *testing.T) {
	p := newProject(t)
	r, w, err := os.Pipe()
	p.must(err)
	defer r.Close()
	cmd := p.command("index")
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = w, w, []*os.File{w}
	p.must(cmd.Run())
	p.must(w.Close())
	_, err = io.ReadAll(r) // it ends only if the daemon holds no copy of w
	p.must(err)
	pid := p.daemon()
	if starts := strings.Count(p.log(), "started as"); starts != 1 {
		t.Errorf("the pipe stayed open until the first daemon exited:\n%s", p.log())
	}
	if group, err := syscall.Getpgid(pid); group != pid {
		t.Errorf("the daemon %d is in the process group %d (%v)", pid, group, err)
	}
	if dir, err := os.Readlink(fmt.Sprintf("/proc/%d/cwd", pid)); err == nil && dir != "/" {
		t.Errorf("the daemon works in %s", dir)
	}
}

func TestWorksWithoutADaemon(t *testing.T) {
	t.Parallel()
	inProcess := func(p project, cmd *exec.Cmd) {
		if got := p.parse(p.output(cmd)); got.Daemon.PID != 0 || got.Index.Files != 2 {
			p.t.Errorf("got %+v, want 2 files and no daemon", got)
		}
	}
	t.Run("lock held out of reach", func(t *testing.T) {
		p := newProject(t)
		p.Write(".git/corbel/daemon.lock", "")
		lock := flock.New(p.Path(".git/corbel/daemon.lock"))
		p.must(lock.Lock())
		defer lock.Close()
		inProcess(p, p.command("status", "--json"))
	})
	t.Run("no state folder to be had", func(t *testing.T) {
		p := newProject(t)
		p.Write(".git/corbel", "a file in its place")
		inProcess(p, p.command("status", "--json"))
	})
	t.Run("read-only .git", func(t *testing.T) {
		p := newProject(t)
		cmd := p.command("status", "--json")
		if os.Getuid() == 0 { // root ignores modes
			if exec.Command("unshare", "--mount", "true").Run() != nil {
				t.Skip("root needs a mount namespace to make a folder read-only")
			}
			p.program = "unshare"
			cmd = p.command("--mount", "sh", "-c", "mount --bind -o ro .git .git && corbel status --json")
		}
		p.must(os.Chmod(p.GitDir, 0o500))
		defer os.Chmod(p.GitDir, 0o700) //nolint:errcheck // removing the folder would report it
		inProcess(p, cmd)
		if _, err := os.Stat(p.StateDir()); err == nil {
			t.Error("the state folder was made")
		}
	})
}

func TestHandshakes(t *testing.T) {
	p := newProject(t)
	for _, revision := range []string{"2026-07-28", "2025-11-25", "2025-06-18"} {
		s, err := p.session(revision)
		p.must(err)
		if got := s.InitializeResult(); got.ProtocolVersion != revision || got.Instructions == "" || p.daemonOf(s) == 0 {
			t.Errorf("at %s the server says %+v", revision, got)
		}
	}
}

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

func TestServerExits(t *testing.T) {
	t.Parallel()
	// start runs cmd with an input that stays open, and returns its output once the server has answered.
	start := func(p project, cmd *exec.Cmd) io.Reader {
		inR, inW, err := os.Pipe()
		p.must(err)
		outR, outW, err := os.Pipe()
		p.must(err)
		p.t.Cleanup(func() { _ = errors.Join(inW.Close(), outR.Close()) })
		cmd.Stdin, cmd.Stdout = inR, outW
		p.must(errors.Join(cmd.Start(), inR.Close(), outW.Close(), outR.SetDeadline(time.Now().Add(time.Minute))))
		_, err = fmt.Fprintln(inW, initialize)
		p.must(err)
		_, err = bufio.NewReader(outR).ReadString('\n')
		p.must(err)
		return outR
	}
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			p := newProject(t).with("CORBEL_NO_DAEMON=1")
			cmd := p.command("mcp")
			start(p, cmd)
			p.must(cmd.Process.Signal(signal))
			p.must(cmd.Wait())
		})
	}
	t.Run("parent killed", func(t *testing.T) {
		p := newProject(t).with("CORBEL_NO_DAEMON=1")
		p.program = "sh"
		parent := p.command("-c", "corbel mcp; true")
		out := start(p, parent)
		p.must(parent.Process.Kill())
		_ = parent.Wait() // it reports the kill
		_, err := io.ReadAll(out)
		p.must(err)
	})
}

func TestNothingIsWrittenOutsideARepository(t *testing.T) {
	dir, home := t.TempDir(), t.TempDir()
	p := newProject(t).in(dir).with("HOME="+home, "TMPDIR="+home, "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	s, err := p.session("")
	p.must(err)
	if result, err := s.CallTool(t.Context(), &mcp.CallToolParams{Name: "status"}); err != nil || !result.IsError {
		t.Errorf("status gives %+v, %v", result, err)
	}
	for _, args := range []string{"index", "status", "daemon start", "export edges -o edges.jsonl"} {
		cmd := p.command(strings.Fields(args)...)
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != exitError || !strings.Contains(string(out), "not inside a git repository") {
			t.Errorf("%s: %v: %s", args, cmd.ProcessState, out)
		}
	}
	for _, dir := range []string{dir, home} {
		if entries, _ := os.ReadDir(dir); len(entries) > 0 {
			t.Errorf("%v was written in %s", entries, dir)
		}
	}
}
