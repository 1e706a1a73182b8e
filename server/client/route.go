package client

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"corbel/engine/git"
	"corbel/server/build"
	"corbel/server/daemon"
	"corbel/server/service"
)

// maxAttempts is how often a request is sent, or a connection made, when daemons keep going away.
const maxAttempts = 3

func (c *Client) do(ctx context.Context, checkout string, request service.Request, out io.Writer, waiting Waiting) error {
	at, foreign, err := c.locate(ctx, checkout, request)
	if err != nil {
		return err
	}
	request.Foreign = foreign
	return c.send(ctx, at, request, out, waiting)
}

// send carries out a request. If the daemon goes away before any output, the request is sent again.
func (c *Client) send(ctx context.Context, at place, request service.Request, out io.Writer, waiting Waiting) error {
	request.Repo, request.Dir, request.Env, request.Patience = at.repo, at.dir, os.Environ(), waiting.Patience
	if request.Key = rand.Text(); c.options.NewKey != nil {
		request.Key = c.options.NewKey()
	}
	if request.MCP = ctx.Value(callKey{}) != nil; c.options.Shared {
		request.Session = session(ctx, at.repo, func(string) string { return "" })
	} else if request.Session = Session(ctx, at.repo); c.options.Watch {
		request.Process = os.Getpid()
	}
	if c.options.Session != "" {
		request.Session = c.options.Session
	}
	if waiting.Report == nil {
		waiting.Report = func(service.Progress) {}
	}
	for attempt := 1; ; attempt++ {
		conn, err := connect(ctx, at.repo, !c.options.NoDaemon)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err != nil && c.options.DaemonOnly, errors.Is(err, daemon.ErrSetting):
			return err
		case err != nil:
			return c.doLocally(ctx, request, out, waiting.Report)
		}
		c.releaseLocal(at.repo)
		watched := &watchedWriter{Writer: out}
		err = conn.Do(request, watched, waiting.Report)
		conn.Close()
		if !errors.Is(err, daemon.ErrLost) {
			return err
		}
		// The answer of a tool is one write, which is whole even if the daemon died right after.
		if watched.written && request.Op != service.Export {
			return nil
		}
		if watched.written || attempt == maxAttempts {
			return fmt.Errorf("%w; see %s", err, daemon.LogPath(at.repo))
		}
	}
}

type watchedWriter struct {
	io.Writer
	written bool
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	w.written = true
	return w.Writer.Write(p)
}

// connect returns a connection to a daemon that is no older than this program.
// With start set, it starts one or replaces an older one. One that is running checks serves until they end.
func connect(ctx context.Context, repo git.Repo, start bool) (conn *daemon.Conn, err error) {
	if !utf8.ValidString(repo.Root + repo.GitDir) {
		return nil, errors.New("the daemon cannot serve a checkout whose path is not UTF-8")
	}
	for range maxAttempts {
		if conn, err = daemon.Dial(ctx, repo); start && errors.Is(err, daemon.ErrNotRunning) {
			conn, err = daemon.Start(ctx, repo)
		}
		if err == nil && !conn.Busy && outdated(conn.Build) {
			err = retire(conn, start)
		}
		if !errors.Is(err, daemon.ErrLost) {
			break
		}
	}
	return conn, err
}

// outdated reports whether starting a daemon would give a newer build than this one.
// It asks the installed file, which a long session's own code may no longer match.
func outdated(serving build.Identity) bool {
	installed, err := build.Installed()
	return err == nil && installed.Newer(serving)
}

// retire gives up a connection to an older daemon, and stops that if it may be replaced.
func retire(conn *daemon.Conn, replace bool) error {
	defer conn.Close()
	if !replace {
		return errors.New("the daemon is an older build")
	}
	if err := conn.Stop(); err != nil {
		return err
	}
	return daemon.ErrLost
}
