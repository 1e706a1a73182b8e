// Package viewer serves the page on which a person sees the graph, decides requests, keeps todos and memory, and follows runs and services.
//
// A checkout's link holds a key that lets anyone who has it read, through the privacy gate.
// Deciding, and seeing what is hidden from agents, also needs the token of a paired browser, which no link holds.
package viewer

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"time"

	"corbel/engine/approval"
	"corbel/engine/audit"
	"corbel/engine/drive"
	"corbel/engine/git"
	"corbel/engine/process"
	"corbel/engine/workspace"
)

// Free ports are chosen from below those that systems give to outgoing connections, so that one is still free after a restart.
const (
	firstPort, portCount = 20000, 12000
	maxPortTries         = 50
)

// Host is what the viewer needs of the process that it runs in.
type Host struct {
	// With calls work with a checkout's workspace, and keeps the process alive meanwhile.
	With func(checkout git.Repo, work func(*workspace.Workspace) error) error
	// Desk returns a workspace's requests.
	Desk func(*workspace.Workspace) approval.Desk
	// Preview says what a pack would send.
	Preview func(context.Context, *workspace.Workspace, audit.Ask) (*audit.Preview, error)
	// Jobs returns the headless runs of a workspace's repository.
	Jobs func(*workspace.Workspace) drive.Jobs
	// Act returns what a deciding command would do or, given the hash of that, does it.
	Act func(ctx context.Context, w *workspace.Workspace, name string, words []string, hash string) (*approval.Request, error)
	// Errands keep the services.
	Errands *process.Errands
}

// Viewer serves the checkouts of one repository. It is safe for concurrent use.
type Viewer struct {
	host    Host
	repo    git.Repo
	layouts layoutCache

	mu     sync.Mutex // guards the rest
	access access
	// codes has the time at which each unused pairing code runs out.
	codes map[string]time.Time
	// server is nil while nothing listens.
	server *http.Server
}

// New returns a repository's viewer. It listens at once if it has given out links before, and otherwise when it is first asked for one.
func New(repo git.Repo, host Host) *Viewer {
	v := &Viewer{host: host, repo: repo, access: loadAccess(repo), codes: map[string]time.Time{}}
	if len(v.access.Checkouts) > 0 {
		_ = v.listen() // Link tries again, and reports
	}
	return v
}

// Link returns the read-only address of a checkout. A view's own is this followed by "#/" and its route.
func (v *Viewer) Link(checkout git.Repo) (string, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.server == nil {
		if err := v.listen(); err != nil {
			return "", err
		}
	}
	key, err := v.keyOf(checkout)
	return fmt.Sprintf("http://127.0.0.1:%d/%s/", v.access.Port, key), err
}

// FixPort moves the viewer to a port that it keeps from then on. With 0 it may choose again.
func (v *Viewer) FixPort(port int) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if port != 0 && (port != v.access.Port || v.server == nil) {
		if err := v.listenOn(port); err != nil {
			return err
		}
	}
	v.access.Fixed = port != 0
	return v.access.save(v.repo)
}

func (v *Viewer) listen() (err error) {
	if v.access.Port != 0 {
		if err = v.listenOn(v.access.Port); err == nil || v.access.Fixed {
			return err
		}
	}
	for range maxPortTries {
		if err = v.listenOn(firstPort + rand.IntN(portCount)); err == nil {
			break
		}
	}
	return err
}

func (v *Viewer) listenOn(port int) error {
	listener, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return fmt.Errorf("the viewer cannot have port %d; choose another with `corbel open --port N`: %w", port, err)
	}
	if port != v.access.Port {
		// Whatever has the old port now can read the tokens that browsers keep for it.
		moved := v.access
		moved.Port, moved.Paired = port, nil
		if err := moved.save(v.repo); err != nil {
			return errors.Join(err, listener.Close())
		}
		v.access = moved
	}
	if v.server != nil {
		_ = v.server.Close() // its pages say that they are disconnected
	}
	server := &http.Server{Handler: v.handler(port), ReadHeaderTimeout: 10 * time.Second, MaxHeaderBytes: 64 << 10}
	v.server = server
	go func() { _ = server.Serve(listener) }() // it ends with Close
	return nil
}

// Close stops listening, and cuts off the pages that are open.
func (v *Viewer) Close() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.server == nil {
		return nil
	}
	return v.server.Close()
}
