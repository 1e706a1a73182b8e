// Command corbel maps a repository and serves the map to coding agents.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	_ "corbel/cmd/corbel/ballast" // speeds up the start
	"corbel/server/build"
	"corbel/server/client"
	"corbel/tools"
)

// The exit codes, besides 0.
const (
	exitRefused = 1
	exitError   = 2
)

// quietExit ends a command that has already said why, with an exit code.
type quietExit int

func (code quietExit) Error() string { return fmt.Sprint("exit status ", int(code)) }

// The groups of commands in the help.
const (
	groupAsk    = "ask"
	groupDecide = "decide"
	groupSetup  = "setup"
)

func main() { os.Exit(run(os.Args[1:])) }

// app is what every command shares.
type app struct {
	// dir and json hold the flags -C and --json.
	dir  string
	json bool
	out  io.Writer
	// opened is nil until a command needs it.
	opened *client.Client
	bar    progressBar
}

func run(args []string) int {
	a := &app{out: os.Stdout}
	root := a.rootCommand(args)
	root.SetArgs(args)
	err := root.Execute()
	a.bar.clear()
	if a.opened != nil {
		_ = a.opened.Close() // the answer is out, and a cache that was not saved is built again
	}
	if err == nil {
		return 0
	}
	if code, said := errors.AsType[quietExit](err); said {
		return int(code)
	}
	fmt.Fprintln(os.Stderr, "corbel:", tools.Visible(err.Error()))
	refused := errors.Is(err, tools.ErrRefused)
	if a.json || asksForJSON(args) {
		_ = a.printJSON(errorResult{err.Error(), refused}) // standard error has it too
	}
	if refused {
		return exitRefused
	}
	return exitError
}

// asksForJSON finds --json in a command line that could not be parsed.
func asksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, "--json")
}

func (a *app) rootCommand(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:           "corbel",
		Short:         "corbel maps a repository, and gives coding agents exact, current answers about it.",
		Version:       build.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("corbel {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.PersistentFlags().StringVarP(&a.dir, "directory", "C", ".", "work as if started in `DIR`")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON instead of text")
	cobra.CheckErr(root.MarkPersistentFlagDirname("directory"))
	root.AddGroup(&cobra.Group{ID: groupAsk, Title: "Ask about the code:"}, &cobra.Group{ID: groupDecide, Title: "Decide, as a person on a terminal:"}, &cobra.Group{ID: groupSetup, Title: "Set up and run:"})
	for _, tool := range tools.All {
		root.AddCommand(a.toolCommand(tool, slices.Contains(args, flagName(tool.Name))))
	}
	for _, act := range tools.Acts {
		root.AddCommand(a.actCommand(act))
	}
	root.AddCommand(
		a.openCommand(),
		a.approveCommand(),
		a.previewCommand(),
		a.auditCommand(),
		a.backupCommand(),
		a.restoreCommand(),
		a.repairCommand(),
		a.projectsCommand(),
		a.callCommand(),
		a.toolCommand(tools.Worktrees, slices.Contains(args, tools.Worktrees.Name)),
		a.resyncCommand(),
		a.resumeCommand(),
		a.debugCommand(slices.Contains(args, "debug")),
		a.skillsCommand(),
		a.promptCommand(),
		a.importCommand(),
		a.initCommand(),
		a.uninstallCommand(),
		a.doctorCommand(),
		a.agentsMDCommand(),
		a.executorsCommand(),
		a.semanticCommand(),
		a.benchCommand(),
		a.indexCommand(),
		a.migrateCommand(),
		a.mcpCommand(),
		a.hookCommand(),
		a.offCommand(),
		a.onCommand(),
		a.daemonCommand(),
		a.driveCommand(),
		a.versionCommand(),
	)
	wordForPeople(root, args)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		parentCommand(completion).Args = cobra.ArbitraryArgs // else a shell would source the help as its script
	}
	return root
}

// parentCommand only groups others. Unlike cobra's default, it fails on a name that it lacks.
func parentCommand(cmd *cobra.Command, children ...*cobra.Command) *cobra.Command {
	cmd.AddCommand(children...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("%s needs a command; see `%s --help`", cmd.Name(), cmd.CommandPath())
		}
		return fmt.Errorf("%s has no command %q; see `%s --help`", cmd.Name(), args[0], cmd.CommandPath())
	}
	return cmd
}

// plainCommand takes no words.
func plainCommand(name, short string, run func(context.Context) error) *cobra.Command {
	return &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd.Context()) }}
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			running, err := build.Running()
			if err != nil {
				return err
			}
			return a.print(versionResult{running.ID, build.Version()}, "corbel "+build.Version())
		},
	}
}

// client returns the command's way to the index. run closes it.
func (a *app) client() *client.Client {
	if a.opened == nil {
		a.opened = client.New(client.Options{Dir: a.dir, NoDaemon: client.DaemonForbidden(), Listed: true})
	}
	return a.opened
}

func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
