package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"corbel/engine/hook"
	"corbel/engine/plan"
	"corbel/engine/store"
	"corbel/integrations"
	"corbel/integrations/setup"
	"corbel/server/build"
	"corbel/server/client"
	"corbel/tools"
)

// doctorResult is what doctor prints under --json.
type doctorResult struct {
	Checkout string `json:"checkout"`
	// OK is set if no check has failed.
	OK     bool          `json:"ok"`
	Checks []setup.Check `json:"checks"`
	// Readiness is nil if the index cannot be read. Its gaps fail nothing.
	Readiness *tools.Rating `json:"readiness,omitempty"`
}

func (r *doctorResult) add(link string, state setup.State, detail, fix string) {
	r.Checks = append(r.Checks, setup.Check{Link: link, State: state, Detail: detail, Fix: fix})
}

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check the links to your coding agents, and rate the repository's readiness",
		Long:    "Check each link between your coding agents and corbel, and say how to mend it.\nRate how ready the repository is for agents, and name the next step for each gap.\nIt changes no settings, and exits with 1 if a link is broken.",
		GroupID: groupSetup,
		Args:    cobra.NoArgs,
	}
	names := cmd.Flags().StringSlice("client", nil, "the `CLIENTS` to check, from "+strings.Join(integrations.Names(), ",")+" (default: those that have corbel)")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("client", cobra.FixedCompletions(integrations.Names(), cobra.ShellCompDirectiveNoFileComp)))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context(), *names) }
	return cmd
}

func (a *app) doctor(ctx context.Context, names []string) error {
	site, err := a.site(ctx)
	if err != nil {
		return err
	}
	clients := integrations.Clients()
	if len(names) > 0 {
		if clients, err = integrations.Choose(site, names); err != nil {
			return err
		}
	}
	r := &doctorResult{Checkout: site.Root}
	r.checkProgram(site)
	a.checkEngine(ctx, r, site)
	r.checkServer(ctx, site)
	if hook.Off(site.Repo) {
		r.add("hooks", setup.Warn, "`corbel off` has silenced them", "run `corbel on`")
	}
	r.checkClients(ctx, site, clients, len(names) > 0)
	r.OK = r.count(setup.Fail) == 0
	if err := a.print(r, r.describe()); err != nil || r.OK {
		return err
	}
	return quietExit(exitRefused)
}

func (r *doctorResult) checkProgram(site *setup.Site) {
	detail := "corbel " + build.Version() + " at " + site.Program
	switch found, err := exec.LookPath("corbel"); {
	case err != nil:
		r.add("program", setup.Warn, detail+", which agents cannot run as `corbel`", "put it on PATH under that name")
	case !setup.SameFile(found, site.Program):
		r.add("program", setup.Warn, detail+", but PATH has "+found, "remove one of the two, and run `corbel init`")
	default:
		r.add("program", setup.OK, detail, "")
	}
}

// checkServer starts this program as a client would, and asks for its tools.
func (r *doctorResult) checkServer(ctx context.Context, site *setup.Site) {
	const clientsWait = 30 * time.Second
	ctx, cancel := context.WithTimeout(ctx, clientsWait)
	defer cancel()
	transport := &mcp.CommandTransport{Command: exec.CommandContext(ctx, site.Program, "-C", site.Root, "mcp")}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "corbel-doctor", Version: build.Version()}, nil).Connect(ctx, transport, nil)
	var list *mcp.ListToolsResult
	if err == nil {
		defer session.Close()
		list, err = session.ListTools(ctx, nil)
	}
	if err != nil {
		r.add("mcp", setup.Fail, "`corbel mcp` does not answer: "+err.Error(), "run it in a terminal to see why, or install corbel again")
		return
	}
	r.add("mcp", setup.OK, fmt.Sprintf("`corbel mcp` lists %d tools", len(list.Tools)), "")
}

// checkEngine reads the answer of status, which has come through the daemon, the index and the records.
func (a *app) checkEngine(ctx context.Context, r *doctorResult, site *setup.Site) {
	var status struct {
		Daemon     *struct{ PID int }
		Index      struct{ Files int }
		RecordsGap string
		Plan       struct {
			Problems struct{ Items []plan.Problem }
		}
	}
	answer, err := a.call(ctx, "status", "{}", true)
	if err == nil {
		err = json.Unmarshal([]byte(answer), &status)
	}
	readLog := "read " + site.Short(site.StateDir()) + "/daemon.log"
	if err != nil {
		remedy := "run `corbel daemon stop` and try again; " + readLog
		if strings.Contains(err.Error(), store.SettingsPath+": ") {
			remedy = "correct " + store.SettingsPath
		}
		r.add("index", setup.Fail, err.Error(), remedy)
		return
	}
	const late = "; each hook must open the index itself, and lets the action through if that takes too long"
	switch {
	case status.Daemon != nil:
		r.add("daemon", setup.OK, fmt.Sprint("process ", status.Daemon.PID), "")
	case client.DaemonForbidden():
		r.add("daemon", setup.Warn, "CI or CORBEL_NO_DAEMON forbids one"+late, "unset that where you start your client")
	default:
		r.add("daemon", setup.Warn, "none can be reached"+late, "run `corbel daemon start` outside any sandbox; "+readLog)
	}
	r.add("index", setup.OK, fmt.Sprint("files: ", status.Index.Files), "")
	if strings.Contains(status.RecordsGap, store.ErrDamaged.Error()) {
		r.add("records", setup.Fail, store.ErrDamaged.Error()+", and every write fails", "run `corbel repair`")
	} else if status.RecordsGap != "" {
		r.add("records", setup.Warn, status.RecordsGap, "see that the disk has room and .git can be written; "+readLog)
	}
	if problems := status.Plan.Problems.Items; len(problems) > 0 {
		r.add("plan", setup.Warn, problems[0].String(), "mend that file; `corbel status` lists all such problems")
	}
	if answer, err = a.call(ctx, tools.Readiness.Name, "{}", true); err == nil {
		err = json.Unmarshal([]byte(answer), &r.Readiness)
	}
	if err != nil {
		r.add("rating", setup.Warn, err.Error(), "try again; "+readLog)
	}
}

// checkClients gives one line at most to a client that has nothing of corbel, unless it was named.
func (r *doctorResult) checkClients(ctx context.Context, site *setup.Site, clients []setup.Client, named bool) {
	connected := false
	for _, c := range clients {
		switch exam := site.Examine(ctx, c); {
		case exam.Connected || named:
			connected = true
			r.Checks = append(r.Checks, exam.Checks...)
		case site.Uses(c):
			r.Checks = append(r.Checks, slices.DeleteFunc(exam.Checks, func(c setup.Check) bool { return c.Link != "settings" })...)
			r.Checks = append(r.Checks, setup.Check{Client: c.Name, Link: "server", State: setup.Warn, Detail: c.Title + " is not set up here", Fix: exam.Init()})
		}
	}
	if !connected {
		r.add("clients", setup.Fail, "no client is set up for this checkout", "run `corbel init`")
	}
}

func (r *doctorResult) count(state setup.State) (n int) {
	for _, check := range r.Checks {
		if check.State == state {
			n++
		}
	}
	return n
}

func (r *doctorResult) describe() string {
	var text strings.Builder
	for i, check := range r.Checks {
		if i == 0 || check.Client != r.Checks[i-1].Client {
			fmt.Fprintln(&text, cmp.Or(check.Client, "corbel"))
		}
		fmt.Fprintf(&text, "  %-4s  %-8s  %s\n", check.State, check.Link, check.Detail)
		if check.Fix != "" {
			fmt.Fprintf(&text, "%18sTo mend it: %s.\n", "", check.Fix)
		}
	}
	if r.Readiness != nil {
		text.WriteString(r.Readiness.Text())
	}
	return text.String() + fmt.Sprintf("\nFailures: %d. Warnings: %d.", r.count(setup.Fail), r.count(setup.Warn))
}
