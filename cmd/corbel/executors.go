package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"corbel/engine/executor"
	"corbel/integrations"
)

// executorsResult is what executors prints under --json.
type executorsResult struct {
	Executor string `json:"executor"`
	// Executors has the path of each one's program, or "" if that is not installed.
	Executors map[string]string           `json:"executors"`
	Notify    bool                        `json:"notify"`
	Profiles  map[string]executor.Profile `json:"profiles"`
	Settings  string                      `json:"settings"`
}

// executorsCommand shows no arguments of a template, which may hold a key.
func (a *app) executorsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "executors", Short: "Check your own settings, and list the agents and profiles for headless runs", GroupID: groupSetup, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			settings, err := executor.LoadSettings()
			if err != nil {
				return err
			}
			lines := []string{"Settings: " + executor.SettingsPath(), "Executors:"}
			programs := map[string]string{}
			for _, name := range integrations.Executors(settings) {
				if _, err := integrations.Executor(name, settings); err != nil {
					return err
				}
				program := settings.Executors[name].Path(name)
				programs[name] = executor.Task{}.Find(program)
				lines = append(lines, "  "+name+": "+cmp.Or(programs[name], program+" is not installed"))
			}
			lines = append(lines, "Profiles:")
			profiles := settings.AllProfiles()
			for _, name := range slices.Sorted(maps.Keys(profiles)) {
				p := profiles[name]
				chosen := cmp.Or(p.Executor, settings.Executor)
				if _, err := integrations.Executor(chosen, settings); chosen != "" && err != nil {
					return fmt.Errorf("profile %s: %w", name, err)
				}
				line := fmt.Sprintf("  %s: %s, with %s", name, cmp.Or(chosen, "any executor"), executor.Model{Name: p.Model, Effort: p.Effort})
				if work := settings.WorkOf(name); work != nil {
					line += "; for " + strings.Join(work, ", ")
				}
				lines = append(lines, line)
			}
			lines = append(lines, "Notifications: "+map[bool]string{true: "on", false: "off"}[settings.Notify])
			value := executorsResult{settings.Executor, programs, settings.Notify, profiles, executor.SettingsPath()}
			return a.print(value, strings.Join(lines, "\n"))
		},
	}
}
