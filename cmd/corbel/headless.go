package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"corbel/engine/drive"
	"corbel/engine/process"
	runs "corbel/engine/run"
	"corbel/engine/trace"
	"corbel/server/client"
	"corbel/server/driver"
	"corbel/tools"
)

// personalRunCommands are the subcommands of run that hooks refuse an agent.
var personalRunCommands = []string{"run steer", "run retry", "run dequeue", "run watch"}

// headless holds the flags of a command that starts a driver.
type headless struct {
	*app
	order drive.Order
	wait  bool
}

func (h *headless) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&h.order.Profile, "profile", "", "choose the executor and its model by a profile's `NAME`, or a kind of work")
	flags.IntVar(&h.order.Limits.Rounds, "rounds", 0, fmt.Sprintf("the most turns that the agent gets (default %d)", drive.Usual.Rounds))
	flags.DurationVar(&h.order.Limits.Time, "time", 0, "the most `TIME` for the agent and the checks (default 1h)")
	flags.Float64Var(&h.order.Limits.Cost, "cost", 0, "the most US `DOLLARS`, where the client reports a cost")
	flags.BoolVar(&h.wait, "wait", false, "drive the run in this process, and exit with 1 unless it succeeds")
}

// checkLimits refuses a zero, which would otherwise stand for the default.
func checkLimits(l drive.Limits, flags *pflag.FlagSet) error {
	for name, zero := range map[string]bool{"rounds": l.Rounds == 0, "time": l.Time == 0, "cost": l.Cost == 0} {
		if zero && flags.Changed(name) {
			return fmt.Errorf("--%s must be more than 0", name)
		}
	}
	return l.Check()
}

// addHeadless gives the command run what is about headless runs.
func (a *app) addHeadless(group *cobra.Command) {
	for _, cmd := range group.Commands() {
		if cmd.Name() == "start" && cmd.Flags().Lookup("executor") != nil {
			a.startHeadless(cmd)
		}
	}
	group.AddCommand(
		a.jobCommand("queue", "List the headless runs", cobra.NoArgs, func(ctx context.Context, _ []string) error {
			return a.tellOfJob(ctx, tools.Driving{Step: tools.ListJobs})
		}),
		a.jobCommand("watch ID", "Show a headless run's trace, and follow it to its end", cobra.ExactArgs(1), func(ctx context.Context, words []string) error {
			return a.watch(ctx, words[0])
		}),
		a.jobCommand("steer ID TEXT...", "Tell a headless run's agent something, or answer its question", cobra.MinimumNArgs(2), func(ctx context.Context, words []string) error {
			return a.tellOfJob(ctx, tools.Driving{Step: tools.SteerJob, ID: words[0], Text: strings.Join(words[1:], " ")})
		}),
		a.jobCommand("dequeue ID", "Take a headless run off the queue", cobra.ExactArgs(1), func(ctx context.Context, words []string) error {
			return a.tellOfJob(ctx, tools.Driving{Step: tools.DequeueJob, ID: words[0]})
		}),
		a.retryCommand(),
	)
}

func (a *app) jobCommand(use, short string, words cobra.PositionalArgs, do func(context.Context, []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, ValidArgsFunction: cobra.NoFileCompletions,
		Args: func(cmd *cobra.Command, given []string) error {
			if words(cmd, given) != nil {
				return fmt.Errorf("use it as `corbel run %s`", use)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, given []string) error {
			if name := "run " + cmd.Name(); slices.Contains(personalRunCommands, name) {
				if err := noAgent(name); err != nil {
					return err
				}
			}
			return do(cmd.Context(), given)
		},
	}
}

// startHeadless lets start drive a run with this shell's permissions, where the tool would ask a person.
func (a *app) startHeadless(cmd *cobra.Command) {
	h, flags, ask := &headless{app: a}, cmd.Flags(), cmd.RunE
	h.addFlags(flags)
	flags.Lookup("executor").Usage = "have corbel drive claude, codex or a template until the work is verified"
	flags.BoolVar(&h.order.Pending, "pending", false, "with an executor, work on all the pending changes")
	flags.BoolVar(&h.order.Here, "here", false, "with an executor, work in this checkout and not in a worktree")
	cmd.RunE = func(cmd *cobra.Command, words []string) (err error) {
		if !slices.ContainsFunc([]string{"executor", "profile", "rounds", "time", "cost", "wait", "pending", "here"}, flags.Changed) {
			return ask(cmd, words)
		}
		arguments := map[string]any{"action": "start"}
		for _, name := range []string{"task", "plan", "review"} {
			arguments[name] = flags.Lookup(name).Value.String()
		}
		for _, name := range []string{"nodes", "paths"} {
			arguments[name] = flags.Lookup(name).Value.(pflag.SliceValue).GetSlice()
		}
		if len(words) > 0 && flags.Changed("task") {
			return errors.New("give task either as words or with --task, not both")
		} else if len(words) > 0 {
			arguments["task"] = strings.Join(words, " ")
		}
		if h.order.Here && flags.Changed("worktree") {
			return errors.New("give --here or --worktree, not both")
		} else if err := checkLimits(h.order.Limits, flags); err != nil {
			return err
		}
		h.order.Executor = flags.Lookup("executor").Value.String()
		if _, err := driver.Check(h.order); err != nil {
			return err
		}
		step := tools.Driving{Step: tools.SubmitJob, Order: h.order}
		if step.Arguments, err = json.Marshal(arguments); err != nil {
			return err
		}
		return h.submit(cmd.Context(), step)
	}
}

func (a *app) retryCommand() *cobra.Command {
	h := &headless{app: a}
	var cmd *cobra.Command
	cmd = a.jobCommand("retry ID [TEXT...]", "Go on with a run that was interrupted or has ended, with fresh limits", cobra.MinimumNArgs(1), func(ctx context.Context, words []string) error {
		if err := checkLimits(h.order.Limits, cmd.Flags()); err != nil {
			return err
		}
		order := h.order
		if got, err := a.driving(ctx, tools.Driving{Step: tools.GetJob, ID: words[0]}); err == nil { // otherwise it may be an ordinary run
			order.Executor, order.Profile = cmp.Or(order.Executor, got.Job.Order.Executor), cmp.Or(order.Profile, got.Job.Order.Profile)
		} else if order.Executor+order.Profile == "" {
			return err
		}
		if _, err := driver.Check(order); err != nil {
			return err
		}
		h.order.Task = strings.Join(words[1:], " ")
		return h.submit(ctx, tools.Driving{Step: tools.RetryJob, ID: words[0], Order: h.order})
	})
	cmd.Flags().StringVar(&h.order.Executor, "executor", "", "go on with another agent, in a new conversation")
	h.addFlags(cmd.Flags())
	return cmd
}

func (a *app) driving(ctx context.Context, step tools.Driving) (tools.Driven, error) {
	defer a.bar.clear()
	return a.client().Drive(ctx, step, a.json, a.bar.waiting())
}

func (a *app) tellOfJob(ctx context.Context, step tools.Driving) error {
	got, err := a.driving(ctx, step)
	if err == nil {
		_, err = io.WriteString(a.out, got.Answer)
	}
	return err
}

// submit queues a job, and drives it here or leaves a driver behind.
func (h *headless) submit(ctx context.Context, step tools.Driving) error {
	ctx, stop := untilSignal(ctx)
	defer stop()
	got, err := h.driving(ctx, step)
	if err != nil {
		return err
	}
	id := got.Job.ID
	if !h.wait {
		if err := detach(got.Job); err != nil {
			_, _ = h.driving(ctx, tools.Driving{Step: tools.InterruptJob, ID: id, Text: "its driver could not start"}) // in a minute it shows so anyway
			return fmt.Errorf("start the driver of run %s: %w", id, err)
		}
		_, err := io.WriteString(h.out, got.Answer)
		return err
	}
	_ = h.opened.Close() // it may hold the cache, which is the driver's from here on
	h.opened = nil
	options := driver.Options{Dir: h.dir, NoDaemon: client.DaemonForbidden()}
	if isTerminal(os.Stderr) {
		fmt.Fprintf(os.Stderr, "Run %s has been started. Ctrl-C interrupts it.\n", id)
		options.Show = func(e trace.Event) { fmt.Fprintln(os.Stderr, traceLine(e)) }
	}
	if !h.json {
		options.Suspended = func() { _ = h.tellOfJob(ctx, tools.Driving{Step: tools.ShowJob, ID: id}) } // the queue says it too
	}
	if err := driver.Drive(ctx, id, options); err != nil {
		return fmt.Errorf("run %s was interrupted: %w; `corbel run retry %[1]s` goes on with it", id, err)
	}
	stop()
	return h.conclude(context.WithoutCancel(ctx), id)
}

// conclude says how a job has ended, and makes that the exit code.
func (a *app) conclude(ctx context.Context, id string) error {
	got, err := a.driving(ctx, tools.Driving{Step: tools.ShowJob, ID: id})
	if err != nil {
		return err
	}
	if _, err := io.WriteString(a.out, got.Answer); err != nil || got.Job.Result == runs.Succeeded {
		return err
	}
	return quietExit(exitRefused)
}

// detach starts a job's driver in a session of its own, with this process's environment.
func detach(j *drive.Job) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	started, err := process.Detach(nil, program, "-C", j.Origin.Root, "drive", j.ID)
	if err != nil {
		return err
	}
	return started.Release()
}

func (a *app) driveCommand() *cobra.Command {
	var noDaemon bool
	cmd := &cobra.Command{
		Use: "drive ID", Short: "Be the driver of a headless run that is queued", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			ctx, stop := untilSignal(cmd.Context())
			defer stop()
			return driver.Drive(ctx, words[0], driver.Options{Dir: a.dir, NoDaemon: noDaemon || client.DaemonForbidden()})
		},
	}
	cmd.Flags().BoolVar(&noDaemon, "no-daemon", false, "start no daemon")
	return cmd
}
