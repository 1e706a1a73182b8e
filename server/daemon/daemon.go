// Package daemon is the one process that serves a repository's worktrees and
// clients, and the means to find, start, call and stop it.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/gofrs/flock"

	"corbel/engine/git"
	"corbel/engine/projects"
	"corbel/engine/workspace"
	"corbel/server/build"
	"corbel/server/service"
	"corbel/tools"
	"corbel/viewer"
)

// maxShutdown is how long the daemon spends on saving its cache before it exits regardless.
const maxShutdown = 5 * time.Second

type daemon struct {
	greeting     Greeting
	service      *service.Service
	viewer       *viewer.Viewer
	listener     *net.UnixListener
	lock, socket heldFile

	// stop ends the daemon, for the reason given.
	stop context.CancelCauseFunc
	// busy counts the requests under way, and rested receives as one ends.
	busy   atomic.Int64
	rested chan struct{}
}

// Run is the daemon of a repository until ctx ends, it is told to stop, it has had
// no request for idle, or its files are gone. The process must exit when Run
// returns: that is what tells waiting clients that the daemon has gone.
func Run(ctx context.Context, repo git.Repo, idle time.Duration) error {
	if err := makeFolders(repo); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(repo.StateDir(), lockName))
	if locked, err := lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return errHeld
	}
	defer lock.Close()
	if err := logTo(LogPath(repo)); err != nil {
		return err
	}
	d, err := open(repo, lock.Path())
	if err != nil {
		log.Print(err)
		return err
	}
	log.Printf("corbel %s started as process %d, listening on %s", d.greeting.Version, d.greeting.PID, d.socket.path)
	if err := projects.Register(repo); err != nil {
		log.Print("list the project: ", err)
	}
	ctx, d.stop = context.WithCancelCause(ctx)
	go d.accept(ctx)
	go d.service.StartDrivers(ctx, repo)
	clockStopped := d.keepTime(ctx, repo)
	d.supervise(ctx, repo, idle)
	<-clockStopped
	log.Print("exiting: ", context.Cause(ctx))
	_ = d.viewer.Close() // its port is for the next daemon
	d.save()
	// The socket goes last, so that nobody finds the lock held and no daemon to wait for.
	err = lock.Unlock()
	if !d.socket.gone() {
		err = errors.Join(err, os.Remove(d.socket.path))
	}
	return err
}

func open(repo git.Repo, lockPath string) (*daemon, error) {
	running, err := build.Running()
	if err != nil {
		return nil, err
	}
	d := &daemon{greeting: Greeting{PID: os.Getpid(), Version: build.Version(), Build: running}, rested: make(chan struct{}, 1)}
	if d.lock, err = hold(lockPath); err != nil {
		return nil, err
	}
	socket, err := socketPath(repo)
	if err != nil {
		return nil, err
	}
	link := func(checkout git.Repo) (string, error) { return d.viewer.Link(checkout) }
	d.service = service.New(repo, workspace.Options{Build: running.ID, Watch: true}, tools.Host{Version: d.greeting.Version, DaemonPID: d.greeting.PID, Viewer: link})
	d.viewer = viewer.New(repo, viewer.Host{With: d.with, Desk: tools.Desk, Preview: tools.Preview, Jobs: tools.Jobs, Act: tools.Enact, Errands: d.service.Errands()})
	_ = os.Remove(socket) // a killed daemon leaves it; the lock says that it is nobody's
	if d.listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: socket}); err != nil {
		return nil, err
	}
	d.socket, err = hold(socket)
	return d, err
}

// supervise returns once ctx has ended, which it causes when there is a reason to exit.
func (d *daemon) supervise(ctx context.Context, repo git.Repo, idle time.Duration) {
	var events <-chan fsnotify.Event
	var overflows <-chan error
	// With no watcher to be had, the next connection or the idle time notices a loss.
	if watcher, err := fsnotify.NewWatcher(); err == nil {
		defer func() { _ = watcher.Close() }()
		events, overflows = watcher.Events, watcher.Errors
		for _, dir := range []string{socketDir(), repo.StateDir(), repo.CommonDir, filepath.Dir(repo.CommonDir)} {
			_ = watcher.Add(dir)
		}
	}
	timer, worked := time.NewTimer(idle), false
	for d.checkFiles(); ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case event := <-events:
			if event.Has(fsnotify.Remove | fsnotify.Rename) {
				d.checkFiles()
			}
		case <-overflows: //nolint:errcheck // whatever the error, events may have been lost
			d.checkFiles()
		case <-d.rested:
			timer.Reset(idle)
		case <-timer.C:
			if d.service.Busy() || worked { // its answer is kept for a whole idle time after its end
				worked = d.service.Busy()
				timer.Reset(idle)
			} else if d.busy.Load() == 0 {
				d.stop(fmt.Errorf("no request for %v", idle))
			}
		}
	}
}

// checkFiles stops the daemon if a file that it relies on is no longer in its place.
func (d *daemon) checkFiles() {
	switch {
	case d.stateGone():
		d.stop(errors.New("the state folder is gone or replaced"))
	case d.socket.gone():
		d.stop(errors.New("the socket is gone"))
	}
}

func (d *daemon) stateGone() bool { return d.lock.gone() || d.service.CacheGone() }

// save writes out the cache, unless its folder may now be another daemon's.
func (d *daemon) save() {
	if d.stateGone() {
		return
	}
	closed := make(chan error, 1)
	go func() { closed <- d.service.Close() }()
	select {
	case err := <-closed:
		if err != nil {
			log.Print("save the cache: ", err)
		}
	case <-time.After(maxShutdown):
		log.Print("gave up saving the cache")
	}
}
