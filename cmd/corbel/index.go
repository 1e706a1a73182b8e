package main

import (
	"bytes"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"corbel/server/service"
)

func (a *app) indexCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "index",
		Short:   "Index the checkout, and return when every query is ready",
		GroupID: groupSetup,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			indexed, err := a.index(cmd.Context())
			if err != nil {
				return err
			}
			return a.print(indexed, fmt.Sprintf("The index of %s is current. Files: %d", indexed.Checkout, indexed.Files))
		},
	}
}

// index returns once the checkout is indexed, showing progress on a terminal.
func (a *app) index(ctx context.Context) (service.Indexed, error) {
	defer a.bar.clear()
	return a.client().Index(ctx, a.bar.waiting())
}

func (a *app) exportCommand() *cobra.Command {
	var file string
	export := parentCommand(&cobra.Command{Use: "export", Short: "Write out the graph in full", GroupID: groupAsk}, &cobra.Command{
		Use:   "edges",
		Short: "Write every edge between files as a line of JSON",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.exportEdges(cmd.Context(), file) },
	})
	export.PersistentFlags().StringVarP(&file, "output", "o", "-", "write to `FILE` instead of standard output")
	return export
}

func (a *app) exportEdges(ctx context.Context, file string) error {
	if file == "-" {
		return a.client().ExportEdges(ctx, afterBar{&a.bar, a.out}, a.bar.waiting())
	}
	var whole bytes.Buffer // an export that fails leaves the file as it was
	if err := a.client().ExportEdges(ctx, &whole, a.bar.waiting()); err != nil {
		return err
	}
	return a.output(file, whole.String())
}
