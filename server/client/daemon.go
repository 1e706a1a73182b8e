package client

import (
	"context"
	"errors"
	"fmt"
	"io"

	"corbel/server/daemon"
	"corbel/server/service"
)

// Warm starts indexing the checkout. It waits for that only if it happens in this process.
func (c *Client) Warm(ctx context.Context) error {
	repo, err := c.Repo(ctx)
	if err != nil {
		return err
	}
	conn, err := connect(ctx, repo, !c.options.NoDaemon)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return c.doLocally(ctx, service.Request{Op: service.Index, Repo: repo}, io.Discard, func(service.Progress) {})
	}
	defer conn.Close()
	return conn.Warm(repo)
}

// StartDaemon starts the repository's daemon if none is running, whatever the
// client's options say, and has it index the checkout.
func (c *Client) StartDaemon(ctx context.Context) (daemon.Greeting, error) {
	repo, err := c.Repo(ctx)
	if err != nil {
		return daemon.Greeting{}, err
	}
	conn, err := connect(ctx, repo, true)
	if err != nil {
		return daemon.Greeting{}, err
	}
	defer conn.Close()
	return conn.Greeting, conn.Warm(repo)
}

// FindDaemon describes the repository's daemon. It returns nil if none is running.
func (c *Client) FindDaemon(ctx context.Context) (*daemon.Greeting, error) {
	return c.withDaemon(ctx, func(*daemon.Conn) error { return nil })
}

// StopDaemon returns once the repository's daemon has gone, and describes it. It
// returns nil if none was running.
func (c *Client) StopDaemon(ctx context.Context) (*daemon.Greeting, error) {
	return c.withDaemon(ctx, (*daemon.Conn).Stop)
}

func (c *Client) withDaemon(ctx context.Context, use func(*daemon.Conn) error) (*daemon.Greeting, error) {
	repo, err := c.Repo(ctx)
	if err != nil {
		return nil, err
	}
	conn, err := daemon.Dial(ctx, repo)
	if errors.Is(err, daemon.ErrNotRunning) || errors.Is(err, daemon.ErrLost) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reach the daemon: %w", err)
	}
	defer conn.Close()
	return &conn.Greeting, use(conn)
}

// ErrNoViewer is the cause of Open's error where no daemon can be had.
var ErrNoViewer = errors.New("the viewer needs the daemon")

// Open returns the links of the viewer, which only a daemon serves.
func (c *Client) Open(ctx context.Context, opening service.Opening) (daemon.Links, error) {
	repo, err := c.Repo(ctx)
	if err != nil {
		return daemon.Links{}, err
	}
	conn, err := connect(ctx, repo, !c.options.NoDaemon)
	if err != nil {
		return daemon.Links{}, fmt.Errorf("%w: %w", ErrNoViewer, err)
	}
	defer conn.Close()
	return conn.Open(repo, opening)
}
