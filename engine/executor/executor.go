// Package executor runs an agent's program for one turn, and reads what it did.
// What is particular to a client is in the Executor that the caller passes in.
package executor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"corbel/engine/process"
	"corbel/engine/trace"
)

// Task is one turn of an agent.
type Task struct {
	// Dir is the absolute path of the checkout to work in.
	Dir, Prompt string
	// Session, if set, is the Outcome.Session of the conversation to go on with.
	Session string
	Model   Model
	// Corbel is the program that serves the agent's tools and hooks. Without it the agent gets neither.
	Corbel string
	// Env is the whole environment. Nil stands for this process's.
	Env []string
	// MaxCost, if set, is the most US dollars that this turn may cost. Not every client can be told.
	MaxCost float64
	// Before is the sum of the Usage of Session's earlier turns, as some clients report only a running total.
	Before trace.Usage
}

// Getenv returns a variable of the task's environment.
func (t Task) Getenv(name string) string {
	if t.Env == nil {
		return os.Getenv(name)
	}
	for _, variable := range slices.Backward(t.Env) {
		if key, value, _ := strings.Cut(variable, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Outcome is how a turn ended. Its texts are bounded and redacted.
type Outcome struct {
	// Session is empty if the conversation cannot be resumed. The next prompt must then stand by itself.
	Session string `json:"session,omitempty"`
	// Answer is the agent's last words.
	Answer string `json:"answer,omitempty"`
	// Usage is this turn's alone, and Steps counts its calls of tools.
	Usage trace.Usage `json:"usage"`
	Steps int         `json:"steps"`
	// Refused names the tools that the client's permissions refused, each once.
	Refused []string `json:"refused,omitempty"`
	// Failure is nil if the agent ended its turn by itself.
	Failure *Failure `json:"failure,omitempty"`
}

// Command is how to start an agent.
type Command struct {
	Argv []string
	// Input is all of its standard input.
	Input string
	// Unset names variables that it must not inherit.
	Unset []string
	// Session is set if the conversation's id is chosen here, and not read from the output.
	Session string
	// Once is set if the conversation cannot be resumed, whatever the output says.
	Once bool
}

// Executor is one kind of agent.
type Executor interface {
	// Command says how to run a task. It may put files in the folder scratch, which goes when the turn ends.
	Command(task Task, scratch string) (Command, error)
	// Reader returns what tells turn of each line of one turn's standard output.
	Reader(task Task, turn *Turn) func(line []byte)
}

// Run runs one turn, and passes on its events one at a time, without a Round. Nothing that the agent started
// outlives it, even if this process is killed. An agent that fails is no error. If ctx ends, the error is its
// cause, and the Outcome has what was known by then, such as the Session.
func Run(ctx context.Context, e Executor, task Task, emit func(trace.Event)) (Outcome, error) {
	if task.Env == nil {
		task.Env = os.Environ()
	}
	if task.Session == "" {
		task.Before = trace.Usage{}
	} else if strings.HasPrefix(task.Session, "-") {
		return Outcome{}, fmt.Errorf("%q is not the id of a session", task.Session)
	}
	turn := NewTurn(task, emit)
	if _, err := os.Stat(task.Dir); err != nil {
		return turn.outcome, fmt.Errorf("the folder to work in: %w", err)
	}
	scratch, err := os.MkdirTemp("", "corbel-turn-")
	if err != nil {
		return turn.outcome, err
	}
	defer os.RemoveAll(scratch)
	command, err := e.Command(task, scratch)
	if err != nil {
		return turn.outcome, err
	}
	name := command.Argv[0]
	if command.Argv[0] = task.Find(name); command.Argv[0] == "" {
		turn.Fail(Failure{Family: MissingProgram, Detail: name + " is not on PATH, or cannot be run"})
		return turn.End(0, ""), nil
	}
	turn.once = command.Once
	turn.Session(command.Session)
	out := &lines{read: e.Reader(task, turn), turn: turn}
	result, err := process.Run(ctx, process.Spec{
		Argv: command.Argv, Dir: task.Dir, Env: environment(task, command.Unset), Input: command.Input, Stdout: out, Keep: out.log, Sweep: true,
	})
	out.flush()
	if _, unstarted := errors.AsType[*fs.PathError](err); unstarted && ctx.Err() == nil {
		turn.Fail(Failure{Family: MissingProgram, Detail: err.Error()})
	} else if err != nil {
		turn.account()
		return turn.outcome, err
	}
	return turn.End(result.Exit, result.Output), nil
}

// environment marks the agent as one, so that deciding commands refuse it even if its client sets no mark.
func environment(task Task, unset []string) []string {
	env := slices.DeleteFunc(slices.Clone(task.Env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(unset, name)
	})
	return append(env, "AI_AGENT=corbel")
}

// Find returns the path of a program, or "" if the task's PATH does not lead to one.
// It passes over relative folders, by which a repository could supply the program.
func (t Task) Find(program string) string {
	candidates := []string{program}
	if !strings.Contains(program, "/") {
		for _, dir := range filepath.SplitList(t.Getenv("PATH")) {
			candidates = append(candidates, filepath.Join(dir, program))
		}
	}
	for _, path := range candidates {
		if found, err := exec.LookPath(path); filepath.IsAbs(path) && err == nil {
			return found // on Windows, with its extension
		}
	}
	return ""
}
