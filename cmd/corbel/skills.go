package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/skill"
	"corbel/integrations"
	"corbel/integrations/setup"
	"corbel/tools"
)

// skillsResult is what the commands of skills print under --json.
type skillsResult struct {
	Checkout string         `json:"checkout"`
	Skills   []listedSkill  `json:"skills"`
	Problems []plan.Problem `json:"problems,omitempty"`
	*setup.Report
}

type listedSkill struct {
	Name        string                      `json:"name"`
	On          bool                        `json:"on"`
	Path        string                      `json:"path"`
	Description string                      `json:"description"`
	Clients     map[string]setup.SkillState `json:"clients"`
}

func (a *app) skillsCommand() *cobra.Command {
	var clients []string
	cmd := &cobra.Command{
		Use:     "skills",
		Short:   "List the project's own skills, switch them on and off, and install them",
		GroupID: groupSetup,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.skills(cmd.Context(), clients, nil) },
	}
	cmd.PersistentFlags().StringSliceVar(&clients, "client", nil, "the `CLIENTS` to install for, from "+strings.Join(integrations.Names(), ",")+" (default: those you use)")
	cmd.AddCommand(&cobra.Command{
		Use:   "install",
		Short: "Give each client the skills that are on, and take away the others",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.skills(cmd.Context(), clients, func(string) error { return nil })
		},
	})
	for _, state := range []string{"on", "off"} {
		cmd.AddCommand(&cobra.Command{
			Use:               state + " NAME...",
			Short:             "Switch skills " + state + " in their files, and install that",
			ValidArgsFunction: a.completeSkills,
			RunE: func(cmd *cobra.Command, names []string) error {
				if len(names) == 0 {
					return errors.New("name a skill; `corbel skills` lists them")
				}
				return a.skills(cmd.Context(), clients, func(root string) error { return skill.Switch(root, state == "on", names...) })
			},
		})
	}
	return cmd
}

func (a *app) completeSkills(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if repo, err := a.client().Repo(cmd.Context()); err == nil {
		skills, _ := skill.Load(repo.Root)
		for _, s := range skills {
			names = append(names, s.ID)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// skills lists the skills. Given a change, it first makes that and installs them.
func (a *app) skills(ctx context.Context, names []string, change func(root string) error) error {
	site, err := a.site(ctx)
	if err != nil {
		return err
	}
	clients, err := integrations.Choose(site, names)
	if err != nil {
		return err
	}
	result, text := skillsResult{Checkout: site.Root, Skills: []listedSkill{}}, ""
	if change != nil {
		if err := change(site.Root); err != nil {
			return tools.Presentable(err)
		}
		report, err := site.InstallSkills(ctx, clients)
		if err != nil {
			return err
		}
		result.Report, text = &report, describeSetup(site, report, false, "The clients' files need no change.")+"\n\n"
	}
	skills, problems := skill.Load(site.Root)
	for _, s := range skills {
		listed := listedSkill{s.ID, s.On(), s.Path, phrase.Flat(s.Description), map[string]setup.SkillState{}}
		for _, c := range clients {
			listed.Clients[c.Name] = site.SkillState(c, s)
		}
		result.Skills = append(result.Skills, listed)
	}
	result.Problems = problems
	return a.print(result, text+result.describe(site, clients))
}

func (r skillsResult) describe(site *setup.Site, clients []setup.Client) string {
	var lines, advice []string
	for _, s := range r.Skills {
		line := s.Name + map[bool]string{true: ": on", false: ": off"}[s.On]
		for _, c := range clients {
			state := s.Clients[c.Name]
			if s.On || state != setup.Absent {
				line += fmt.Sprintf("; %s %s", c.Name, state)
			}
			switch {
			case s.On && site.Remembered()[c.Name].NoSkills:
				advice = append(advice, "Skills are left out of "+c.Title+"; `corbel init --skills` brings them back.")
			case r.Report == nil && state != setup.Taken && state != map[bool]setup.SkillState{true: setup.Current, false: setup.Absent}[s.On]:
				advice = append(advice, "`corbel skills install` brings the clients up to date.")
			}
		}
		lines = append(lines, line, "  > "+phrase.Cut(s.Description, 200))
	}
	for _, p := range r.Problems {
		lines = append(lines, phrase.Flat(p.String()))
	}
	if lines == nil {
		return "No skills. Write one as " + skill.Dir + "/NAME/" + skill.File + ", with a description in its front matter, and run `corbel skills install`."
	}
	slices.Sort(advice)
	return strings.Join(append(lines, slices.Compact(advice)...), "\n")
}
