package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"corbel/engine/bench"
	"corbel/engine/privacy"
	"corbel/engine/store"
	"corbel/tools"
)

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
			encoder := newEncoder(&text)
			encoder.SetIndent("", "  ")
			if err := encoder.Encode(bench.Suite{Tasks: tasks}); err != nil {
				return err
			}
			switch err := a.output(file, text.String()); {
			case err != nil:
				return err
			case stopped != nil: // trying them may have taken hours
				fmt.Fprintf(os.Stderr, "corbel: it stopped early, and wrote %d of the %d tasks asked for: %s\n", len(tasks), m.Count, tools.Visible(stopped.Error()))
				return quietExit(exitError)
			case file == "-":
				return nil
			}
			return a.print(benchTasksResult{file, len(tasks)}, fmt.Sprintf("%s has %d of the %d tasks asked for.", file, len(tasks), m.Count))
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
