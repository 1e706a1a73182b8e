package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"corbel/integrations"
	"corbel/integrations/setup"
	"corbel/tools"
)

// initFlags holds the flags of init. The pointers are nil unless the flag was given.
type initFlags struct {
	clients             []string
	team, hooks, skills *bool
	dryRun, yes         bool
}

// initResult is what init prints under --json.
type initResult struct {
	Checkout string                  `json:"checkout"`
	DryRun   bool                    `json:"dry_run"`
	Clients  map[string]setup.Choice `json:"clients"`
	Map      json.RawMessage         `json:"map,omitempty"`
	setup.Report
}

func (a *app) initCommand() *cobra.Command {
	var flags initFlags
	cmd := &cobra.Command{
		Use:     "init",
		Short:   "Map the checkout, and connect your coding agents to it",
		Long:    "Map the checkout, and connect your coding agents to it. The settings are personal, and\nleave `git status` as it was, unless you give --team. Your choices are remembered.",
		GroupID: groupSetup,
		Args:    cobra.NoArgs,
	}
	cmd.Flags().StringSliceVar(&flags.clients, "client", nil, "the `CLIENTS` to set up, from "+strings.Join(integrations.Names(), ",")+" (default: those you use)")
	cmd.Flags().Bool("team", false, "write settings to commit; --team=false goes back to personal ones")
	cmd.Flags().Bool("hooks", true, "install the hooks; --hooks=false takes them out")
	cmd.Flags().Bool("skills", true, "install the skills and subagents; --skills=false takes them out")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "say what would change, and write nothing")
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "allow the read-only tools and add a few lines of instructions, without asking")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("client", cobra.FixedCompletions(integrations.Names(), cobra.ShellCompDirectiveNoFileComp)))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		given := func(name string) *bool {
			if value, err := cmd.Flags().GetBool(name); err == nil && cmd.Flags().Changed(name) {
				return &value
			}
			return nil
		}
		flags.team, flags.hooks, flags.skills = given("team"), given("hooks"), given("skills")
		return a.initialize(cmd.Context(), flags)
	}
	return cmd
}

// site opens the checkout for setting up clients.
func (a *app) site(ctx context.Context) (*setup.Site, error) {
	repo, err := a.client().Repo(ctx)
	if err != nil {
		return nil, err
	}
	program, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find this program: %w", err)
	}
	var readOnly []string
	for _, tool := range tools.All {
		if tool.ReadOnly {
			readOnly = append(readOnly, tool.Name)
		}
	}
	return setup.Open(repo, program, readOnly)
}

func (a *app) initialize(ctx context.Context, flags initFlags) error {
	site, err := a.site(ctx)
	if err != nil {
		return err
	}
	clients, err := integrations.Choose(site, flags.clients)
	if err != nil {
		return err
	}
	result := initResult{Checkout: site.Root, DryRun: flags.dryRun, Clients: flags.choices(site, clients)}
	// Settings that cannot be changed are found before the index is built, and anything written.
	if result.Report, err = site.Install(ctx, clients, result.Clients, true); err != nil {
		return err
	}
	interactive := !a.json && !flags.dryRun && isTerminal(os.Stdin) && isTerminal(os.Stdout)
	if !flags.dryRun {
		if result.Map, err = a.showMap(ctx); err != nil {
			return err
		}
		if interactive {
			a.makeOffers(site, clients, result.Clients)
		}
		if result.Report, err = site.Install(ctx, clients, result.Clients, false); err != nil {
			return err
		}
	}
	result.Next = append(result.Next, closingAdvice(site, clients, result, interactive)...)
	return a.print(result, describeSetup(site, result.Report, flags.dryRun, "The settings are already in place."))
}

// choices lays the flags over what was chosen before.
func (f initFlags) choices(site *setup.Site, clients []setup.Client) map[string]setup.Choice {
	choices := map[string]setup.Choice{}
	for _, client := range clients {
		choice := site.Remembered()[client.Name]
		if f.team != nil {
			choice.Team = *f.team
		}
		if f.hooks != nil {
			choice.NoHooks = !*f.hooks
		}
		if f.skills != nil {
			choice.NoSkills = !*f.skills
		}
		if f.yes {
			choice.Allow, choice.Instruct = true, true
		}
		choices[client.Name] = choice
	}
	return choices
}

// showMap indexes the checkout and prints the top of its map or, under --json, returns it.
func (a *app) showMap(ctx context.Context) (json.RawMessage, error) {
	_, err := a.client().Index(ctx, a.bar.waiting())
	if a.bar.clear(); err != nil {
		return nil, err
	}
	answer, err := a.call(ctx, "map", "{}", a.json)
	if err != nil || a.json {
		return json.RawMessage(answer), err
	}
	_, err = fmt.Fprintln(a.out, answer)
	return nil, err
}

// openOffers reports which offers some client has yet to accept.
func openOffers(clients []setup.Client, choices map[string]setup.Choice) (allow, instruct bool) {
	for _, client := range clients {
		allow = allow || client.AsksForTools && !choices[client.Name].Allow
		instruct = instruct || !choices[client.Name].Instruct
	}
	return allow, instruct
}

// makeOffers asks on the terminal. The end of input is a no.
func (a *app) makeOffers(site *setup.Site, clients []setup.Client, choices map[string]setup.Choice) {
	input := bufio.NewScanner(os.Stdin)
	ask := func(question string) bool {
		fmt.Fprint(a.out, question, " [Y/n] ")
		defer fmt.Fprintln(a.out)
		return input.Scan() && slices.Contains([]string{"", "y", "yes"}, strings.ToLower(strings.TrimSpace(input.Text())))
	}
	allow, instruct := openOffers(clients, choices)
	allow = allow && ask("Let agents run the read-only tools ("+strings.Join(site.ReadOnly, ", ")+") without asking?")
	instruct = instruct && ask("    "+strings.ReplaceAll(setup.Advice, "\n", "\n    ")+"\n\nAdd these lines to the agents' instructions?")
	for name, choice := range choices {
		choice.Allow, choice.Instruct = choice.Allow || allow, choice.Instruct || instruct
		choices[name] = choice
	}
}

// closingAdvice is what to do next that concerns no one client.
func closingAdvice(site *setup.Site, clients []setup.Client, result initResult, asked bool) (steps []string) {
	for _, choice := range result.Clients {
		if choice.Team && len(result.Changes) > 0 {
			steps = append(steps, "Commit the settings that `git status` shows. Teammates with corbel then run `corbel init`.")
			break
		}
	}
	switch allow, instruct := openOffers(clients, result.Clients); {
	case asked:
	case allow:
		steps = append(steps, "No tool was allowed. `corbel init --yes` allows the read-only tools, and adds a few lines of instructions.")
	case instruct:
		steps = append(steps, "`corbel init --yes` adds a few lines of instructions that tell agents when to use corbel.")
	}
	if len(result.Changes) > 0 && !result.DryRun {
		steps = append(steps, "After your first session, `corbel doctor` shows whether all of it works.")
	}
	if strings.Contains(site.Program, "/go-build") {
		steps = append(steps, "The settings point to a temporary build from `go run`. Install corbel, and run `corbel init` again.")
	}
	return steps
}
