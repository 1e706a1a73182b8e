package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"corbel/engine/bench"
	"corbel/engine/disk"
	"corbel/engine/drive"
	"corbel/engine/executor"
	"corbel/engine/privacy"
	"corbel/engine/store"
	"corbel/integrations"
	"corbel/server/driver"
	"corbel/tools"
)

// maxTrials and maxMined bound --trials and --count.
const maxTrials, maxMined = 100, 400

// benchFlags are those of `corbel bench`.
type benchFlags struct {
	*app
	bench.Bench
	order        drive.Order
	modes, only  []string
	instructions string
}

func (a *app) benchCommand() *cobra.Command {
	b := &benchFlags{app: a}
	cmd := &cobra.Command{
		Use:   "bench FILE",
		Short: "Measure whether corbel helps an agent with a file of tasks",
		Long: "Have an executor do each task in a throw-away repository: with nothing, with an instruction file, with a pack, and in\n" +
			"the full loop. It runs the file's commands, and each attempt costs what a headless run does.",
		Example: "  corbel bench tasks --test 'go test {dirs}' -o tasks.json\n  corbel bench tasks.json --executor claude --trials 3",
		GroupID: groupSetup,
		RunE: func(cmd *cobra.Command, words []string) error {
			if len(words) != 1 {
				return errors.New("bench takes one file of tasks; `corbel bench tasks` makes one")
			}
			limits := headless{order: drive.Order{Limits: b.Limits}}
			if err := limits.checkLimits(cmd.Flags()); err != nil {
				return err
			}
			ctx, stop := untilSignal(cmd.Context())
			defer stop()
			return b.run(ctx, words[0])
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&b.order.Executor, "executor", "", "the `NAME` of the agent: claude, codex or a template")
	flags.StringVar(&b.order.Profile, "profile", "", "choose the executor and its model by a profile's `NAME`")
	flags.StringSliceVar(&b.modes, "modes", nil, "only these `MODES`, of nothing, instructions, pack and loop")
	flags.StringSliceVar(&b.only, "only", nil, "only the tasks with these `NAMES`")
	flags.IntVar(&b.Trials, "trials", 1, "how often to do each task in each mode")
	flags.StringVar(&b.instructions, "instructions", "", "the `FILE` for the mode instructions, in place of one made from the map")
	flags.IntVar(&b.Limits.Rounds, "rounds", 0, fmt.Sprintf("the most turns in the loop (default %d)", drive.Usual.Rounds))
	flags.DurationVar(&b.Limits.Time, "time", 0, "the most `TIME` for one attempt (default 1h)")
	flags.Float64Var(&b.Limits.Cost, "cost", 0, "the most US `DOLLARS` for one attempt, where the client reports a cost")
	flags.DurationVar(&b.TestTime, "timeout", bench.UsualTestTime, "the most `TIME` for a task's setup, and for its test")
	cmd.AddCommand(a.benchTasksCommand())
	cmd.Args = cobra.ArbitraryArgs
	return cmd
}

// readFile reads one byte past a limit, so that the caller can tell a file that is over it.
func (b *benchFlags) readFile(name string) ([]byte, error) {
	file, err := os.Open(b.path(name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, bench.MaxFile+1))
}

// choose fills in the Bench from the flags, and returns the executor's name.
func (b *benchFlags) choose() (name string, err error) {
	if b.Trials < 1 || b.Trials > maxTrials || b.TestTime <= 0 {
		return "", fmt.Errorf("--trials must be from 1 to %d, and --timeout more than 0", maxTrials)
	}
	for _, mode := range b.modes {
		if !slices.Contains(bench.Modes, bench.Mode(mode)) {
			return "", fmt.Errorf("no mode %q; choose from nothing, instructions, pack and loop", mode)
		}
	}
	b.Modes = slices.DeleteFunc(slices.Clone(bench.Modes), func(mode bench.Mode) bool { return len(b.modes) > 0 && !slices.Contains(b.modes, string(mode)) })
	if b.instructions != "" {
		raw, err := b.readFile(b.instructions)
		if err != nil {
			return "", err
		}
		if b.Instructions, err = store.Text(raw); err != nil || len(raw) > bench.MaxFile || strings.TrimSpace(b.Instructions) == "" {
			return "", fmt.Errorf("%s must have text, of up to %d MB", b.instructions, bench.MaxFile>>20)
		}
	}
	if _, err := driver.Check(b.order); err != nil {
		return "", err
	}
	settings, err := executor.LoadSettings()
	if err != nil {
		return "", err
	}
	if name, b.Model, err = executor.Choose(settings, b.order.Executor, b.order.Profile); err != nil {
		return "", err
	}
	b.Corbel, b.Report = benchHelp{b.order}, progressLines()
	b.Executor, err = integrations.Executor(name, settings)
	return name, err
}

func (b *benchFlags) tasks(ctx context.Context, file string) ([]bench.Task, error) {
	raw, err := b.readFile(file)
	if err != nil {
		return nil, err
	}
	tasks, err := bench.Parse(ctx, b.Repo, raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", file, tools.Visible(new(privacy.Gate).Redact(err.Error())))
	}
	for _, name := range b.only {
		if !slices.ContainsFunc(tasks, func(t bench.Task) bool { return t.Name == name }) {
			return nil, fmt.Errorf("%s has no task %q", file, name)
		}
	}
	return slices.DeleteFunc(tasks, func(t bench.Task) bool { return len(b.only) > 0 && !slices.Contains(b.only, t.Name) }), nil
}

func (b *benchFlags) run(ctx context.Context, file string) (err error) {
	if b.Repo, err = b.client().Repo(ctx); err != nil {
		return err
	}
	tasks, err := b.tasks(ctx, file)
	if err != nil {
		return err
	}
	name, err := b.choose()
	if err != nil {
		return err
	}
	results, stopped := b.Run(ctx, tasks)
	value := struct {
		Executor string         `json:"executor"`
		Model    executor.Model `json:"model"`
		bench.Results
		Error string `json:"error,omitempty"`
	}{Executor: name, Model: b.Model, Results: results}
	if stopped != nil { // what has been paid for is still printed
		value.Error = stopped.Error()
	}
	lines := strings.Split(fmt.Sprintf("Executor %s, with %s.\n%s", name, b.Model, strings.TrimSuffix(results.String(), "\n")), "\n")
	for i, line := range lines {
		lines[i] = tools.Visible(line)
	}
	switch err := b.print(value, strings.Join(lines, "\n")); {
	case err != nil:
		return err
	case stopped != nil:
		fmt.Fprintln(os.Stderr, "corbel: the bench stopped early:", stopped)
		return verdict(exitError)
	case results.Trials() == 0:
		return verdict(exitRefused)
	}
	return nil
}

// progressLines returns nil unless standard error is a terminal.
func progressLines() func(string) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	return func(text string) {
		line, _, _ := strings.Cut(text, "\n")
		fmt.Fprintln(os.Stderr, tools.Visible(line))
	}
}

func (a *app) benchTasksCommand() *cobra.Command {
	var m bench.Mining
	var file string
	cmd := &cobra.Command{
		Use:   "tasks --test COMMAND",
		Short: "Make tasks from the commits that changed both source and tests",
		Long: "Make tasks from the latest commits that changed both source and tests. Each is tried: its tests must fail before it,\n" +
			"and pass after it. In the command, {files} stands for the commit's test files, and {dirs} for their folders.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if strings.TrimSpace(m.Test) == "" {
				return errors.New("give the command that runs a commit's tests, as in --test 'go test {dirs}' or --test 'pytest {files}'")
			} else if m.Count < 1 || m.Count > maxMined || m.TestTime <= 0 {
				return fmt.Errorf("--count must be from 1 to %d, and --timeout more than 0", maxMined)
			}
			ctx, stop := untilSignal(cmd.Context())
			defer stop()
			if m.Repo, err = a.client().Repo(ctx); err != nil {
				return err
			}
			if m.Gate, err = gateOf(m.Repo.Root); err != nil {
				return err
			}
			if err := a.checkOutput(file); err != nil {
				return err
			}
			m.Report = progressLines()
			tasks, stopped := m.Mine(ctx)
			if len(tasks) == 0 {
				return stopped
			}
			var text strings.Builder
			encoder := json.NewEncoder(&text)
			encoder.SetEscapeHTML(false)
			encoder.SetIndent("", "  ")
			if err := encoder.Encode(bench.Suite{Tasks: tasks}); err != nil {
				return err
			}
			switch err := a.output(file, text.String()); {
			case err != nil:
				return err
			case stopped != nil: // trying them may have taken hours
				fmt.Fprintf(os.Stderr, "corbel: it stopped early, and wrote %d of the %d tasks asked for: %v\n", len(tasks), m.Count, stopped)
				return verdict(exitError)
			case file == "-":
				return nil
			}
			return a.print(map[string]any{"tasks": len(tasks), "file": file}, fmt.Sprintf("%s has %d of the %d tasks asked for.", file, len(tasks), m.Count))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&m.Test, "test", "", "the `COMMAND` that runs a commit's tests")
	flags.StringVar(&m.Setup, "setup", "", "a `COMMAND` that readies a fresh checkout, such as 'npm ci'")
	flags.IntVar(&m.Count, "count", 10, "how many tasks to make")
	flags.StringVar(&m.From, "from", "HEAD", "go back from `REV`")
	flags.BoolVar(&m.Unchecked, "no-check", false, "run no tests now")
	flags.DurationVar(&m.TestTime, "timeout", bench.UsualTestTime, "the most `TIME` for each command")
	flags.StringVarP(&file, "output", "o", "-", "write to `FILE` instead of standard output")
	return cmd
}

// checkOutput refuses, before long work, a file that output would not find a place for.
func (a *app) checkOutput(file string) error {
	if file == "-" {
		return nil
	}
	full := a.path(file)
	if disk.IsFolder(full) {
		return fmt.Errorf("%s is a folder; name a file to write", file)
	} else if !disk.IsFolder(filepath.Dir(full)) {
		return fmt.Errorf("there is no folder to write %s in", file)
	}
	return nil
}

func gateOf(dir string) (*privacy.Gate, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	settings, err := store.LoadSettings(root)
	if err != nil {
		return nil, err
	}
	return privacy.NewGate(settings.Privacy.NeverSend, settings.Privacy.Allow)
}
