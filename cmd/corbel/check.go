package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"corbel/server/build"
	"corbel/tools"
)

var checkFormats = []string{"text", "json", "sarif", "github"}

func (a *app) checkCommand() *cobra.Command {
	var base, format, file string
	var old, suggest bool
	cmd := &cobra.Command{
		Use:     "check [TARGETS...]",
		Aliases: []string{flagName(tools.CheckRules)},
		Short:   "Judge the code by the project's rules",
		Long: "Judge the code by the policies in .corbel/rules. Targets are paths, nodes or rule:ID.\n" +
			"The exit code is 1 for a new enforced error, and 2 if an enforced rule could not be judged.",
		GroupID: groupAsk,
	}
	flags := cmd.Flags()
	flags.StringVar(&base, "base", "", "count as new what `REV` lacks, and judge by its rules too")
	flags.StringVar(&format, "format", "text", "one of "+strings.Join(checkFormats, ", "))
	flags.StringVarP(&file, "output", "o", "-", "write to `FILE` instead of standard output")
	flags.BoolVar(&old, "old", false, "list old violations in the text too")
	flags.BoolVar(&suggest, "suggest", false, "offer rules that the code already keeps")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(checkFormats, cobra.ShellCompDirectiveNoFileComp)))
	cmd.RunE = func(cmd *cobra.Command, targets []string) error {
		switch format = strings.ToLower(format); {
		case !slices.Contains(checkFormats, format):
			return fmt.Errorf("no format %q; choose from %s", format, strings.Join(checkFormats, ", "))
		case a.json && flags.Changed("format") && format != "json":
			return fmt.Errorf("give --json or --format %s, not both", format)
		case flags.Changed("base") && strings.TrimSpace(base) == "":
			return errors.New("--base is empty; give a revision, or leave it out")
		case suggest && format != "text" && format != "json":
			return errors.New("--suggest writes only text or json")
		case a.json:
			format = "json"
		}
		in := map[string]any{"base": base, "suggest": suggest, "old": old || format == "json" || format == "sarif"}
		if len(targets) > 0 {
			in["targets"] = targets
		}
		arguments, err := json.Marshal(in)
		if err != nil {
			return err
		}
		answer, err := a.call(cmd.Context(), tools.CheckRules, string(arguments), !suggest || format == "json")
		if err != nil {
			return err
		}
		if suggest {
			return a.output(file, answer)
		}
		return a.reportCheck(answer, format, file, old)
	}
	return cmd
}

// reportCheck writes the tool's JSON in a format, and gives the exit code.
func (a *app) reportCheck(answer, format, file string, old bool) (err error) {
	checked := tools.Checked{ListOld: old}
	if err := json.Unmarshal([]byte(answer), &checked); err != nil {
		return err
	}
	switch format {
	case "text":
		answer = checked.Text()
	case "github":
		answer = checked.Annotations()
	case "sarif":
		if answer, err = checked.SARIF(build.Version()); err != nil {
			return err
		}
	}
	if err := a.output(file, answer); err != nil || checked.Result == tools.CheckPassed {
		return err
	}
	if checked.Result == tools.CheckFailed {
		if file != "-" {
			fmt.Fprintf(os.Stderr, "corbel: the check failed; see %s\n", file)
		}
		return quietExit(exitRefused)
	}
	for _, problem := range checked.Problems {
		if problem.Fatal {
			fmt.Fprintln(os.Stderr, "corbel: a rule could not be judged:", tools.Presentable(errors.New(problem.String())))
			break
		}
	}
	return quietExit(exitError)
}
