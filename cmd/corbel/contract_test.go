package main

import (
	"flag"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"corbel/engine/audit"
	"corbel/engine/semantic"
	"corbel/engine/trace"
	"corbel/prompts"
	"corbel/resources"
	"corbel/server/service"
	"corbel/tools"
	"corbel/tools/contracttest"
	"corbel/viewer"
)

var update = flag.Bool("update", false, "record additions in testdata/snapshots/contract.txt and printed.txt, and rewrite docs/reference.md")

// everyCommand lists the root and all below it. A command makes its flags only if it is named, so each is.
func everyCommand() []*cobra.Command {
	var names []string
	for _, cmd := range new(app).rootCommand(nil).Commands() {
		names = append(names, cmd.Name())
	}
	var walk func(*cobra.Command) []*cobra.Command
	walk = func(cmd *cobra.Command) []*cobra.Command {
		all := []*cobra.Command{cmd}
		for _, child := range cmd.Commands() {
			all = append(all, walk(child)...)
		}
		return all
	}
	return walk(new(app).rootCommand(names))
}

// TestContract keeps what agents, scripts and saved links rely on.
func TestContract(t *testing.T) {
	var facts contracttest.Facts
	for _, tool := range tools.All {
		if facts.AddSchema("tool "+tool.Name, tool.Schema()); tool.ReadOnly {
			facts.Add("tool", tool.Name, "only reads")
		}
		for _, action := range tool.Actions {
			for name := range tool.Schema().Properties.FromOldest() {
				if tool.Takes(action.Name, name) {
					facts.Add("tool", tool.Name, action.Name, "takes", name)
				}
			}
		}
	}
	for _, kind := range resources.Kinds {
		facts.Add("resource", kind.Template())
	}
	facts.Add("resource", resources.Root.URI())
	for _, prompt := range prompts.All {
		facts.Add("prompt", prompt.Name, "takes", prompt.Argument)
	}
	for _, route := range viewer.Routes() {
		facts.Add("viewer", route)
	}
	for _, cmd := range everyCommand() {
		addCommand(&facts, cmd)
	}
	facts.Check(t, "testdata/snapshots/contract.txt", *update)
}

func addCommand(facts *contracttest.Facts, cmd *cobra.Command) {
	path := cmd.CommandPath()
	facts.Add(path)
	for count := 0; count <= 2 && !cmd.HasSubCommands(); count++ {
		if cmd.ValidateArgs(slices.Repeat([]string{"word"}, count)) == nil {
			facts.Add(path, fmt.Sprintf("takes %d words", count))
		}
	}
	add := func(f *pflag.Flag) {
		if cmd.HasParent() && cmd.Root().PersistentFlags().Lookup(f.Name) == f {
			return
		}
		if facts.Add(path, "--"+f.Name, f.Value.Type()); f.Shorthand != "" {
			facts.Add(path, "-"+f.Shorthand, "is", "--"+f.Name)
		}
		facts.Add(path, "--"+f.Name, "defaults to", strconv.Quote(f.DefValue))
		if strings.Join(f.Annotations[cobra.BashCompOneRequiredFlag], "") == "true" {
			facts.Require(path, "--"+f.Name)
		}
	}
	cmd.LocalFlags().VisitAll(add)
	cmd.InheritedFlags().VisitAll(add)
}

// printed has what the commands that are not tools print under --json.
var printed = map[string]any{
	"init": initResult{}, "uninstall": uninstallResult{}, "doctor": doctorResult{}, "index": service.Indexed{}, "agents-md": tools.Guides{},
	"approve": approved{}, "audit": audit.Report{}, "visibility": tools.Sight{}, "preview": tools.Sight{}.Preview, "skills": skillsResult{},
	"backup": tools.Kept{}.Saved, "restore": tools.Kept{}.Plan, "repair": tools.Kept{}.Repaired, "trash": trashResult{},
	"projects": projectsResult{}, "daemon": daemonResult{}, "semantic": semantic.Choice{}, "bench": benchResult{}, "watch": trace.Event{},
	"version": versionResult{}, "migrate": migrateResult{}, "executors": executorsResult{}, "open": openResult{}, "off": hooksResult{}, "prompt": promptResult{},
	"daemon stop": daemonStopResult{}, "mcp --http": serveResult{}, "mcp --token": tokenResult{}, "bench tasks": benchTasksResult{},
	"semantic off": semanticOffResult{}, "semantic clear": semanticClearResult{}, "any deciding command": actResult{}, "any failure": errorResult{},
}

func TestContractOfPrintedJSON(t *testing.T) {
	var facts contracttest.Facts
	for command, value := range printed {
		facts.AddShape(command, reflect.TypeOf(value))
	}
	facts.Check(t, "testdata/snapshots/printed.txt", *update)
}

// A map would keep its keys out of the snapshot.
func TestNoCommandPrintsAMap(t *testing.T) {
	files, _ := filepath.Glob("*.go")
	for _, file := range files {
		if found := regexp.MustCompile(`\.print(JSON)?\(map\[.*`).FindString(fileText(t, file)); found != "" {
			t.Errorf("%s: give this a type, and list that in printed: %s", file, found)
		}
	}
}
