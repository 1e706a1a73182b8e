package main

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"corbel/server"
	"corbel/server/client"
)

func (a *app) mcpCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "mcp", Short: "Serve MCP on standard input and output, or over HTTP", GroupID: groupSetup, Args: cobra.NoArgs}
	flags := cmd.Flags()
	overHTTP := flags.Bool("http", false, "serve by Streamable HTTP on loopback, behind a bearer token")
	port := flags.Int("port", 0, "with --http, the port to use from now on, or 0 for any free one")
	token := flags.Bool("token", false, "print the bearer token")
	rotate := flags.Bool("rotate-token", false, "replace the bearer token at once, and print the new one")
	cmd.MarkFlagsMutuallyExclusive("http", "token", "rotate-token")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch {
		case !*overHTTP && flags.Changed("port"):
			return errors.New("--port goes with --http")
		case *token || *rotate:
			return a.printToken(cmd.Context(), *rotate)
		case !*overHTTP:
			return a.serveStdio(cmd.Context())
		case !flags.Changed("port"):
			port = nil
		}
		return a.serveHTTP(cmd.Context(), port)
	}
	return cmd
}

func (a *app) printToken(ctx context.Context, rotate bool) error {
	repo, err := a.client().Repo(ctx)
	if err != nil {
		return err
	}
	token, err := server.DoorOf(repo).Token(rotate)
	if err != nil {
		return err
	}
	return a.print(tokenResult{token}, token)
}

func (a *app) serveStdio(ctx context.Context) error {
	ctx, stop := untilSignal(ctx)
	defer stop()
	dir, err := filepath.Abs(a.dir) // the session may outlive its folder
	if err != nil {
		return err
	}
	a.opened = client.New(client.Options{Dir: dir, NoDaemon: client.DaemonForbidden(), Watch: true, Listed: true})
	return server.ServeStdio(ctx, a.opened)
}

func (a *app) serveHTTP(ctx context.Context, port *int) error {
	ctx, stop := untilSignal(ctx)
	defer stop()
	a.opened = client.New(client.Options{Dir: a.dir, NoDaemon: client.DaemonForbidden(), Watch: true, Listed: true, Shared: true})
	repo, err := a.opened.Repo(ctx)
	if err != nil {
		return err
	}
	door := server.DoorOf(repo)
	listener, err := door.Listen(port)
	if err != nil {
		return err
	}
	defer listener.Close()
	url := "http://" + listener.Addr().String() + server.HTTPPath
	if err := a.print(serveResult{repo.Root, url}, "Serving MCP at "+url+"\n`corbel mcp --token` prints the bearer token."); err != nil {
		return err
	}
	return server.ServeHTTP(ctx, a.opened, listener, door)
}
