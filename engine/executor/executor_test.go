package executor

import (
	"bufio"
	"context"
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

	"github.com/google/go-cmp/cmp"

	"corbel/engine/trace"
)

func script(text string, args ...string) Template {
	return Template{Definition: Definition{Command: append([]string{"sh", "-c", text, "sh"}, args...)}}
}

func run(t *testing.T, e Executor, task Task) Outcome {
	t.Helper()
	task.Dir = t.TempDir()
	outcome, err := Run(t.Context(), e, task, nil)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestAPromptStaysText(t *testing.T) {
	const prompt = `$(touch x) "it's" {dir} ; *`
	for name, e := range map[string]Template{
		"an argument": script(`printf '%s' "$1"; cat`, "{prompt}"), "a file": script(`cat "$1" -`, "{promptFile}"), "standard input": script("cat"),
	} {
		if got := run(t, e, Task{Prompt: prompt}); got.Answer != prompt || got.Failure != nil || got.Session != "" {
			t.Errorf("as %s: %+v", name, got)
		}
	}
	if command, _ := script("", "{prompt}").Command(Task{Prompt: "--yolo"}, ""); command.Argv[4] != " --yolo" {
		t.Errorf("got %q", command.Argv)
	}
	if _, err := script("", "{prompt}").Command(Task{Prompt: strings.Repeat("a", maxArgument+1)}, ""); err == nil {
		t.Error("a prompt that no argument can hold was taken")
	}
}

func TestATemplateResumes(t *testing.T) {
	e := script(`echo "$* ${AI_AGENT}"`, "{modelArgs}", "id={session}")
	e.Model, e.Resume = []string{"-m", "{model}"}, []string{"--again"}
	first := run(t, e, Task{})
	if first.Session == "" || first.Answer != "id="+first.Session+" corbel" {
		t.Fatalf("got %+v", first)
	}
	second := run(t, e, Task{Session: first.Session, Model: Model{Name: "small"}})
	if second.Session != first.Session || second.Answer != "-m small id="+first.Session+" --again corbel" {
		t.Errorf("got %+v", second)
	}
}

func TestFailures(t *testing.T) {
	for want, e := range map[Family]Template{
		MissingProgram: {Definition: Definition{Command: []string{"no-such-agent"}}},
		Login:          script("echo 'Authentication required. Please run agent login first.' >&2; exit 1"),
		Quota:          script("echo 'You have exceeded your monthly quota'; exit 1"),
		APIError:       script("echo 'request failed with status 503' >&2; exit 1"),
		Crash:          script("kill -9 $$"),
	} {
		if got := run(t, e, Task{}).Failure; got == nil || got.Family != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
	if got := run(t, script("echo 'I mended the API error for a user who is not logged in.'"), Task{}); got.Failure != nil {
		t.Errorf("an answer was taken for %v", got.Failure)
	}
}

func TestARepositorySuppliesNoProgram(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	if err := os.WriteFile("agent", []byte("#!/bin/sh\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	find := func(path string) string { return Task{Env: []string{"PATH=" + path}}.Find("agent") }
	if relative, whole := find(".::bin"), find(".:"+dir); relative != "" || whole != filepath.Join(dir, "agent") {
		t.Errorf("found %q and %q", relative, whole)
	}
}

func TestALineOverTheLimitCostsOnlyItself(t *testing.T) {
	var got []string
	l := &lines{turn: NewTurn(Task{}, nil), read: func(line []byte) { got = append(got, string(line)) }}
	fmt.Fprint(l, "one\r\n\n", strings.Repeat("a", maxLine+1), "\ntw")
	fmt.Fprint(l, "o")
	if l.flush(); !cmp.Equal(got, []string{"one", "two"}) {
		t.Errorf("got %.20q", got)
	}
}

// straying leaves a process in a session of its own, which holds a pipe open for as long as it lives.
const straying = `setsid sh -c 'exec 3>"$0"; echo >&3; exec sleep 600' "$1" >/dev/null 2>&1 & read _ <"$2"`

// TestNothingSurvives would hang if a process did.
func TestNothingSurvives(t *testing.T) {
	if dir := os.Getenv("STRAY_IN"); dir != "" {
		_, _ = Run(t.Context(), script(straying, dir+"/held", dir+"/end"), Task{Dir: dir}, nil)
		return
	} else if runtime.GOOS != "linux" {
		t.Skip("it needs setsid and /proc")
	}
	for _, how := range []string{"ends", "is cancelled", "loses its caller"} {
		t.Run(how, func(t *testing.T) {
			dir := t.TempDir()
			if err := errors.Join(syscall.Mkfifo(dir+"/held", 0o600), syscall.Mkfifo(dir+"/end", 0o600)); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			ended := make(chan error)
			go func() {
				if how == "loses its caller" {
					caller := exec.CommandContext(ctx, os.Args[0], "-test.run=^TestNothingSurvives$")
					caller.Env = append(os.Environ(), "STRAY_IN="+dir, "TMPDIR="+dir)
					ended <- caller.Run()
					return
				}
				_, err := Run(ctx, script(straying, dir+"/held", dir+"/end"), Task{Dir: dir}, func(trace.Event) {})
				ended <- err
			}()
			held, err := os.Open(dir + "/held")
			if err != nil {
				t.Fatal(err)
			}
			defer held.Close()
			if _, err := bufio.NewReader(held).ReadByte(); err != nil {
				t.Fatal(err)
			}
			if how != "ends" {
				cancel()
			} else if err := os.WriteFile(dir+"/end", []byte("\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			if err := <-ended; (err == nil) != (how == "ends") {
				t.Errorf("got %v", err)
			}
			if _, err := io.ReadAll(held); err != nil {
				t.Error(err)
			}
		})
	}
}
