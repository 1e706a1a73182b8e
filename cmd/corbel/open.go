package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"corbel/integrations"
	"corbel/server/client"
	"corbel/server/service"
)

// browserPatience is how long the program that opens a link may take to fail. Some return only when the browser exits.
const browserPatience = 3 * time.Second

func (a *app) openCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "open", Short: "Show the viewer in a browser, and pair that browser for deciding", GroupID: groupAsk, Args: cobra.NoArgs}
	port := cmd.Flags().Int("port", 0, "serve on port `N` from now on, as for SSH or a container; 0 for any")
	noBrowser := cmd.Flags().Bool("no-browser", false, "only print the map and the links")
	forget := cmd.Flags().Bool("forget", false, "first end all links and pairings")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		opening := service.Opening{Forget: *forget}
		if cmd.Flags().Changed("port") {
			if opening.Port = port; *port < 0 || *port > 65535 {
				return fmt.Errorf("--port takes a number from 0 to 65535, not %d", *port)
			}
		}
		return a.open(cmd.Context(), opening, !*noBrowser && hasBrowser())
	}
	return cmd
}

func hasBrowser() bool {
	return cmp.Or(os.Getenv("BROWSER"), os.Getenv("DISPLAY"), os.Getenv("WAYLAND_DISPLAY")) != "" || runtime.GOOS != "linux" && os.Getenv("SSH_CONNECTION") == ""
}

// open gives the pairing link only to a browser or a terminal, and to neither if an agent runs the command.
func (a *app) open(ctx context.Context, opening service.Opening, browsing bool) error {
	byPerson := integrations.AgentMarker(os.Environ()) == ""
	printing := byPerson && !a.json && isTerminal(os.Stdout)
	opening.Pair = byPerson && (browsing || printing)
	links, err := a.client().Open(ctx, opening)
	if errors.Is(err, client.ErrNoViewer) && client.DaemonForbidden() && !a.json {
		if err := a.printAnswer(ctx, "map", "{}"); err != nil {
			return err
		}
		return a.print(nil, "\nThere is no viewer, as CI or CORBEL_NO_DAEMON is set. To have one all the same, run `corbel daemon start` first.")
	} else if err != nil {
		return err
	}
	if opened := browsing && openBrowser(cmp.Or(links.Pairing, links.ReadOnly)); opened || a.json {
		return a.print(openResult{opened, links.ReadOnly}, "The viewer is open in your browser: "+links.ReadOnly)
	}
	if err := a.printAnswer(ctx, "map", "{}"); err != nil {
		return err
	}
	if printing {
		return a.print(nil, "\nTo decide in the viewer, open this within ten minutes. It pairs one browser, so give it to no agent:\n"+links.Pairing)
	}
	return a.print(nil, "\nThat link can read but not decide. To pair a browser, run `corbel open` in your own terminal.")
}

func openBrowser(link string) bool {
	browser.Stdout, browser.Stderr = nil, nil // that program may repeat the link, and a browser outlives the command
	failed := make(chan error, 1)
	go func() { failed <- browser.OpenURL(link) }()
	select {
	case err := <-failed:
		return err == nil
	case <-time.After(browserPatience):
		return true
	}
}
