package main

import (
	"fmt"
	"strings"

	"github.com/invopop/jsonschema"
	"github.com/spf13/cobra"

	"corbel/tools"
)

// toolCommand makes a tool into a command. Its flags come from reflection, so
// they are made only if the command line has named it.
func (a *app) toolCommand(tool tools.Tool, named bool) *cobra.Command {
	if tool.Name == tools.CheckRules {
		return a.checkCommand()
	}
	if tool.Name == tools.Export {
		return a.exportCommand(tool)
	}
	if tool.Actions == nil {
		return a.askCommand(tool, "", named)
	}
	group := &cobra.Command{Use: tool.Name + " ACTION", Short: tool.Summary, Long: tool.Description, GroupID: groupAsk, Args: cobra.NoArgs}
	group.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	for _, action := range tool.Actions {
		tool.Positional = action.Positional
		cmd := a.askCommand(tool, action.Name, named)
		cmd.Use, cmd.Short, cmd.Long, cmd.GroupID = action.Name+strings.TrimPrefix(cmd.Use, tool.Name), action.Summary, "", ""
		group.AddCommand(cmd)
	}
	if tool.Name == "run" {
		a.addHeadless(group)
	}
	return group
}

// askCommand makes the command of a tool, or of one of its actions.
func (a *app) askCommand(tool tools.Tool, action string, named bool) *cobra.Command {
	if tool.Name == tools.Verify {
		return a.verifyCommand()
	}
	cmd := &cobra.Command{
		Use:               flagName(tool.Name),
		Short:             tool.Summary,
		Long:              tool.Description,
		GroupID:           groupAsk,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	flags := map[string]any{}
	var words *jsonschema.Schema
	if named {
		for name, property := range tool.Schema().Properties.FromOldest() {
			if name == tool.Positional {
				words = property
				cmd.Use += " [" + strings.ToUpper(name) + "...]"
				cmd.Args, cmd.ValidArgsFunction = cobra.ArbitraryArgs, a.completion(property)
			}
			if name != "checkout" && tool.Takes(action, name) { // -C does that
				flags[name] = a.addFlag(cmd, name, property)
			}
		}
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		arguments := map[string]any{}
		if action != "" {
			arguments["action"] = action
		}
		for name, value := range flags {
			if cmd.Flags().Changed(flagName(name)) {
				arguments[name] = value
			}
		}
		switch {
		case len(args) == 0:
		case arguments[tool.Positional] != nil:
			return fmt.Errorf("give %s either as words or with --%s, not both", tool.Positional, flagName(tool.Positional))
		case words.Type == "array":
			arguments[tool.Positional] = args
		default:
			arguments[tool.Positional] = strings.Join(args, " ")
		}
		if err := readPiped(cmd.InOrStdin(), piped[tool.Name+" "+action], arguments); err != nil {
			return err
		}
		return a.ask(cmd.Context(), tool.Name, arguments)
	}
	if tool.Name == "map" {
		a.addSave(cmd)
	}
	if tool.Name == "propose" {
		a.readOps(cmd)
	}
	return cmd
}

func flagName(argument string) string { return strings.ReplaceAll(argument, "_", "-") }

// addFlag adds the flag for an argument, and returns a pointer to its value.
func (a *app) addFlag(cmd *cobra.Command, argument string, property *jsonschema.Schema) any {
	name, flags := flagName(argument), cmd.Flags()
	usage := strings.ReplaceAll(property.Description, "`", "") // a quoted word would name the flag's value
	if values := choices(property); values != nil {
		usage += " One of: " + strings.Join(values, ", ") + "."
	}
	var value any
	switch property.Type {
	case "boolean":
		return flags.Bool(name, false, usage)
	case "integer":
		value = flags.Int(name, 0, usage)
	case "number":
		value = flags.Float64(name, 0, usage)
	case "array":
		value = flags.StringArray(name, nil, usage)
	default:
		value = flags.String(name, "", usage)
	}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, a.completion(property)))
	return value
}
