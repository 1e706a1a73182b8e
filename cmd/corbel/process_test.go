package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"corbel/engine/git/gittest"
)

// project is a scratch repository in which real corbel processes run, with a
// daemon whatever the test's own environment says. The daemon ends with the test.
type project struct {
	gittest.Repo
	t *testing.T
	// program, dir and env say how corbel is run. A copy of a project may change them.
	program, dir string
	env          []string
}

func newProject(t *testing.T) project {
	return projectOf(t, "-- go.mod --\nmodule example.com/shop\n-- shop.go --\npackage shop\n")
}

func projectOf(t *testing.T, archive string) project {
	t.Parallel()
	repo := gittest.New(t, archive)
	repo.Commit("Start")
	p := project{repo, t, "corbel", repo.Root, append(os.Environ(), "CI=", "CORBEL_NO_DAEMON=", "CORBEL_IDLE=2m")}
	t.Cleanup(func() { _ = p.command("daemon", "stop").Run() }) // it fails if the test removed the repository
	return p
}

func (p project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p project) in(dir string) project {
	p.dir = dir
	return p
}

func (p project) with(env ...string) project {
	p.env = slices.Concat(p.env, env)
	return p
}

func (p project) command(args ...string) *exec.Cmd {
	cmd := exec.Command(p.program, args...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

// run returns the output of a command that must succeed in silence. Any goroutine may call it.
func (p project) run(args ...string) string { return p.output(p.command(args...)) }

func (p project) output(cmd *exec.Cmd) string {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		p.t.Errorf("%v: %v\n%s", cmd.Args, err, &stderr)
	}
	return string(out)
}

// reported is a part of the JSON of status.
type reported struct {
	Checkout, Viewer string
	// Daemon.PID is 0 for an answer from the command's own process.
	Daemon struct{ PID int }
	Index  struct {
		Files int
		Notes []string
	}
}

func (p project) parse(answer string) (r reported) {
	if err := json.Unmarshal([]byte(answer), &r); err != nil {
		p.t.Errorf("%v in %q", err, answer)
	}
	return r
}

func (p project) status() reported { return p.parse(p.run("status", "--json")) }

// daemon makes a call, and returns the process id of the daemon that must have answered.
func (p project) daemon() int {
	p.t.Helper()
	pid := p.status().Daemon.PID
	if pid <= 0 {
		p.t.Fatalf("no daemon answered; the log has:\n%s", p.log())
	}
	return pid
}

func (p project) log() string {
	text, _ := os.ReadFile(p.Path(".git/corbel/daemon.log"))
	return string(text)
}

// running reports whether a process exists and has not exited. An orphan may stay unreaped for long.
func running(pid int) bool {
	if stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat"); err == nil {
		return !bytes.Contains(stat, []byte(") Z "))
	}
	return syscall.Kill(pid, 0) == nil
}

// awaitExit polls, as there is no event for the end of a process that is not a child.
func (p project) awaitExit(pid int) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); running(pid); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
			p.t.Fatalf("process %d did not exit; the log has:\n%s", pid, p.log())
		}
	}
}

// session starts `corbel mcp`, and connects at a revision of the protocol or, given none, the latest.
func (p project) session(revision string) (*mcp.ClientSession, error) {
	s, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ResourceListChangedHandler: func(context.Context, *mcp.ResourceListChangedRequest) {}, // subscribes, as Claude Code does
	}).Connect(p.t.Context(), &mcp.CommandTransport{Command: p.command("mcp"), TerminateDuration: time.Minute}, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err == nil {
		p.t.Cleanup(func() {
			if err := s.Close(); err != nil {
				p.t.Errorf("corbel mcp did not exit cleanly when its input ended: %v", err)
			}
		})
	}
	return s, err
}

// ask returns the text of a call that must succeed. Any goroutine may call it.
func (p project) ask(s *mcp.ClientSession, tool string, arguments map[string]any) string {
	result, err := s.CallTool(p.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		p.t.Errorf("%s: %v", tool, err)
		return ""
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		p.t.Errorf("%s: %s", tool, text)
	}
	return text
}

// daemonOf returns the process id of the daemon that answers a session, or 0.
func (p project) daemonOf(s *mcp.ClientSession) (pid int) {
	_, rest, _ := strings.Cut(p.ask(s, "status", nil), ", daemon ")
	_, _ = fmt.Sscan(rest, &pid)
	return pid
}
