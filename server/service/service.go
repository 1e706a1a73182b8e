// Package service carries out requests on one repository. The daemon hosts a
// Service, and so does a command that works without one: both behave the same.
package service

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"sync"
	"time"

	"corbel/engine/git"
	"corbel/engine/hook"
	"corbel/engine/process"
	"corbel/engine/workspace"
	"corbel/tools"
)

const (
	// reportEvery is how often a request that is under way reports its progress.
	reportEvery = 100 * time.Millisecond
	// maxStall is how long a request may go on with no file being read.
	maxStall = 2 * time.Minute
)

// ErrIndexing is the cause of the error of a request whose patience ran out.
var ErrIndexing = errors.New("corbel is still indexing this checkout")

// Service is safe for concurrent use.
type Service struct {
	host       tools.Host
	repository *workspace.Repository
	// working is held for reading by each request, and for writing to reopen the workspaces.
	working  sync.RWMutex
	underWay hook.UnderWay
	// recording is held for reading while an event that has been answered is stored.
	recording sync.RWMutex
}

// New opens the repository of a checkout, and indexes nothing yet.
func New(repo git.Repo, options workspace.Options, host tools.Host) *Service {
	options.Sole, host.Errands = host.DaemonPID != 0, new(process.Errands)
	host.Executor = chooseExecutor
	return &Service{host: host, repository: workspace.Open(repo, options)}
}

// Do carries out a request and writes its result to out. Until then it calls report
// at short intervals. A panic costs only this request. If Do returns early, because
// ctx or the request's patience ended, indexing goes on for a later request and out
// may still be written to.
func (s *Service) Do(ctx context.Context, request Request, out io.Writer, report func(Progress)) error {
	return s.With(request.Repo, func(w *workspace.Workspace) (err error) {
		if other := s.answering(ctx, w, request); other != w.Repo {
			if w, err = s.repository.Checkout(other); err != nil {
				return err
			}
			request.Repo, request.Dir = other, other.Root
		}
		return s.do(ctx, w, request, out, report)
	})
}

// With calls work with the workspace of a checkout.
func (s *Service) With(checkout git.Repo, work func(*workspace.Workspace) error) error {
	if !s.Busy() && s.working.TryLock() {
		s.repository.RetryCache()
		s.working.Unlock()
	}
	s.working.RLock()
	defer s.working.RUnlock()
	w, err := s.repository.Checkout(checkout)
	if err != nil {
		return err
	}
	return work(w)
}

func (s *Service) do(ctx context.Context, w *workspace.Workspace, request Request, out io.Writer, report func(Progress)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	finished := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				log.Printf("panic in %s %s: %v\n%s", request.Op, request.Tool, cause, debug.Stack())
				finished <- errors.New("this call met a bug in corbel, which has been logged; other calls still work")
			}
		}()
		err := s.audited(ctx, w, request, out)
		if s.inDaemon() || request.Op == Index { // any other command that only reads writes no record
			recordIndexing(ctx, w)
		}
		if s.inDaemon() {
			w.Semantic.Wake()
		}
		finished <- err
	}()
	return await(ctx, finished, w, request, report)
}

func await(ctx context.Context, finished <-chan error, w *workspace.Workspace, request Request, report func(Progress)) error {
	tick := time.NewTicker(reportEvery)
	defer tick.Stop()
	var last Progress
	for began, stalled := time.Now(), time.Duration(0); ; stalled += reportEvery {
		select {
		case err := <-finished:
			return err
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-tick.C:
		}
		var now Progress
		now.Done, now.Total = w.Index.Progress()
		if done, total := w.Semantic.Progress(); request.Embed && total > 0 {
			now = Progress{done, total, true}
		}
		if now != last {
			last, stalled = now, 0
		}
		report(now)
		if request.Patience > 0 && time.Since(began) >= request.Patience {
			return fmt.Errorf("%w (%v); the work goes on, so ask again in a few seconds", ErrIndexing, now)
		}
		if stalled >= maxStall {
			return fmt.Errorf("no progress for %v (%v); run `corbel daemon stop` and try again", maxStall, now)
		}
	}
}

func (s *Service) inDaemon() bool { return s.host.DaemonPID != 0 }

// CacheGone reports whether the cache's folder has been deleted or replaced while open.
func (s *Service) CacheGone() bool { return s.repository.CacheGone() }

// Busy reports whether work goes on that outlives its request, and may have a child process.
func (s *Service) Busy() bool { return len(s.host.Errands.Running()) > 0 }

// Errands returns the work that outlasts a request.
func (s *Service) Errands() *process.Errands { return s.host.Errands }

// Close ends such work and saves the cache. Requests that are under way fail, and so do later ones.
func (s *Service) Close() error {
	s.awaitRecordings()
	s.host.Errands.Close()
	return s.repository.Close()
}
