package launch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"corbel/engine/approval"
	"corbel/engine/evidence"
	"corbel/engine/grant"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/process"
	"corbel/engine/store"
)

// ErrRefused is the cause of an error when a service cannot be started as things stand.
var ErrRefused = errors.New("it was not started")

// Launcher starts and stops the services of one checkout.
type Launcher struct {
	Desk approval.Desk
	// Errands are the daemon's. A service ends with them.
	Errands *process.Errands
	// Pulse is the time between two looks at a service that runs. 0 stands for ten seconds.
	Pulse time.Duration
}

// Caller is who asks for a start or a stop.
type Caller struct {
	// Key is the id of the request for grants, if one is needed.
	Key string
	// Env is the environment of the commands.
	Env []string
}

// locks has a *sync.Mutex for each home, which orders its starts and stops.
var locks sync.Map

// with calls work under the service's lock, with its status at that time.
func (l Launcher) with(ctx context.Context, name string, work func(*index.Snapshot, Status) error) error {
	s, err := l.Desk.Index.Snapshot(ctx)
	if err != nil {
		return err
	}
	status, err := Get(s, name)
	if err != nil {
		return err
	}
	lock, _ := locks.LoadOrStore(homeOf(s.Repo, status.Name), new(sync.Mutex))
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
	if status, err = Get(s, status.Name); err != nil {
		return err
	}
	return work(s, status)
}

// Start returns once the service is starting, and does nothing to one that is up.
// If a command lacks its grant nothing runs, and the request for that is returned.
func (l Launcher) Start(ctx context.Context, by Caller, name string) (asked *approval.Request, err error) {
	err = l.with(ctx, name, func(s *index.Snapshot, status Status) (err error) {
		if !status.State.Up() {
			asked, err = l.start(ctx, s, by, status.Name)
		}
		return err
	})
	return asked, err
}

// Restart is Start after Stop, except that a service goes on running while the new start lacks a grant.
func (l Launcher) Restart(ctx context.Context, by Caller, name string) (asked *approval.Request, err error) {
	err = l.with(ctx, name, func(s *index.Snapshot, status Status) (err error) {
		asked, err = l.start(ctx, s, by, status.Name)
		return err
	})
	return asked, err
}

func (l Launcher) start(ctx context.Context, s *index.Snapshot, by Caller, name string) (*approval.Request, error) {
	targets := Targets(s)
	i := slices.IndexFunc(targets, func(t Target) bool { return t.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("%s is no longer a run target, and can only be stopped", name)
	}
	v := l.supervise(s, by, targets[i])
	if err := v.checkDir(); err != nil {
		return nil, err
	}
	commands := []string{v.Setup, v.Start, v.Health, v.Stop}
	if asked, err := l.permit(ctx, s, by, v, commands, grant.Grant.Given); asked != nil || err != nil {
		return asked, err
	}
	if l.cancel(v.home); v.old.State == Stale {
		process.Sweep(v.old.Mark)
	}
	if i := slices.IndexFunc(v.Ports, accepts); i >= 0 {
		return nil, fmt.Errorf("%w, as port %d is in use; stop what has it, which may be this service in another worktree", ErrRefused, v.Ports[i])
	}
	if asked, err := l.permit(ctx, s, by, v, commands, grant.Grant.Use); asked != nil || err != nil {
		return asked, err
	}
	begun := make(chan error, 1)
	errand := l.Errands.Start("service-"+rand.Text(), v.home.subject(), func(ctx context.Context, _ *process.Errand) (any, error) {
		v.keep(ctx, begun)
		return nil, nil
	})
	select {
	case err := <-begun:
		return nil, err
	case <-errand.Done():
		if len(begun) > 0 {
			return nil, <-begun
		}
		return nil, fmt.Errorf("%w, as the daemon is stopping; try again", ErrRefused)
	}
}

func (l Launcher) supervise(s *index.Snapshot, by Caller, t Target) *supervisor {
	v := &supervisor{launcher: l, root: s.Repo.Root, home: homeOf(s.Repo, t.Name), granted: map[string]string{}}
	v.old, _ = v.home.read()
	v.record = record{Status{Target: t, State: Starting, Started: time.Now().UTC()}, evidence.Tree(s), "CORBEL_SERVICE_" + rand.Text()[:12] + "=1"}
	// Python holds back output that goes to a pipe, and some servers open a browser. A later setting wins.
	v.env = slices.Concat([]string{"PYTHONUNBUFFERED=1", "BROWSER=none"}, process.Unmarked(by.Env), []string{v.Mark})
	v.log = &logFile{path: v.home.log(), gate: s.Gate, env: by.Env}
	return v
}

// checkDir refuses a folder that is missing, or that a link leads out of the checkout.
func (v *supervisor) checkDir() error {
	root, err := os.OpenRoot(v.root)
	if err != nil {
		return err
	}
	defer root.Close()
	if info, err := root.Stat(v.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%w, as its dir %s is not a folder in this checkout", ErrRefused, v.Dir)
	}
	return nil
}

// permit asks a person for the grants that some commands lack. has is Grant.Given, or Grant.Use as they are about to run.
func (l Launcher) permit(ctx context.Context, s *index.Snapshot, by Caller, v *supervisor, commands []string, has func(grant.Grant, *store.Tx) (bool, error)) (*approval.Request, error) {
	var lacking []grant.Grant
	err := l.Desk.Exclusive(ctx, func(tx *store.Tx) error {
		seen := map[string]bool{}
		for _, command := range lists.Without(commands, []string{""}) {
			g := grant.For(s, v.fromRoot(command))
			if v.granted[command] = g.ID; seen[g.ID] {
				continue
			}
			seen[g.ID] = true
			if given, err := has(g, tx); err != nil {
				return err
			} else if !given {
				lacking = append(lacking, g)
			}
		}
		return nil
	})
	if err != nil || lacking == nil {
		return nil, err
	}
	request, err := grant.Request(by.Key, lacking)
	if err != nil {
		return nil, err
	}
	request.Title = "Let corbel run the service " + v.Name
	for i, g := range lacking {
		if g.Risk == "" {
			request.Items[i].Summary = "let corbel run `" + g.Form + "` outside the client's sandbox; it runs code that the agent can write"
		}
	}
	return l.Desk.Ask(ctx, request, "")
}

func (h home) subject() string { return "service\x00" + string(h) }

// cancel returns once no errand keeps the service.
func (l Launcher) cancel(h home) {
	for _, errand := range l.Errands.Running() {
		if errand.Subject == h.subject() {
			errand.Cancel()
		}
	}
}

// Stop returns once nothing of the service is left. It needs no grant, except for the stop command of one that is stale.
func (l Launcher) Stop(ctx context.Context, by Caller, name string) (asked *approval.Request, err error) {
	err = l.with(ctx, name, func(s *index.Snapshot, status Status) (err error) {
		v := l.supervise(s, by, status.Target)
		if l.cancel(v.home); status.State != Stale && status.State != Failed {
			return nil
		}
		why := ""
		if status.State == Stale {
			process.Sweep(v.old.Mark)
			if asked, err = l.permit(ctx, s, by, v, []string{v.Stop}, grant.Grant.Use); asked != nil || err != nil {
				return err
			}
			why = v.runStop(ctx)
			v.log.flush()
		}
		v.old.down(Stopped, why)
		return v.home.write(v.old)
	})
	return asked, err
}

// Await returns a service's status once it is no longer starting, or as it stands at a deadline.
func (l Launcher) Await(ctx context.Context, name string, until time.Time) (Status, error) {
	for h := homeOf(l.Desk.Repo, name); time.Now().Before(until); {
		if r, _ := h.read(); r.State != Starting {
			break
		}
		select {
		case <-ctx.Done():
			return Status{}, context.Cause(ctx)
		case <-time.After(25 * time.Millisecond):
		}
	}
	s, err := l.Desk.Index.Snapshot(ctx)
	if err != nil {
		return Status{}, err
	}
	return Get(s, name)
}
