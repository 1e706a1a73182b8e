package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"corbel/engine/bench"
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

// benchResult is what bench prints under --json.
type benchResult struct {
	Executor string         `json:"executor"`
	Model    executor.Model `json:"model"`
	bench.Results
	Error string `json:"error,omitempty"`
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
			if err := checkLimits(b.Limits, cmd.Flags()); err != nil {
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
	b.Corbel, b.Report = benchCorbel{b.order}, progressLines()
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
		return nil, fmt.Errorf("%s: %s", file, new(privacy.Gate).Redact(err.Error()))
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
	value := benchResult{Executor: name, Model: b.Model, Results: results}
	if stopped != nil { // what has been paid for is still printed
		value.Error = stopped.Error()
	}
	text := fmt.Sprintf("Executor %s, with %s.\n%s", name, b.Model, strings.TrimSuffix(results.String(), "\n"))
	switch err := b.print(value, text); {
	case err != nil:
		return err
	case stopped != nil:
		fmt.Fprintln(os.Stderr, "corbel: the bench stopped early:", tools.Visible(stopped.Error()))
		return quietExit(exitError)
	case results.Trials() == 0:
		return quietExit(exitRefused)
	}
	return nil
}

// progressLines returns nil unless standard error is a terminal.
func progressLines() func(string) {
	if !isTerminal(os.Stderr) {
		return nil
	}
	return func(text string) {
		line, _, _ := strings.Cut(text, "\n")
		fmt.Fprintln(os.Stderr, tools.Visible(line))
	}
}
