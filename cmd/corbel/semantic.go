package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"corbel/engine/disk"
	"corbel/engine/embedding"
	"corbel/engine/semantic"
	"corbel/integrations/hub"
	"corbel/server/client"
)

func (a *app) semanticCommand() *cobra.Command {
	child := func(name, short string, run func(context.Context) error) *cobra.Command {
		return plainCommand(name, short, func(ctx context.Context) error {
			if err := noAgent("semantic " + name); err != nil {
				return err
			}
			return run(ctx)
		})
	}
	var model, runtime string
	on := child("on", "Fetch a model if need be, and use it in this repository", func(ctx context.Context) error { return a.semanticOn(ctx, model, runtime) })
	on.Flags().StringVar(&model, "model", "", "a `MODEL` on the hub, as OWNER/NAME, or a folder, as ./NAME (default "+embedding.DefaultModel+")")
	on.Flags().StringVar(&runtime, "runtime", "", "the `PATH` of ONNX Runtime's library, or of a folder that has it")
	off := child("off", "Search this repository by words alone", func(ctx context.Context) error {
		repo, err := a.client().Repo(ctx)
		if err == nil {
			err = semantic.TurnOff(repo)
		}
		if err != nil {
			return err
		}
		return a.print(semanticOffResult{}, "Semantic search is off. `corbel semantic clear` deletes its vectors.")
	})
	var models bool
	clearing := child("clear", "Delete the vectors of all your repositories", func(context.Context) error {
		freed, err := semantic.Clear(models)
		if err != nil {
			return err
		}
		return a.print(semanticClearResult{freed}, fmt.Sprintf("Deleted %.1f MB. Where semantic search is on, its vectors are made again.", float64(freed)/1e6))
	})
	clearing.Flags().BoolVar(&models, "models", false, "also delete the models that corbel has fetched")
	return parentCommand(&cobra.Command{Use: "semantic", Short: "Let context and search find things by meaning, with a local model", GroupID: groupDecide}, on, off, clearing)
}

func (a *app) semanticOn(ctx context.Context, model, runtime string) error {
	repo, err := a.client().Repo(ctx)
	if err != nil {
		return err
	}
	// OWNER/NAME always means the hub, so that no folder of a repository can stand in for a model.
	if model != "" && !hub.IsName(model) {
		given := model
		if model, err = a.absolute(model); err != nil {
			return err
		} else if !disk.IsFolder(model) {
			return fmt.Errorf("%q is neither a folder nor a model's name, which is OWNER/NAME", given)
		}
	}
	if runtime != "" {
		if runtime, err = a.absolute(runtime); err != nil {
			return err
		}
	}
	source := hub.FromEnvironment()
	if isTerminal(os.Stderr) {
		source.Watch = func(file string, size int64) io.Writer { return progressbar.DefaultBytes(size, "Fetching "+file) }
	}
	choice, err := semantic.TurnOn(ctx, repo, source, model, runtime)
	if err != nil {
		return err
	}
	next := "`corbel index` embeds the checkout."
	if !client.DaemonForbidden() {
		if _, err := a.client().Index(ctx, client.Waiting{}); err == nil { // any request sets the daemon to work
			next = "The checkout is embedded in the background: `corbel status` shows how far, and `corbel index` waits for it."
		}
	}
	return a.print(choice, fmt.Sprintf("Semantic search is on, with %s and %s.\n%s", choice.Model, choice.Runtime, next))
}
