package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"corbel/engine/evidence"
	"corbel/engine/inventory/shell"
	"corbel/engine/phrase"
	"corbel/server/client"
	"corbel/tools"
)

// prover runs commands in this process, and has their proofs recorded.
type prover struct {
	*app
	run, base string
	limit     time.Duration
}

func (a *app) verifyCommand() *cobra.Command {
	p := &prover{app: a}
	var reports []string
	var commit string
	cmd := &cobra.Command{
		Use:   "verify [-- COMMAND...]",
		Short: "Run the checks for a change, apply the guards, and give the verdict",
		Long: "Run the checks that the run or the uncommitted changes need, in this process, and give the verdict.\n" +
			"The exit code is 1 unless that is finalize. With a command, run only that and record it as proof;\n" +
			"the exit code is then 1 if it failed or ran no test. One quoted word is a line of shell.",
		Example: "  corbel verify\n  corbel verify -- go test ./...\n  corbel verify --junit report.xml --commit origin/main",
		GroupID: groupAsk,
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&p.run, "run", "", "verify the run with this `ID`, not the session's")
	flags.StringVar(&p.base, "base", "", "with no run, judge all that has changed since the branch left `REV`")
	flags.DurationVar(&p.limit, "timeout", 0, "the most `TIME` for each command, such as 90s or 30m")
	flags.StringArrayVar(&reports, "junit", nil, "attach a `FILE` of JUnit XML from CI to its commit")
	flags.StringVar(&commit, "commit", "HEAD", "the `REV` that CI tested")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		switch {
		case len(words) > 0 && cmd.ArgsLenAtDash() != 0:
			return fmt.Errorf("put -- before a command to run, as in `corbel verify -- %s`", strings.Join(words, " "))
		case cmd.ArgsLenAtDash() == 0 && strings.TrimSpace(strings.Join(words, "")) == "":
			return errors.New("no command follows --; give one, or leave -- out to run the checks")
		case flags.Changed("timeout") && p.limit <= 0:
			return errors.New("--timeout must be more than 0")
		case flags.Changed("base") && (strings.TrimSpace(p.base) == "" || p.run != ""):
			return errors.New("--base takes a revision, and cannot go with --run, as a run has its own base")
		case reports != nil && len(words) > 0:
			return errors.New("give --junit or a command, not both")
		case reports == nil && flags.Changed("commit"):
			return errors.New("--commit goes with --junit")
		}
		ctx, stop := untilSignal(cmd.Context())
		defer stop()
		switch {
		case reports != nil:
			return p.report(p.attach(ctx, reports, commit))
		case len(words) > 0:
			return p.report(client.Attempt(ctx, p.step, p.attempt, tools.Proving{Step: tools.BeginCommand, Command: shellLine(words)}, tools.RecordCommand))
		}
		return p.report(client.Checks(ctx, p.step, p.attempt))
	}
	return cmd
}

// shellLine takes one word for a line of shell, and several for a program and its arguments, after any NAME=VALUE.
func shellLine(words []string) string {
	if len(words) == 1 {
		return strings.TrimSpace(words[0])
	}
	return shell.Step{Argv: append([]string{"env"}, words...)}.Unwrapped().String()
}

func (p *prover) step(ctx context.Context, step tools.Proving) (tools.Proved, error) {
	defer p.bar.clear()
	step.Run, step.Base = p.run, p.base
	return p.client().Prove(ctx, step, p.json, p.bar.waiting())
}

func (p *prover) attempt(ctx context.Context, attempt *evidence.Attempt) error {
	if p.limit > 0 {
		attempt.Limit = p.limit
	}
	if isTerminal(os.Stderr) {
		fmt.Fprintln(os.Stderr, "Running", tools.Visible(phrase.Cut(attempt.Command, 200)))
	}
	if err := attempt.Run(ctx, os.Environ()); err != nil {
		return fmt.Errorf("the command did not run to its end, so it has no proof: %w", err)
	}
	return nil
}

func (p *prover) attach(ctx context.Context, reports []string, commit string) (tools.Proved, error) {
	step := tools.Proving{Step: tools.AttachReport, Commit: commit}
	for _, name := range reports {
		file, err := os.Open(p.path(name))
		if err != nil {
			return tools.Proved{}, err
		}
		cases, err := evidence.ReadJUnit(file)
		if err = errors.Join(err, file.Close()); err != nil {
			return tools.Proved{}, fmt.Errorf("read %s: %w", name, err)
		}
		step.Cases = append(step.Cases, cases...)
	}
	return p.step(ctx, step)
}

func (p *prover) report(proved tools.Proved, err error) error {
	if err != nil {
		return err
	}
	if _, err := io.WriteString(p.out, proved.Answer); err != nil || proved.Passed {
		return err
	}
	return quietExit(exitRefused)
}
