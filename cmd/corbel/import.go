package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"corbel/engine/importer"
	"corbel/tools"
)

func (a *app) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import PATH",
		Short: "Propose the flows of a draw.io file, a Mermaid flowchart, a bundle or an ArchiCode project",
		Long: "Read a diagram or a plan, and print the proposal that brings it into .corbel, with what it could not carry over.\n" +
			"Nothing is written until a person accepts it with `corbel approve`. A PATH of - is standard input.",
		Example: "  corbel import docs/shop.drawio\n  corbel import README.md --as Overview\n  corbel import .archicode",
		GroupID: groupAsk,
		Args:    cobra.ExactArgs(1),
	}
	as := cmd.Flags().String("as", "", "give a diagram's flow this `TITLE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in, err := a.readImport(cmd, args[0])
		if err != nil {
			return tools.Presentable(tools.CannotRead(args[0], err))
		}
		in.As = *as
		return a.ask(cmd.Context(), tools.Import.Name, in)
	}
	return cmd
}

func (a *app) readImport(cmd *cobra.Command, path string) (in tools.Importing, err error) {
	if path == "-" {
		in.Name = "diagram"
		in.Data, err = importer.ReadAll(cmd.InOrStdin(), new(int64(importer.MaxBytes)))
		return in, err
	}
	if path, err = a.absolute(path); err != nil {
		return in, err
	}
	dir := filepath.Dir(path)
	in.Source, err = importer.Load(os.DirFS(dir), filepath.Base(path), func(name string) error {
		in.Paths = append(in.Paths, filepath.Join(dir, name))
		return nil
	})
	return in, err
}
