package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"corbel/server/daemon"
)

func (a *app) daemonCommand() *cobra.Command {
	return parentCommand(&cobra.Command{Use: "daemon", Short: "Look at, start or stop the repository's daemon", GroupID: groupSetup},
		plainCommand("status", "Say whether the daemon is running, without starting it", a.daemonStatus),
		plainCommand("start", "Start the daemon, unless it is running", a.startDaemon),
		plainCommand("stop", "Stop the daemon, and return once it has gone", a.stopDaemon),
		plainCommand("run", "Be the daemon, in the foreground", a.runDaemon),
	)
}

func (a *app) daemonStatus(ctx context.Context) error {
	found, err := a.client().FindDaemon(ctx)
	if err != nil {
		return err
	}
	return a.print(daemonResult{found}, describeDaemon(found, "is running"))
}

func (a *app) startDaemon(ctx context.Context) error {
	started, err := a.client().StartDaemon(ctx)
	if err != nil {
		return err
	}
	return a.print(daemonResult{&started}, describeDaemon(&started, "is running"))
}

func (a *app) stopDaemon(ctx context.Context) error {
	stopped, err := a.client().StopDaemon(ctx)
	if err != nil {
		return err
	}
	return a.print(daemonStopResult{stopped}, describeDaemon(stopped, "has stopped"))
}

func describeDaemon(d *daemon.Greeting, state string) string {
	if d == nil {
		return "No daemon is running."
	}
	return fmt.Sprintf("The daemon %s: process %d, corbel %s.", state, d.PID, d.Version)
}

func (a *app) runDaemon(ctx context.Context) error {
	idle, err := daemon.Idle()
	if err != nil {
		return err
	}
	repo, err := a.client().Repo(ctx)
	if err != nil {
		return err
	}
	ctx, stop := untilSignal(ctx)
	defer stop()
	return daemon.Run(ctx, repo, idle)
}
