package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/invopop/jsonschema"
	"github.com/spf13/cobra"

	"corbel/resources"
	"corbel/server/client"
)

// maxCompletion is how long a press of the tab key waits for the daemon.
const maxCompletion = time.Second

// choices returns the values that an argument, or each of its items, is limited to.
func choices(property *jsonschema.Schema) (values []string) {
	if property.Items != nil {
		property = property.Items
	}
	for _, value := range property.Enum {
		values = append(values, fmt.Sprint(value))
	}
	return values
}

// completion returns the shell's completion for an argument: its choices, node
// ids if its description says that it takes a node, or else files.
func (a *app) completion(property *jsonschema.Schema) cobra.CompletionFunc {
	if values := choices(property); values != nil {
		return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	}
	if strings.Contains(property.Description, "node") {
		return a.completeNodes
	}
	return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
}

// completeNodes asks a daemon that is already running. Where that gives nothing, the shell offers files.
func (a *app) completeNodes(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(cmd.Context(), maxCompletion)
	defer cancel()
	a.opened = client.New(client.Options{Dir: a.dir, NoDaemon: true, DaemonOnly: true})
	ids, _ := a.opened.IDs(ctx, resources.NodeKind, typed)
	return slices.DeleteFunc(ids, func(id string) bool { return !strings.HasPrefix(id, typed) }), cobra.ShellCompDirectiveDefault
}
