package main

import (
	"bytes"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"corbel/tools"
)

func (a *app) exportCommand(tool tools.Tool) *cobra.Command {
	var file string
	export := parentCommand(&cobra.Command{Use: tool.Name, Short: tool.Summary, GroupID: groupAsk})
	export.PersistentFlags().StringVarP(&file, "output", "o", "-", "write to `FILE` instead of standard output")
	for _, format := range tools.ExportFormats {
		exporting := &tools.Exporting{Format: format.Name}
		cmd := &cobra.Command{Use: format.Name, Short: format.Summary, Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions}
		if format.Flows {
			cmd.Flags().StringSliceVar(&exporting.Flows, "flow", nil, "the `FLOW` to export, several with commas, or all")
		}
		if format.Levels {
			cmd.Flags().StringVar(&exporting.Node, "node", "", "start from this `NODE`, given by its id, name or path")
			cmd.Flags().IntVar(&exporting.Depth, "depth", 0, "show `N` levels")
		}
		cmd.RunE = func(cmd *cobra.Command, _ []string) error {
			if format.Binary && file == "-" && isTerminal(os.Stdout) {
				return fmt.Errorf("%w: a %s file is not for a terminal; add -o map.%s, or redirect the output", tools.ErrRefused, format.Name, format.Extension)
			}
			return a.export(cmd.Context(), *exporting, file)
		}
		export.AddCommand(cmd)
	}
	return export
}

func (a *app) export(ctx context.Context, exporting tools.Exporting, file string) error {
	if file == "-" {
		return a.client().Export(ctx, exporting, afterBar{&a.bar, a.out}, a.bar.waiting())
	}
	var whole bytes.Buffer // an export that fails leaves the file as it was
	if err := a.client().Export(ctx, exporting, &whole, a.bar.waiting()); err != nil {
		return err
	}
	return a.output(file, whole.String())
}
